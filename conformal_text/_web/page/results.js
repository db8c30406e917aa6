// The shares on the overview, and the choices that go into the report.

import { address, attempt, byId, complain, element, field, number, offer, onClick, percent, tableRow } from "./dom.js";
import { act, download, get, patiently, post } from "./server.js";

const KEPT_FIELDS = ["by", "cut", "base", "and-by", "crossed", "report-title", "report-note"];
const MOST_GROUPS_TO_WORD = 24;

/** What was last typed or chosen in the report's fields. @type {Map<string, string>} */
let keptFields = new Map();
/** @type {Promise<unknown>} */
let saving = Promise.resolve();

/** Choices reach the project in the order in which they were made. @param {() => Promise<unknown>} send */
function save(send) {
  saving = saving.then(() => patiently(send, "Your choice is not saved yet. Trying again.")).catch(complain);
}

/** @param {string} name */
const reportChoice = (name) => keptFields.get(name) ?? "";

/** @param {string} name @param {string} value */
function keepReportChoice(name, value) {
  keptFields.set(name, value);
  save(() => post("report-field", { name, value }));
}

/** The first grouping column, with any cut of its dates. */
export const firstColumn = () => field("by").value && field("by").value + field("cut").value;

/** @param {Share} row @param {number} top the end of the scale */
function drawing({ share, low, high }, top) {
  const [bar, interval] = ["share-bar", "share-interval"].map((className) => element("span", { className }));
  bar.style.width = percent((share ?? 0) / top);
  Object.assign(interval.style, { left: percent(low / top), width: percent((high - low) / top) });
  return element("span", { className: "drawing" }, bar, interval);
}

/** @param {Share} row @param {number} top */
function shareRow(row, top) {
  const { label, number: key, group, question, n, share, low, high, above } = row;
  const isFindable = group !== undefined && !field("cut").value;
  const filters = { label: String(key), ...(isFindable && { column: field("by").value, value: group }) };
  const name = [question, label, group === "" ? "(not given)" : group].filter(Boolean).join(" · ");
  const heading = element("span", {}, element("a", { href: address("find", filters), dir: "auto" }, name));
  if (above.length) heading.append(element("span", { className: "hint" }, ` higher than ${above.join("; ")}`));
  return tableRow(heading, drawing(row, top), share === null ? "?" : percent(share), `${percent(low)} to ${percent(high)}`, number(n));
}

export async function showShares() {
  const { rows, weight } = await get("shares", { by: firstColumn(), base: field("base").value });
  const any = rows.some((row) => row.question) ? "Any question" : "";
  const top = Math.max(0.01, ...rows.map((row) => row.high));
  byId("shares").replaceChildren(...rows.map((row) => shareRow({ ...row, question: row.question || any }, top)));
  byId("weighting").textContent = weight ? `These shares are weighted by ${weight}.` : "These shares are unweighted.";
  byId("groups-need-more").hidden = !firstColumn();
  field("weight").value = weight;
  byId("take-weight").hidden = Boolean(weight) || !byId("take-weight").dataset.column;
}

/** @param {string} column */
async function setWeight(column) {
  try {
    await act("set-weight", { column });
  } finally {
    await showShares();
  }
}

async function showCatchAlls() {
  const { labels, catch_alls: names } = await get("codebook");
  const marked = new Set(names);
  labels.sort((a, b) => Number(marked.has(b.name)) - Number(marked.has(a.name)));
  byId("catch-alls").replaceChildren(...labels.map(({ name }) => {
    const box = element("input", { type: "checkbox", checked: marked.has(name) });
    box.onchange = () => {
      save(async () => {
        const others = (await get("codebook")).catch_alls.filter((other) => other !== name);
        await act("set-catch-alls", { labels: box.checked ? [...others, name] : others });
      });
      closeList("quotations");
    };
    return element("label", { className: "choice" }, box, element("bdi", {}, name));
  }));
}

/** The list is fetched anew when it is next opened. @param {string} id */
function closeList(id) {
  byId(`choose-${id}`).toggleAttribute("open", false);
  byId(id).replaceChildren();
}

/** @param {string} id @param {string} meanwhile @param {() => Promise<void>} fill */
function fillWhenOpened(id, meanwhile, fill) {
  byId(`choose-${id}`).ontoggle = () => {
    const isWanted = byId(`choose-${id}`).hasAttribute("open") && !byId(id).hasChildNodes();
    if (isWanted) attempt(byId(id), meanwhile, () => saving.then(fill));
  };
}

