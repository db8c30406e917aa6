// One document at a time: showing its card, and sending the verdict.

import * as choices from "./choices.js";
import { byId, complain, element, listOf, number, say } from "./dom.js";
import { Outdated, deliver, get, patiently, pause, post } from "./server.js";

const RENEW_SECONDS = 30;
const BADGES = { done: "Labelled by a person", filed: "Filed by the model" };
const seat = (sessionStorage.seat ??= crypto.getRandomValues(new Uint32Array(4)).join("-"));
const settled = JSON.parse(sessionStorage.settled ?? "[]"); // the ids that undo goes back through

let project;
let refresh;
let card = null;
let isCorrection = false;
let isSending = false;
let visit = 0; // counts openings of this view, so that an old wait stops
let picking = Promise.resolve(true);

const hasKeyboard = () => matchMedia("(pointer: fine)").matches;
const draftKey = () => `draft ${project.name} ${card.codebook} ${card.audit} ${card.id}`;

function keepDraft() {
  const draft = { labels: choices.shownChoices(), note: byId("note").value };
  sessionStorage.setItem(draftKey(), JSON.stringify(draft));
}

function badge() {
  if (card.audit) return "Random audit: no suggestions";
  return BADGES[card.state] ?? card.why;
}

function showCard(shown) {
  card = shown;
  byId("card").hidden = false;
  byId("no-card").hidden = true;
  byId("document-id").textContent = card.id;
  byId("badge").textContent = badge();
  byId("badge").className = card.audit ? "badge audit" : "badge";
  byId("text").textContent = card.text;
  byId("text").scrollTop = 0;
  byId("cells").replaceChildren(
    ...card.columns.flatMap(([name, cell]) => [
      element("dt", { dir: "auto" }, name),
      element("dd", { dir: "auto" }, cell),
    ]),
  );
  const offered = [
    ...card.ticked.map((label) => ({ ...label, ticked: true })),
    ...card.others.map((label) => ({ ...label, ticked: false })),
  ];
  const rest = project.fewLabels.filter((x) => !offered.some((y) => y.number === x.number));
  const draft = JSON.parse(sessionStorage.getItem(draftKey())) ?? {
    labels: [...offered, ...rest.map((label) => ({ ...label, ticked: false }))],
    note: card.note,
  };
  choices.showChoices(draft.labels, keepDraft);
  choices.clearSearch();
  byId("question").textContent = draft.labels.length ? "Tick all that apply" : "Search for all that apply";
  byId("note").value = draft.note;
  byId("note-box").hidden = !draft.note;
  byId("why").hidden = card.audit;
  byId("skip").hidden = byId("undo").hidden = isCorrection;
  const options = draft.labels.map((x, i) => `${i + 1} ${x.name}${x.ticked ? ", ticked" : ""}`);
  byId("spoken").textContent = `${card.text.slice(0, 1000)}. ${badge()}. ${options.join(". ")}`;
  scrollTo(0, 0);
  byId(hasKeyboard() ? "search" : "text").focus({ preventScroll: true });
}

function showNoCard(title, text) {
  const isNew = byId("no-card").hidden;
  card = null;
  byId("card").hidden = true;
  byId("no-card").hidden = false;
  byId("no-card-title").textContent = title;
  byId("no-card-text").textContent = text;
  byId("undo-last").hidden = !settled.length;
  if (isNew) byId("no-card-title").focus();
}

async function showTurn({ card: next, states, finished, trouble }) {
  const waiting = states.new + states.open;
  const byPeople = states.done + states.recheck;
  const total = waiting + byPeople + states.filed;
  Object.assign(byId("progress"), { max: total || 1, value: total - waiting });
  byId("tally").textContent =
    `${number(byPeople)} by people · ${number(states.filed)} by the model · ${number(waiting)} waiting`;
  if (next) return showCard(next);
  if (finished) {
    return showNoCard("Nothing waits", "You can stop. The finished table is in the overview.");
  }
  const why = states.open ? "The open documents are with other reviewers, or the model is learning."
    : "The model is learning from your verdicts.";
  showNoCard("One moment", trouble || `${why} The next document will appear by itself.`);
  askAgain(visit);
}

async function askAgain(since) {
  await pause(0.5);
  const isCurrent = () => since === visit && !card;
  if (!isCurrent()) return;
  const turn = await patiently(() => post("next", { seat }), "Trying again.");
  if (isCurrent()) showTurn(turn);
}

/** One change at a time, so that a held key cannot settle a document unseen. */
async function alone(work) {
  if (isSending) return;
  isSending = true;
  byId("card").classList.add("sending");
  try {
    await work();
  } catch (error) {
    if (error instanceof Outdated) await refresh();
    complain(error.message);
  } finally {
    isSending = false;
    byId("card").classList.remove("sending");
  }
}

