// Drawing the state of labelling. Only what has changed is drawn again, so the focus stays.

import { byId, documentLink, element, field, hint, listOf, number, showList } from "./dom.js";
import { picked, searched, toggled } from "./state.js";

/** @typedef {import("./state.js").State} State @typedef {import("./state.js").Step} Step */

const DIGITS = 9;

/** @param {Card} card */
function badge({ kind, why, who }) {
  const badges = {
    guess: why,
    blind: "Drawn at random: no suggestions",
    second: "A second opinion: no suggestions",
    question: "Only the new labels are asked",
    done: `Labelled by ${who}`,
    filed: "Labelled by the model",
  };
  return badges[kind];
}

/** @param {Label & {words?: string[]}} label */
function described({ name, path, description, words }) {
  const parts = [element("bdi", { className: "name" }, name)];
  const more = [path.join(" › "), description].filter(Boolean).join(" · ");
  if (more) parts.push(element("span", { className: "meaning", dir: "auto" }, more));
  if (words?.length) parts.push(element("span", { className: "words", dir: "auto" }, `Words: ${words.join(", ")}`));
  return element("span", { className: "label" }, ...parts);
}

/** @param {[string, string][]} cells */
const pairs = (cells) =>
  cells.flatMap(([name, cell]) => [element("dt", { dir: "auto" }, name), element("dd", { dir: "auto" }, cell)]);

/** @param {Card} card */
function drawDocument(card) {
  const isBlind = card.kind === "blind" || card.kind === "second";
  const isQuestion = card.kind === "question";
  byId("document-id").textContent = card.id;
  Object.assign(byId("badge"), { textContent: badge(card), className: isBlind ? "badge audit" : "badge" });
  byId("context").replaceChildren(...pairs(card.context));
  Object.assign(byId("text"), { textContent: card.text, scrollTop: 0 });
  byId("cells").replaceChildren(...pairs(card.columns));
  byId("question").textContent = isQuestion ? "Does it also have any of these?" : "Tick all that apply";
  byId("keeps").textContent = isQuestion ? `It keeps: ${listOf(card.keeps.map((one) => one.name))}.` : "";
  byId("search").hidden = isQuestion;
  byId("why").hidden = card.kind !== "guess";
  byId("note-box").hidden = true;
  const options = card.choices.map((one, i) => `${i + 1} ${one.name}${one.ticked ? ", ticked" : ""}`);
  byId("spoken").textContent = `${card.text.slice(0, 1000)}. ${badge(card)}. ${options.join(". ")}`;
  scrollTo(0, 0);
  const types = matchMedia("(pointer: fine)").matches && !isQuestion;
  byId(types ? "search" : "text").focus({ preventScroll: true });
}

/** @param {Choice[]} choices @param {Choice[]} before @param {(step: Step) => void} take */
function drawChoices(choices, before, take) {
  const outline = (/** @type {Choice[]} */ all) => JSON.stringify(all.map((one) => [one.name, one.description, one.words]));
  if (outline(choices) !== outline(before) || !choices.length) {
    byId("choices").replaceChildren(...choices.map((label, place) => {
      const box = element("input", { type: "checkbox" });
      box.onchange = () => take(toggled(place));
      const key = place < DIGITS ? [element("kbd", {}, String(place + 1))] : [];
      return element("li", {}, element("label", {}, box, described(label), ...key));
    }));
  }
  byId("choices").querySelectorAll("input").forEach((box, place) => (box.checked = choices[place].ticked));
}

/** @param {State} state @param {(step: Step) => void} take */
function drawMatches({ matches, highlighted }, take) {
  const isOpen = matches.length > 0;
  byId("matches").hidden = !isOpen;
  byId("search").ariaExpanded = String(isOpen);
  byId("search").setAttribute("aria-activedescendant", isOpen ? `match-${highlighted}` : "");
  byId("matches").replaceChildren(...matches.map((label, place) => {
    const option = element("li", { id: `match-${place}` }, described(label));
    option.setAttribute("role", "option");
    option.setAttribute("aria-selected", String(place === highlighted));
    option.onmousedown = (event) => event.preventDefault(); // the search box keeps the focus
    option.onclick = () => take((state) => searched("")(picked(label)(state)));
    return option;
  }));
  if (isOpen) byId(`match-${highlighted}`).scrollIntoView({ block: "nearest" });
}

/** @param {State} state @param {State} before @param {(step: Step) => void} take */
export function draw(state, before, take) {
  const { card, typed, note } = state;
  byId("card").hidden = !card;
  byId("card").classList.toggle("sending", state.sending !== null);
  if (card && state.shownAt !== before.shownAt) drawDocument(card);
  if (state.choices !== before.choices) drawChoices(state.choices, before.choices, take);
  if (state.matches !== before.matches || state.highlighted !== before.highlighted) drawMatches(state, take);
  if (field("search").value !== typed) field("search").value = typed;
  if (field("note").value !== note) field("note").value = note;
  if (note) byId("note-box").hidden = false;
  const isNewName = typed.trim() !== "" && !state.matches.some((one) => one.name === typed.trim());
  Object.assign(byId("new-label"), { hidden: !isNewName, textContent: `Make a new label “${typed.trim()}”` });
  byId("undo-last").hidden = !state.recent.length;
  if (state.recent !== before.recent) {
    const lines = state.recent.map((one) =>
      element("li", {}, documentLink(one, one.step === "second opinion" ? { second: "1" } : {}), hint(one.step)));
    showList("recent", lines, "None yet.");
  }
}

/** What is around the card, or in its place. @param {Turn} turn @param {boolean} isSecond */
export function drawProgress({ card, progress, finished, learning, trouble }, isSecond) {
  const { by_people: byPeople, by_model: byModel, waiting, readings, cards_left: left } = progress;
  const done = left === null ? byPeople + byModel : readings;
  Object.assign(byId("progress"), { max: done + (left ?? waiting) || 1, value: done });
  const rest = left === null ? `${number(byModel)} by the model · ${number(waiting)} waiting` : `about ${number(left)} cards left`;
  byId("tally").textContent = `${number(byPeople)} by people · ${rest}`;
  if (learning) byId("tally").append(` · ${learning}`);
  let [title, text] = ["One moment", trouble || "The model is learning, or others hold the open documents. The next one will appear by itself."];
  if (finished) [title, text] = ["Nothing waits", "You can stop. The table and the report are in the overview."];
  if (isSecond) [title, text] = ["No second opinion is needed now", "One is asked for once another person has labelled a document of the sample."];
  const wasHidden = byId("no-card").hidden;
  byId("no-card").hidden = card !== null;
  byId("no-card-title").textContent = title;
  byId("no-card-text").textContent = text;
  if (wasHidden && !card) byId("no-card-title").focus();
}
