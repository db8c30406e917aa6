// Starting a project, adding a file as its preview shows it, and erasing documents.

import { attempt, byId, counted, element, field, form, linesOf, offer, onClick, onSubmit, refresh } from "./dom.js";
import { act, download, get, request } from "./server.js";

const LEVELS = ["margin", "max_error", "min_recall", "confidence"];
const ROLES = { "": "keep", question: "open question", text: "text", id: "id", labels: "labels", context: "context" };
const LABEL_ROLES = { "": "leave out", label: "label", description: "description", parent: "parent", number: "number" };

/** @param {string} id */
const filledIn = (id) =>
  new URLSearchParams([...new FormData(form(id))].filter(([, value]) => value).map(([name, value]) => [name, String(value)]));

/** @param {string} step @param {URLSearchParams} query @param {BodyInit} body */
const upload = async (step, query, body) => (await request(`files/${step}`, query, { method: "POST", body })).json();

/** A table's first rows, with a choice of role above each column. @param {string} id @param {Rows} found @param {Record<string, string>} roles @param {(column: string) => string | undefined} roleOf */
function showColumns(id, { columns, rows }, roles, roleOf) {
  const headings = columns.map((column) => {
    const options = Object.entries(roles).map(([value, name]) => element("option", { value }, name));
    const choice = element("select", { ariaLabel: `The role of ${column}` }, ...options);
    choice.dataset.column = column;
    choice.value = roleOf(column) ?? "";
    return element("th", { scope: "col" }, choice, element("bdi", {}, column));
  });
  const lines = rows.map((row) => element("tr", {}, ...row.map((cell) => element("td", { dir: "auto" }, cell))));
  byId(id).replaceChildren(element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...lines));
}

let namesLabelColumns = false; // the roles above the codebook are sent, since its headings do not say enough

/** @param {"start" | "codebook"} step */
function sendCodebook(step) {
  const file = field("labels-file").files?.[0];
  const query = filledIn("start");
  for (const level of LEVELS.filter((name) => query.has(name))) query.set(level, (Number(query.get(level)) / 100).toFixed(8));
  query.set("name", file?.name ?? "");
  for (const choice of file && namesLabelColumns ? byId("labels-preview").querySelectorAll("select") : []) {
    if (choice.value) query.append("columns", `${choice.value}=${choice.dataset.column}`);
  }
  return upload(step, query, file ?? field("typed-labels").value);
}

/** @param {boolean} withRoles as the user has changed them */
async function previewCodebook(withRoles) {
  namesLabelColumns = withRoles;
  byId("labels-previewed").hidden = !field("labels-file").files?.length;
  if (byId("labels-previewed").hidden) return;
  /** @type {CodebookPreview} */
  const found = await sendCodebook("codebook");
  const roleOf = (/** @type {string} */ column) => Object.keys(found.roles).find((role) => found.roles[role] === column);
  if (!withRoles) showColumns("labels-preview", found, LABEL_ROLES, roleOf);
  namesLabelColumns = found.needs_roles;
  Object.assign(byId("labels-summary"), { textContent: found.summary, className: found.is_usable ? "banner good" : "banner" });
}

async function start() {
  if (field("labels-file").files?.length && field("typed-labels").value.trim()) {
    throw new Error("You have typed labels and also chosen a table of them. Empty the box, and add those labels later in the codebook.");
  }
  await sendCodebook("start");
  refresh();
  return "The project is started. Now add its documents.";
}

/** @param {"preview" | "add"} step @param {boolean} withRoles as they are chosen above the columns */
function sendFile(step, withRoles) {
  const file = field("documents-file").files?.[0];
  if (!file) throw new Error("Choose a file first.");
  const query = filledIn("add-form");
  query.set("name", file.name);
  query.set("is_chosen", String(withRoles));
  for (const choice of withRoles ? byId("preview").querySelectorAll("select") : []) {
    if (choice.value) query.append(choice.value, choice.dataset.column ?? "");
  }
  return upload(step, query, file);
}

