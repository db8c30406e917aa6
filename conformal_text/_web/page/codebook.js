// The codebook: changing labels, suggested topics, and the rules for what a person always sees.

import { address, button, byId, complain, counted, element, field, hint, isSameName, linesOf, number, onClick, onSubmit, showList } from "./dom.js";
import { checkNewLabels } from "./questions.js";
import { act, get, post } from "./server.js";

/** @type {Counted} */
let edited;

/** One label to a line, with any description after a colon. @param {string} text */
function describedIn(text) {
  const pairs = linesOf(text).map((line) => {
    const [name, ...rest] = line.split(": ");
    return [name, rest.join(": ")];
  });
  const twice = pairs.find(([name, meaning]) => pairs.some((other) => isSameName(other[0], name) && other[1] !== meaning));
  if (twice) throw new Error(`The label ${twice[0]} is named twice, so nothing was changed.`);
  return Object.fromEntries(pairs);
}

/** Whether the editor may close: it has no unsaved words, or the user gives them up. */
function mayLeaveEditor() {
  if (byId("editor").hidden) return true;
  const isUnchanged = field("edit-name").value === edited.name && field("edit-description").value === edited.description;
  return isUnchanged || confirm(`Your changes to ${edited.name} are not saved. Give them up?`);
}

/** @param {Counted} label */
function edit(label) {
  if (!mayLeaveEditor()) return;
  edited = label;
  byId("editor-title").textContent = label.name;
  field("edit-name").value = label.name;
  field("edit-description").value = label.description;
  field("split-parts").value = "";
  byId("editor").hidden = false;
  byId("edit-name").focus();
}

/** @param {Counted} label */
function labelLine(label) {
  const examples = address("find", { label: String(label.number), source: "person" });
  const change = element("button", { type: "button", ariaLabel: `Change ${label.name}`, onclick: () => edit(label) }, "Change");
  const about = element(
    "div", {},
    element("bdi", { className: "name" }, [...label.path, label.name].join(" › ")),
    hint(label.description),
    element("a", { href: examples }, counted(label.count, "example")),
  );
  return element("li", { className: "row" }, about, change);
}

async function showLabels() {
  const typed = field("codebook-search").value;
  const book = await get("codebook", { typed });
  if (typed !== field("codebook-search").value) return book;
  byId("codebook-size").textContent = `${number(book.labels.length)} of ${counted(book.n_labels, "label")}`;
  showList("labels", book.labels.map(labelLine), "There are none. Add some here, or as you label.");
  byId("check-new-labels").hidden = !book.has_postponed;
  byId("label-names").replaceChildren(...book.labels.map((label) => element("option", { value: label.name })));
  return book;
}

/** @param {() => Promise<unknown>} change @param {string} news */
async function changing(change, news) {
  await change();
  await showLabels();
  return news;
}

/** @param {() => Promise<unknown>} change @param {string} news */
const closingTheEditor = (change, news) => changing(async () => {
  await change();
  byId("editor").hidden = true;
}, news);

/** The description is saved first, so that a merger carries it along. The server asks before one. */
async function saveLabel() {
  const [name, description] = [field("edit-name").value.trim(), field("edit-description").value.trim()];
  if (description !== edited.description) await act("describe", { descriptions: { [edited.name]: description } });
  edited.description = description;
  return closingTheEditor(() => act("relabel", { changes: { [edited.name]: name } }), `Saved ${name}.`);
}

/** @param {Topic} topic */
function topicLine(topic) {
  const name = element("input", { value: topic.name, dir: "auto", ariaLabel: "The topic’s name" });
  const source = topic.named_by ? ` Named by ${topic.named_by}: ${topic.description}` : "";
  const about = element(
    "div", {}, name,
    hint(`About ${counted(topic.count, "document")}. Words: ${topic.words.join(", ")}.${source}`),
    ...topic.examples.map((text) => hint(`“${text}”`)),
  );
  const line = element("li", { className: "row" }, about);
  line.append(button("Accept", async () => {
    const typed = name.value.trim();
    const same = (await get("labels", { typed })).find((one) => isSameName(one.name, typed));
    if (same) throw new Error(`The codebook has ${same.name} already. Give this topic another name, or leave it.`);
    const meaning = topic.description ? `${topic.description} (written by ${topic.named_by})` : "";
    await changing(() => act("add-labels", { labels: { [typed]: meaning } }), "");
    line.remove();
    return `Added ${typed}.`;
  }));
  return line;
}

/** @param {Visit} visit */
export async function openCodebook(visit) {
  const { project } = visit;
  byId("named-box").hidden = !project.language_model;
  byId("namer").textContent = project.language_model;
  const book = await showLabels();
  field("rule-labels").value = book.review_labels.join("\n");
  field("rule-words").value = book.review_words.join("\n");
}

export function setUpCodebook() {
  byId("codebook-search").oninput = () => showLabels().catch(complain);
  byId("close-editor").onclick = () => (byId("editor").hidden = mayLeaveEditor());
  onClick("check-new-labels", "Choosing the earlier documents…", checkNewLabels);
  onSubmit("rename", "One moment…", saveLabel);
  onSubmit("add-labels", "One moment…", () => changing(async () => {
    await act("add-labels", { labels: describedIn(field("added").value) });
    field("added").value = "";
  }, "Added. Earlier documents are checked for them once you stop adding labels."));
  onSubmit("split", "One moment…", async () => !mayLeaveEditor() ? "" : closingTheEditor(
    () => act("split", { old: edited.name, new: describedIn(field("split-parts").value) }),
    `The documents that had ${edited.name} will come up again.`,
  ));
  onSubmit("retire", "One moment…", async () => {
    if (!confirm(`Take ${edited.name} off every document? That cannot be undone.`)) return;
    return closingTheEditor(() => act("relabel", { changes: { [edited.name]: null } }), `Retired ${edited.name}.`);
  });
  onSubmit("suggest", "Looking for topics…", async () => {
    const topics = await post("suggest-labels", { n: 20, named: field("named").checked });
    showList("topics", topics.map(topicLine), "No topic stands out.");
  });
  onSubmit("rules", "One moment…", async () => {
    await act("always-review", { labels: linesOf(field("rule-labels").value), words: linesOf(field("rule-words").value) });
    return "The rules are saved.";
  });
}