/** `labels` is null to skip. */
async function send(labels) {
  const [{ id, codebook, shown }, key, since] = [card, draftKey(), visit];
  const turn = await deliver(project, {
    id,
    codebook,
    shown,
    labels: labels && labels.map((label) => label.number),
    who: localStorage.who,
    note: byId("note").value,
    seat: isCorrection ? null : seat,
  });
  if (labels) sessionStorage.removeItem(key);
  const skipped = byId("note").value ? `Skipped ${id}. Its note stays in this tab until you confirm it.` : `Skipped ${id}.`;
  say(labels ? `Saved ${id}: ${listOf(labels.map((label) => label.name))}.` : skipped);
  if (since !== visit) return;
  if (isCorrection) {
    location.hash = "#find";
    return;
  }
  settled.push({ id, labels });
  sessionStorage.settled = JSON.stringify(settled.slice(-50));
  showTurn(turn);
}

const confirm = () => alone(async () => {
  const isPicked = await picking;
  picking = Promise.resolve(true);
  if (!isPicked) return say("No label matches that. Change the search, or clear it with Escape.");
  if (choices.tickedChoices().length) return send(choices.tickedChoices());
  say("Nothing is ticked. If no label applies, choose “None of these”.");
});

const undo = () => alone(async () => {
  const last = settled.at(-1);
  if (!last || isCorrection) return say("There is nothing to undo.");
  const asked = { id: last.id, who: localStorage.who, seat };
  const turn = await patiently(() => post("undo", asked), "Trying again.");
  settled.pop();
  sessionStorage.settled = JSON.stringify(settled.slice(-50));
  showTurn(turn);
  const isKept = turn.card.state === "done";
  say(isKept ? `${last.id} has other verdicts, so yours stands until you correct it.` : `Took back ${last.id}.`);
});

async function showWords() {
  const { id, audit } = card;
  if (audit) return;
  say("Working out the words behind the suggestions…");
  try {
    const words = new Map(Object.entries(await get("words", { id })));
    if (card?.id !== id) return;
    choices.showChoices(choices.shownChoices().map((x) => ({ ...x, words: words.get(x.name) })));
    say(words.size ? "The words are shown under each label." : "No model has learned from words yet.");
  } catch (error) {
    complain(error.message);
  }
}

function addNote() {
  byId("note-box").hidden = false;
  byId("note").focus();
}

const none = () => alone(() => send([]));
const skip = () => isCorrection || alone(() => send(null));
const WITH_ALT = { KeyS: skip, KeyU: undo, KeyN: addNote, KeyW: showWords };

/** The action for a key, if it has one here. */
function actionFor(event) {
  const { key, target } = event;
  if (event.altKey && !event.ctrlKey) return card || event.code === "KeyU" ? WITH_ALT[event.code] : null;
  if (!card || event.ctrlKey || event.metaKey || event.isComposing) return null;
  if (target.id === "note") {
    const leaves = key === "Escape" || (key === "Enter" && !event.shiftKey);
    return leaves ? () => byId("search").focus() : null;
  }
  if (key === "Escape") return choices.clearSearch;
  if (target.id === "search" && (key === "ArrowDown" || key === "ArrowUp")) {
    return () => choices.moveHighlight(key === "ArrowDown" ? 1 : -1);
  }
  if (key === "Enter" && !target.closest("button, a")) {
    if (!choices.isSearching()) return confirm;
    return () => {
      picking = choices.takeHighlighted().catch((error) => complain(error.message));
    };
  }
  if (/^\d$/.test(key) && !byId("search").value) {
    return key === "0" ? none : () => choices.toggle(Number(key) - 1);
  }
  if (/^\p{L}$/u.test(key)) byId("search").focus();
  return null;
}

export function setUpLabelling(showAgain) {
  refresh = showAgain;
  const buttons = { confirm, none, skip, undo, "undo-last": undo, "add-note": addNote, why: showWords };
  for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;
  byId("note").oninput = keepDraft;
  byId("search").oninput = () => (byId("search").value ? choices.search() : choices.clearSearch());
  byId("search").onclick = () => choices.isSearching() || choices.search(300);
  addEventListener("keydown", (event) => {
    const action = byId("label").hidden ? null : actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  });
  // A failure here shows when the verdict is sent.
  setInterval(() => card && post("renew", { seat }).catch(() => {}), 1000 * RENEW_SECONDS);
}

export function leaveLabelling() {
  visit += 1;
  card = null;
}

/** Show the next document or, with an `id`, that one to be corrected. */
export async function openLabelling(opened, id) {
  const since = visit;
  project = opened;
  isCorrection = id !== undefined;
  byId("card").hidden = byId("no-card").hidden = true;
  byId("progress").parentNode.hidden = isCorrection;
  const ask = () => (isCorrection ? get("document", { id }) : post("next", { seat }));
  const found = await patiently(ask, "Trying again.");
  if (since === visit) (isCorrection ? showCard : showTurn)(found);
}
