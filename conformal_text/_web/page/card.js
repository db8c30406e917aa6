// Drawing the state of labelling. Only what has changed is drawn again, so the focus stays.

import { byId, counted, documentLink, element, field, hint, isSameName, listOf, number, showList } from "./dom.js";
import { picked, searched, toggled } from "./state.js";

/** @typedef {import("./state.js").State} State @typedef {import("./state.js").Step} Step */

const FEW_LABELS = 12; // more are set in columns, with their descriptions on hover

/** @param {Card} card */
function badge({ kind, why, who }) {
  const badges = {
    guess: why,
    blind: "Drawn at random: no suggestions",
    second: "A second opinion: no suggestions",
    question: "It was labelled before the new labels came",
    sought: "Found for you: give all its labels",
    done: `Labelled by ${who}`,
    filed: "Labelled by the model",
  };
  return badges[kind];
}

/** @param {Label & {words?: string[]}} label */
function described({ name, path, description, words }, withPath = true) {
  const parts = [element("bdi", { className: "name" }, name)];
  const more = [withPath ? path.join(" › ") : "", description].filter(Boolean).join(" · ");
  if (more) parts.push(element("span", { className: "meaning", dir: "auto" }, more));
  if (words?.length) parts.push(element("span", { className: "words", dir: "auto" }, `Words: ${words.join(", ")}`));
  return element("span", { className: "label" }, ...parts);
}

/** @param {string} key */
const keyName = (key) => key.replace(/[A-Z]$/, (letter) => `⇧${letter.toLowerCase()}`);

/** @param {[string, string][]} cells */
const pairs = (cells) =>
  cells.flatMap(([name, cell]) => [element("dt", { dir: "auto" }, name), element("dd", { dir: "auto" }, cell)]);

/** @param {Card} card */
function drawDocument(card) {
  const isBlind = card.kind === "blind" || card.kind === "second";
  const isQuestion = card.kind === "question";
  byId("card").dataset.isWhole = String(card.is_whole);
  byId("document-id").textContent = card.id;
  Object.assign(byId("badge"), { textContent: badge(card), className: isBlind ? "badge audit" : "badge" });
  byId("context").replaceChildren(...pairs(card.context));
  Object.assign(byId("text"), { textContent: card.text, scrollTop: 0 });
  byId("cells").replaceChildren(...pairs(card.columns));
  const stressed = card.choices.filter((one) => one.stressed);
  byId("question").textContent = isQuestion ? `Does it also have ${stressed.map((one) => one.name).join(" or ")}?` : "Tick all that apply";
  byId("card").classList.toggle("many", card.is_whole && card.choices.length > FEW_LABELS);
  byId("keys").textContent = card.is_whole
    ? "A label’s key ticks it, and never changes. Space opens the search."
    : "Type to search. A label’s number and Enter tick it, or take its tick away.";
  byId("why").hidden = card.kind !== "guess";
  byId("note-box").hidden = true;
  const options = stressed.map((one) => `${one.keys[0] ?? ""} ${one.name}${one.ticked ? ", ticked" : ""}`);
  byId("spoken").textContent = `${card.text.slice(0, 1000)}. ${badge(card)}. ${options.join(". ")}`;
  scrollTo(0, 0);
  const types = matchMedia("(pointer: fine)").matches && !card.is_whole;
  byId(types ? "search" : "text").focus({ preventScroll: true });
}

/** @param {State} state @param {Choice[]} before @param {(step: Step) => void} take */
function drawChoices({ card, choices }, before, take) {
  const outline = (/** @type {Choice[]} */ all) => JSON.stringify(all.map((one) => [one.name, one.description, one.words, one.stressed]));
  if (outline(choices) !== outline(before) || !choices.length) {
    byId("choices").replaceChildren(...choices.map((label, place) => {
      const box = element("input", { type: "checkbox" });
      box.onchange = () => take(toggled(place));
      const keys = label.keys.map((key) => element("kbd", {}, keyName(key)));
      const line = element("label", { title: label.description }, box, ...keys, described(label, !card?.is_whole));
      line.classList.toggle("stressed", Boolean(label.stressed));
      if (card?.is_whole) line.style.marginInlineStart = `${Math.min(label.path.length, 4)}rem`;
      return element("li", {}, line);
    }));
  }
  byId("choices").querySelectorAll("input").forEach((box, place) => (box.checked = choices[place].ticked));
  const ticked = choices.filter((one) => one.ticked).map((one) => one.name);
  byId("ticked").textContent = ticked.length ? `Ticked: ${listOf(ticked)}` : "";
}

