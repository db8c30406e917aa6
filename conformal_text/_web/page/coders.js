// How far people agree, and the verdicts that differ or look like slips.

import { button, byId, counted, documentLink, element, field, hint, listOf, number, onClick, onSubmit, percent, refresh, showList, tableRow } from "./dom.js";
import { setLimits } from "./overview.js";
import { get, post } from "./server.js";
import { seat, who } from "./tab.js";

/** @param {Agreement} found @param {number} paired */
function showAgreement(found, paired) {
  byId("paired").textContent = `The sample has ${counted(paired, "document")}, with a second opinion for ${number(found.n)}.`;
  byId("give-second").hidden = found.n >= paired;
  byId("agreed").hidden = !found.n;
  if (!found.n) return;
  const { max_error, min_recall } = found.limits;
  byId("agreement").textContent = found.summary;
  byId("adopt").textContent = `As good as a second coder: set the limits to ${percent(max_error)} and ${percent(min_recall)}`;
  onClick("adopt", "One moment…", () => setLimits(found.limits));
  byId("alphas").replaceChildren(...found.labels.map(({ label, n, alpha }) => tableRow(label, number(n), alpha?.toFixed(2) ?? "")));
  const pairs = found.confusions.map(({ first, second, n }) => element("li", {}, `${first} and ${second}: ${number(n)}`));
  showList("confusions", pairs, "None.");
}

/** @param {Dispute} dispute @param {string} codebook */
function disputeLine({ id, text, replaces, verdicts }, codebook) {
  const sides = verdicts.map(({ who: name, labels, note, stands }) => {
    const numbers = labels.map((one) => one.number);
    const settle = button("Take these", async () => {
      const given = { id, labels: numbers, note, settles: true, shown: [], replaces, codebook };
      const { saved } = await post("verdict", { at: seat(), given, wants_next: false });
      refresh();
      return saved?.conflict || `Settled ${id}.`;
    });
    const said = element("p", { dir: "auto" }, `${name}: ${listOf(labels.map((one) => one.name))}`);
    return element("div", {}, said, hint([stands ? "In the table now." : "", note].join(" ")), settle);
  });
  return element("li", {}, documentLink({ id, text }, { settle: "1" }), element("div", { className: "columns" }, ...sides));
}

/** @param {Visit} visit */
export async function openCoders({ project, signal }) {
  const { count, codebook, documents } = await post("disputes", { who: who() });
  byId("dispute-count").textContent = number(count);
  showList("disagreements", documents.map((one) => disputeLine(one, codebook)), "No verdicts differ.");
  const found = await get("agreement");
  if (!signal.aborted) showAgreement(found, project.n_paired);
}

export function setUpCoders() {
  onSubmit("pair", "One moment…", async () => {
    const n = await post("agreement-sample", { n: field("pair-n").valueAsNumber });
    refresh();
    return `Documents that are drawn: ${number(n)}. They come first under Label; a colleague then gives second opinions.`;
  });
  onClick("look", "Checking the verdicts, which can take a minute…", async () => {
    const lines = (await post("slips", { who: who() })).map((one) =>
      element("li", {}, documentLink(one), hint(`Labelled: ${listOf(one.labels)}`), hint(`The model expected: ${listOf(one.suggested)}`)));
    showList("slips", lines, "The model agrees with every verdict.");
  });
}