let latestPreview = 0;
let isStream = false;

/** @param {boolean} withRoles */
async function preview(withRoles) {
  const own = ++latestPreview;
  field("add-button").disabled = true;
  /** @type {Preview} */
  const found = await sendFile("preview", withRoles);
  if (own !== latestPreview) return;
  const roleOf = (/** @type {string} */ column) =>
    /** @type {const} */ (["question", "text", "id", "labels"]).find((role) => found.layout?.[role].includes(column));
  if (!withRoles) showColumns("preview", found, ROLES, roleOf);
  offer("sheet", found.sheets, found.sheet);
  byId("sheet-box").hidden = found.sheets.length < 2;
  byId("previewed").hidden = false;
  const asks = isStream && Boolean(found.layout?.labels.length);
  Object.assign(byId("sample-box"), { hidden: !asks, disabled: !asks });
  const unused = found.layout?.may_be_labels.map((name) => `The column ${name} holds labels. If people gave them, mark it.`) ?? [];
  byId("reading-summary").textContent = [found.summary, ...unused, ...found.notes].join(" ");
  byId("reading-summary").className = found.layout ? "banner good" : "banner";
  field("add-button").disabled = !found.layout;
}

async function add() {
  /** @type {Reading} */
  const { summary, notes } = await sendFile("add", byId("preview").querySelector("select") !== null);
  form("add-form").reset();
  byId("previewed").hidden = true;
  location.hash = (await get("project")).n_labels ? "#label" : "#codebook";
  refresh();
  return [summary, ...notes].join(" ");
}

async function erase() {
  const [ids, file] = [linesOf(field("erase-ids").value), field("erase-file").value || null];
  if (!ids.length && !file) throw new Error("Give some ids, or choose a file.");
  const n = (await act("remove", { ids, file })) ?? 0;
  form("erase").reset();
  refresh();
  return `Erased ${counted(n, "document")}.`;
}

/** @param {Visit} visit */
export async function openFiles({ project }) {
  isStream = !project.pile;
  byId("erase").hidden = byId("keep").hidden = !project.n_documents;
  offer("erase-file", project.arrivals, "");
  onClick("backup", "Copying the project…", () => download("backup.db", {}, `${project.folder} backup.db`));
}

/** A stream has one goal, and each goal has its own boxes. */
function showGoal() {
  const isPile = field("is-pile").checked;
  const isForShares = isPile && field("for-shares").checked;
  byId("goals").hidden = !isPile;
  Object.assign(byId("shares-terms"), { hidden: !isForShares, disabled: !isForShares });
  Object.assign(byId("table-terms"), { hidden: isForShares, disabled: isForShares });
}

/** @param {Visit} visit */
export async function openStart({ project }) {
  showGoal();
  byId("describes").hidden = !project.describes;
  field("described").checked = project.describes;
}

export function setUpFiles() {
  onSubmit("start", "Starting the project…", start);
  byId("start").onchange = ({ target }) => {
    showGoal();
    const isRole = byId("labels-preview").contains(/** @type {Node} */ (target));
    if (isRole || ["labels-file", "no-header", "labels-sheet"].some((id) => byId(id) === target)) {
      attempt(byId("labels-previewed"), "Reading the codebook…", () => previewCodebook(isRole));
    }
  };
  onSubmit("add-form", "Adding the file…", add);
  onSubmit("erase", "Erasing…", erase);
  byId("add-form").onchange = ({ target }) => {
    if (byId("sample-box").contains(/** @type {Node} */ (target))) return;
    if (target === byId("documents-file")) field("sheet").value = "";
    const changesColumns = ["documents-file", "sheet", "header-row", "encoding"].some((id) => byId(id) === target);
    attempt(byId("previewed"), "Reading the file…", () => preview(!changesColumns));
  };
}
