// Chooses the screen from the address and from how far the project has come.

import { openCodebook, setUpCodebook } from "./codebook.js";
import { openCoders, setUpCoders } from "./coders.js";
import { byId, complain, field, onSubmit, refresh, say } from "./dom.js";
import { openFiles, openStart, setUpFiles } from "./files.js";
import { openFinder, setUpFinder } from "./find.js";
import { deliverUnsent, openLabelling, setUpLabelling } from "./label.js";
import { openOverview, setUpOverview } from "./overview.js";
import { setUpResults } from "./results.js";
import { belongTo, get, patiently } from "./server.js";
import { forgetErased, signAs, who } from "./tab.js";

/** @type {Record<string, (visit: Visit) => Promise<unknown>>} */
const SCREENS = {
  start: openStart,
  add: openFiles,
  name: async () => byId("who").focus(),
  label: openLabelling,
  overview: openOverview,
  find: openFinder,
  codebook: openCodebook,
  coders: openCoders,
};
/** The parts of hidden screens that may still hold a respondent's words. */
const SHOW_DOCUMENTS = ["topics", "found", "values", "slips", "disagreements", "recent", "preview", "text", "cells", "context", "document-id", "spoken", "quotations", "question-lists"];
let leaving = new AbortController();
let erased = 0; // the latest erasure that this tab has dealt with

async function readProject() {
  const project = await patiently(() => get("project"));
  belongTo(project.name);
  if (project.erased && project.erased !== erased) {
    await forgetErased();
    for (const id of SHOW_DOCUMENTS) byId(id).replaceChildren();
  }
  erased = project.erased;
  return project;
}

/** @param {Project} project @param {string} asked */
function screenFor(project, asked) {
  if (!project.name) return "start";
  if (!project.n_documents) return "add";
  const screen = asked !== "start" && Object.hasOwn(SCREENS, asked) ? asked : "label";
  return who() || !["label", "find", "coders"].includes(screen) ? screen : "name";
}

/** @param {Project} project @param {string} screen */
function showFrame(project, screen) {
  for (const id of Object.keys(SCREENS)) byId(id).hidden = id !== screen;
  for (const link of byId("nav").querySelectorAll("a")) link.ariaCurrent = String(link.hash === `#${screen}`);
  byId("folder").textContent = project.folder;
  byId("nav").hidden = !project.n_documents;
  Object.assign(byId("change-name"), { hidden: !who(), textContent: `Labelling as ${who()}` });
  const heading = byId(screen).querySelector("h1");
  document.title = `${heading?.textContent} · ${project.folder}`;
  heading?.focus();
}

async function open() {
  leaving.abort();
  const { signal } = (leaving = new AbortController());
  const project = await readProject();
  if (signal.aborted) return;
  const [asked, query] = location.hash.slice(1).split("?");
  const screen = screenFor(project, asked);
  showFrame(project, screen);
  await SCREENS[screen]({ project, query: new URLSearchParams(query), signal });
}

for (const setUp of [setUpFiles, setUpLabelling, setUpOverview, setUpResults, setUpFinder, setUpCodebook, setUpCoders]) setUp();
onSubmit("name", "", async () => {
  signAs(field("who").value.trim());
  if (location.hash === "#name") location.hash = "#label";
  else refresh();
});
byId("nav").onclick = () => {
  say("");
  complain("");
};
await readProject();
await deliverUnsent().catch(complain);
addEventListener("hashchange", () => open().catch(complain));
refresh();