async function showQuotations() {
  const rows = await get("quotations");
  // An answer with several topics is in or out under all of them.
  const chosen = new Set(rows.filter((row) => row.chosen).map((row) => row.id));
  byId("quotations").replaceChildren(...rows.map(({ question, label, id, text }) => {
    const box = element("input", { type: "checkbox", value: id, checked: chosen.has(id) });
    box.onchange = () => {
      save(() => post("pick", { id, is_quoted: box.checked }));
      for (const other of quotationBoxes()) if (other.value === id) other.checked = box.checked;
    };
    const topic = element("b", { dir: "auto" }, [question, label].filter(Boolean).join(" · "));
    return element("label", { className: "choice" }, box, element("span", {}, topic, " ", element("bdi", {}, text)));
  }));
}

const quotationBoxes = () => [...byId("quotations").querySelectorAll("input")];

/** @returns {Record<string, string>} */
const typedHeadings = () => Object.fromEntries([...byId("headings").querySelectorAll("input")].map((box) => [box.name, box.value]));

/** @type {[string, string][]} */
let columnHeadings = [];

/** A field for each question and column, and for each group of the columns that are chosen. */
async function offerHeadings() {
  const offered = columnHeadings.map(([name, placeholder]) => ({ kind: "heading", name, placeholder }));
  for (const column of new Set([field("cut").value ? "" : field("by").value, field("and-by").value])) {
    const groups = column ? await get("groups", { column }) : [];
    if (groups.length > MOST_GROUPS_TO_WORD) continue;
    for (const group of groups) offered.push({ kind: "group", name: `${column}=${group}`, placeholder: group });
  }
  byId("headings").replaceChildren(...offered.map(({ kind, name, placeholder }) => {
    const box = element("input", { name, placeholder, value: reportChoice(`${kind} ${name}`), dir: "auto" });
    box.oninput = () => keepReportChoice(`${kind} ${name}`, box.value);
    return element("label", {}, element("bdi", {}, name), box);
  }));
}

async function reportChoices() {
  await offerHeadings();
  await saving;
  const [first, second] = [firstColumn(), field("and-by").value];
  const columns = [first, second].filter(Boolean);
  return {
    by: [...columns.map((name) => [name]), ...(columns.length > 1 && field("crossed").value ? [columns] : [])],
    title: field("report-title").value || null,
    base: field("base").value,
    headings: typedHeadings(),
    note: field("report-note").value,
  };
}

let folder = "";

/** @param {Project} project */
export function offerColumns(project) {
  folder = project.folder;
  keptFields = new Map(Object.entries(project.report_fields));
  const own = project.group_columns;
  offer("weight", own, field("weight").value);
  for (const id of ["by", "and-by"]) offer(id, own, reportChoice(id));
  for (const id of ["cut", "crossed", "report-title", "report-note"]) field(id).value = reportChoice(id);
  field("base").value = reportChoice("base") || "answered";
  columnHeadings = project.headings;
  byId("choose-headings").hidden = !columnHeadings.length;
  const column = own.find((name) => /weight/i.test(name)) ?? "";
  byId("take-weight").dataset.column = column;
  byId("take-weight").textContent = `Weight by the column “${column}”`;
  for (const id of ["headings", "catch-alls", "quotations"]) closeList(id);
}

export function setUpResults() {
  for (const link of byId("downloads").querySelectorAll("button")) {
    const { file = "", wide = "false", corrected = "false", saveAs = file } = link.dataset;
    link.onclick = () => attempt(link, "Writing the file…", async () => {
      const isReport = file.startsWith("report.");
      const name = `${(isReport && field("report-title").value) || folder} ${saveAs}`;
      return download(file, { wide, corrected }, name, isReport ? await reportChoices() : null);
    });
  }
  for (const id of KEPT_FIELDS) byId(id).oninput = () => keepReportChoice(id, field(id).value);
  for (const id of ["by", "cut", "base"]) byId(id).onchange = () => attempt(byId(id), "Counting…", showShares);
  for (const id of ["by", "cut", "and-by"]) byId(id).addEventListener("change", () => closeList("headings"));
  byId("weight").onchange = () => attempt(byId("weight"), "Weighting…", () => setWeight(field("weight").value));
  onClick("take-weight", "Weighting…", () => setWeight(byId("take-weight").dataset.column ?? ""));
  fillWhenOpened("headings", "Finding the groups…", offerHeadings);
  fillWhenOpened("catch-alls", "Finding the labels…", showCatchAlls);
  fillWhenOpened("quotations", "Finding quotations…", showQuotations);
}
