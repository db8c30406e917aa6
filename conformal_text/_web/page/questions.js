// Earlier documents that are asked about new labels, as lists of up to twenty.

import { attempt, byId, complain, counted, documentLink, element, hint, refresh } from "./dom.js";
import { Outdated, act, deliver } from "./server.js";
import { draftOf, keepDraft } from "./tab.js";

/** The labels that are ticked on a document, with any ticks that were left on it. @param {Card} card */
function tickedOn(card) {
  const draft = draftOf(card.id);
  const fits = draft && draft.kind === card.kind && draft.replaces === card.replaces;
  return card.choices.filter((one) => (fits ? draft.ticked.includes(one.number) : one.ticked));
}

/** Its list's label comes first, then the other new ones, and then those that it has. @param {Card} card */
function line(card) {
  const ticked = new Set(tickedOn(card).map((one) => one.number));
  const rank = (/** @type {Choice} */ one) => (one.number === card.under ? 0 : one.stressed ? 1 : 2);
  const offered = card.choices.filter((one) => one.stressed || one.ticked || ticked.has(one.number));
  const boxes = offered.sort((a, b) => rank(a) - rank(b)).map((one) => {
    const box = element("input", { type: "checkbox", checked: ticked.has(one.number) });
    box.onchange = () => {
      ticked[box.checked ? "add" : "delete"](one.number);
      keepDraft(card.id, { ticked: [...ticked], own: [...ticked], note: card.note, kind: card.kind, replaces: card.replaces });
    };
    return element("label", { className: rank(one) ? "" : "stressed", title: one.description }, box, element("bdi", {}, one.name));
  });
  const whole = documentLink({ id: card.id, text: "Open in full" }, { back: "#label" });
  const context = card.context.map(([, cell]) => hint(cell));
  return element("li", {}, ...context, element("p", { dir: "auto", className: "answer" }, card.text), element("div", { className: "ticks" }, ...boxes, whole));
}

/** @param {Card[]} cards @param {Seat} at @param {boolean} isSkipped */
async function send(cards, at, isSkipped) {
  const conflicts = [];
  try {
    for (const card of cards) {
      const { id, shown, replaces, codebook } = card;
      const labels = isSkipped ? null : tickedOn(card).map((one) => one.number);
      const note = draftOf(id)?.note ?? card.note;
      const { saved } = await deliver(at, { id, labels, note, settles: false, shown, replaces, codebook }, false);
      if (labels) keepDraft(id, null);
      conflicts.push(saved?.conflict);
    }
  } catch (error) {
    if (error instanceof Outdated) refresh();
    throw error;
  }
  complain(conflicts.filter(Boolean).join(" "));
  refresh();
  return `${isSkipped ? "Skipped" : "Saved"} ${counted(cards.length, "document")}.`;
}

/** Up and down go from line to line. @param {KeyboardEvent} event */
function moveBetweenLines(event) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  const lines = [...byId("question-lists").querySelectorAll("li")];
  const here = lines.findIndex((one) => one.contains(document.activeElement));
  if (!step || here < 0) return;
  event.preventDefault();
  (lines[here + step]?.querySelector("input") ?? (step > 0 ? byId("save-questions") : null))?.focus();
}

/** @param {Card[]} cards @param {Seat} at */
export function showQuestions(cards, at) {
  byId("questions").hidden = !cards.length;
  const lists = [...new Set(cards.map((card) => card.under))].flatMap((under) => {
    const own = cards.filter((card) => card.under === under);
    const label = own[0].choices.find((one) => one.number === under);
    const heading = element("h2", { dir: "auto" }, `Which of these have ${label ? `“${label.name}”` : "a new label"}?`);
    return [heading, hint(label?.description ?? ""), element("ul", { className: "documents" }, ...own.map(line))];
  });
  byId("question-lists").replaceChildren(...lists);
  if (!cards.length) return;
  byId("questions").onkeydown = moveBetweenLines;
  for (const id of ["save-questions", "skip-questions"]) {
    // The second click of a double click would answer a list that nobody has seen.
    byId(id).onclick = (event) => event.detail > 1 || attempt(byId(id), "Saving…", () => send(cards, at, id === "skip-questions"));
  }
  scrollTo(0, 0);
  byId("question-lists").querySelector("input")?.focus({ preventScroll: true });
}

export async function checkNewLabels() {
  const n = (await act("check-new-labels")) ?? 0;
  location.hash = "#label";
  refresh();
  return n ? `${counted(n, "earlier document")} may have the new labels.` : "No earlier document needs to be asked about now.";
}
