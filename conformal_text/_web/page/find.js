// Browsing documents. The address holds the filters and the page.

import { address, byId, documentLink, element, field, form, hint, listOf, number, offer, onClick, onSubmit, refresh, showList } from "./dom.js";
import { get, post } from "./server.js";
import { who } from "./tab.js";

/** @param {Line} one */
function line(one) {
  const sources = { done: `By ${one.who}: ${listOf(one.labels)}`, filed: `By the model: ${listOf(one.labels)}` };
  const asked = `${one.who ? sources.done : sources.filed} · to be checked for a new label`;
  const source = { ...sources, question: asked }[/** @type {string} */ (one.kind)] ?? "Waiting";
  return element("li", {}, documentLink(one), hint(`${one.id} · ${source}`), ...(one.note ? [hint(`Note: ${one.note}`)] : []));
}

/** @param {string} column */
async function offerValues(column) {
  const values = column ? await get("values", { column }) : [];
  byId("values").replaceChildren(...values.map((value) => element("option", { value })));
}

/** @param {Visit} visit */
async function showFilters({ project, query }) {
  for (const name of ["words", "source", "note", "value"]) field(`find-${name}`).value = query.get(name) ?? "";
  offer("find-column", project.columns, query.get("column") ?? "");
  const label = query.get("label");
  const [first, chosen, reviewers] = await Promise.all([
    get("labels", { most: 300 }), post("labels-today", { numbers: label ? [Number(label)] : [] }), get("reviewers"),
  ]);
  const labels = [...new Map([...first, ...chosen].map((one) => [String(one.number), one.name]))];
  offer("find-label", labels.map(([, name]) => name), label ?? "", labels.map(([key]) => key));
  offer("find-who", reviewers, query.get("who") ?? "");
}

function focusResults() {
  const cameFrom = [...byId("found").querySelectorAll("a")].find((link) => link.dataset.id === sessionStorage.cameFrom);
  (cameFrom ?? byId("found-count")).focus();
  sessionStorage.removeItem("cameFrom");
}

/** The unread documents that are likeliest to have the chosen label. @param {Visit} visit */
async function showLikeliest({ signal }) {
  const [label] = await post("labels-today", { numbers: [Number(field("find-label").value)] });
  if (!label) throw new Error("That label is no longer in the codebook.");
  byId("results").hidden = false;
  byId("previous").hidden = byId("following").hidden = true;
  byId("found-count").textContent = "Learning from the verdicts so far…";
  const { documents, more_are_unlikely: isSpent } = await post("likeliest", { label: label.name });
  if (signal.aborted) return;
  byId("found-count").textContent = isSpent
    ? `More documents with ${label.name} are unlikely. These come nearest.`
    : `These unread documents are likeliest to have ${label.name}. Label one, and the list learns from it. They never count towards a share’s sample.`;
  showList("found", documents.map((one) => element("li", {}, documentLink(one))), "Every document has been read.");
  (byId("found").querySelector("a") ?? byId("found-count")).focus();
}

/** @param {Visit} visit */
export async function openFinder(visit) {
  const { page = "1", ...filters } = Object.fromEntries(visit.query);
  const here = Math.max(Number(page) || 1, 1);
  if (visit.query.has("seek")) byId("found").replaceChildren();
  await showFilters(visit);
  if (visit.signal.aborted) return;
  if (visit.query.has("seek")) return showLikeliest(visit);
  // Nothing is listed unasked, since whoever has seen an answer can no longer audit it.
  const isAsked = visit.query.has("page") || Object.keys(filters).length > 0;
  byId("results").hidden = !isAsked;
  if (!isAsked) return field("find-words").focus();
  const { count, size, documents } = await post("find", { filters, page: here, who: who() });
  if (visit.signal.aborted) return;
  const pages = Math.max(Math.ceil(count / size), 1);
  byId("found-count").textContent = `${number(count)} found. Page ${number(here)} of ${number(pages)}.`;
  showList("found", documents.map(line), "No document matches.");
  for (const [id, to] of Object.entries({ previous: here - 1, following: here + 1 })) {
    Object.assign(byId(id), { hidden: to < 1 || to > pages, href: address("find", { ...filters, page: String(to) }) });
  }
  focusResults();
}

export function setUpFinder() {
  onClick("seek", "", async () => {
    if (!field("find-label").value) throw new Error("Choose a label first.");
    location.hash = address("find", { label: field("find-label").value, seek: "1" });
  });
  byId("find-column").onchange = () => offerValues(field("find-column").value);
  onSubmit("finder", "", async () => {
    const filled = [...new FormData(form("finder"))].map(([name, value]) => [name, String(value).trim()]);
    const hash = address("find", { ...Object.fromEntries(filled.filter(([, value]) => value)), page: "1" });
    if (hash === location.hash) refresh();
    else location.hash = hash;
  });
}