/** @param {State} state @param {(step: Step) => void} take */
function drawMatches({ matches, highlighted }, take) {
  const isOpen = matches.length > 0;
  byId("matches").hidden = !isOpen;
  byId("search").ariaExpanded = String(isOpen);
  byId("search").setAttribute("aria-activedescendant", isOpen && highlighted >= 0 ? `match-${highlighted}` : "");
  byId("matches").replaceChildren(...matches.map((label, place) => {
    const option = element("li", { id: `match-${place}` }, described(label));
    option.setAttribute("role", "option");
    option.setAttribute("aria-selected", String(place === highlighted));
    option.onmousedown = (event) => event.preventDefault(); // the search box keeps the focus
    option.onclick = () => {
      take((state) => searched("")(picked(label)(state)));
      leaveSearch();
    };
    return option;
  }));
  if (isOpen) byId("matches").scrollIntoView({ block: "nearest" });
  if (isOpen && highlighted >= 0) byId(`match-${highlighted}`).scrollIntoView({ block: "nearest" });
}

/** Give the keys back to the labels, if they have keys. */
export function leaveSearch() {
  if (document.activeElement === byId("search") && byId("card").dataset.isWhole === "true") byId("text").focus({ preventScroll: true });
}

/** @param {State} state @param {State} before @param {(step: Step) => void} take */
export function draw(state, before, take) {
  const { card, typed, note } = state;
  byId("card").hidden = !card;
  byId("card").classList.toggle("sending", state.sending !== null);
  if (card && state.shownAt !== before.shownAt) drawDocument(card);
  if (state.choices !== before.choices) drawChoices(state, before.choices, take);
  if (state.matches !== before.matches || state.highlighted !== before.highlighted) drawMatches(state, take);
  if (field("search").value !== typed) field("search").value = typed;
  if (field("note").value !== note) field("note").value = note;
  if (note) byId("note-box").hidden = false;
  const isNewName = typed.trim() !== "" && !state.matches.some((one) => isSameName(one.name, typed));
  Object.assign(byId("new-label"), { hidden: !isNewName, textContent: `Make a new label “${typed.trim()}”` });
  byId("undo-last").hidden = !state.recent.length;
  if (state.recent !== before.recent) {
    const lines = state.recent.map((one) =>
      element("li", {}, documentLink(one, one.step === "second opinion" ? { second: "1" } : {}), hint(one.step)));
    showList("recent", lines, "None yet.");
  }
}

/** What is around the card, or in its place. @param {Turn} turn @param {boolean} isSecond */
export function drawProgress({ card, progress, finished, learning, trouble, holders }, isSecond) {
  const { by_people: byPeople, by_model: byModel, waiting, readings, cards_left: left } = progress;
  const done = left === null ? byPeople + byModel : readings;
  Object.assign(byId("progress"), { max: done + (left ?? waiting) || 1, value: done });
  const rest = left === null ? `${number(byModel)} by the model · ${number(waiting)} waiting` : `about ${counted(left, "card")} left`;
  byId("tally").textContent = `${number(byPeople)} by people · ${rest}`;
  if (learning) byId("tally").append(` · ${learning}`);
  if (trouble) byId("tally").append(` · ${trouble}`);
  byId("check-now").hidden = !progress.has_postponed;
  const held = holders && `${holders} A card comes back once its tab has been idle for about five minutes.`;
  let [title, text] = ["One moment", trouble || held || "The next document will appear by itself."];
  if (finished) [title, text] = ["Nothing waits", "You can stop. The table and the report are in the overview."];
  if (isSecond) [title, text] = ["No second opinion is needed now", "One is asked for once another person has labelled a document of the sample."];
  const wasHidden = byId("no-card").hidden;
  byId("no-card").hidden = card !== null;
  byId("no-card-title").textContent = title;
  byId("no-card-text").textContent = text;
  if (wasHidden && !card) byId("no-card-title").focus();
}
