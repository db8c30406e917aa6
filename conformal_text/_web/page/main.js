// Chooses the view from the address and from how far the project has come.

import { byId, complain, say } from "./dom.js";
import { setUpForms } from "./forms.js";
import { leaveLabelling, openLabelling, setUpLabelling } from "./label.js";
import { openFinder, openOverview, setUpOverview } from "./overview.js";
import { belongTo, deliverUnsent, get, patiently } from "./server.js";

const FEW_LABELS = 12; // so few are all shown on every card
let latest = 0;

async function readProject() {
  const project = await patiently(() => get("project"), "Trying again.");
  belongTo(project.name);
  return project;
}

function viewFor(project, asked) {
  if (!project.name) return "start";
  if (!project.n_documents) return "add";
  if (["overview", "find", "add", "name"].includes(asked)) return asked;
  return localStorage.who ? "label" : "name";
}

function showFrame(project, view) {
  for (const section of document.querySelectorAll(".view")) section.hidden = section !== byId(view);
  for (const link of byId("nav").children) link.setAttribute("aria-current", link.hash === `#${view}`);
  byId("folder").textContent = project.folder;
  byId("nav").hidden = !project.n_documents;
  byId("change-name").hidden = !localStorage.who;
  byId("change-name").textContent = `Labelling as ${localStorage.who}`;
  byId("describes").hidden = !project.describes;
  byId("describes").control.checked = project.describes;
  byId("add-warning").hidden = !(project.pile && project.n_documents);
  const heading = byId(view).querySelector("h1");
  document.title = `${heading.textContent} · ${project.folder}`;
  const fields = { name: byId("who"), find: byId("words") };
  (fields[view] ?? heading).focus();
}

async function refresh() {
  const own = ++latest;
  leaveLabelling();
  const project = await readProject();
  project.fewLabels = project.n_labels <= FEW_LABELS ? await get("labels", { most: FEW_LABELS }) : [];
  if (own !== latest) return;
  const [asked, id] = location.hash.slice(1).split("=");
  const view = viewFor(project, asked);
  showFrame(project, view);
  try {
    if (view === "label") await openLabelling(project, id && decodeURIComponent(id));
    if (view === "overview") await openOverview(project);
    if (view === "find") await openFinder();
  } catch (error) {
    complain(error.message);
  }
}

setUpForms(refresh);
setUpLabelling(refresh);
setUpOverview();
byId("nav").onclick = () => say("");
byId("change-name").onclick = () => (location.hash = "#name");
addEventListener("hashchange", refresh);
try {
  if (await deliverUnsent(await readProject())) say("Your last verdict had not reached the server. It is saved now.");
} catch (error) {
  say(`An earlier verdict could not be saved: ${error.message}`);
}
refresh();
