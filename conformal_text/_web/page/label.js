// One document at a time: what each key and button does to the state, and what is sent.

import { draw, drawProgress, leaveSearch } from "./card.js";
import { address, byId, complain, field, listOf, onClick, say } from "./dom.js";
import { checkNewLabels, showQuestions } from "./questions.js";
import { Outdated, act, deliver, get, patiently, pause, post, unsent } from "./server.js";
import * as steps from "./state.js";
import { draftOf, keepDraft, seat, who } from "./tab.js";

const RENEW_SECONDS = 30;
const IDLE_SECONDS = 180; // after so long with no key or click, a card's lease is left to run out
const IS_MAC = /Mac|iP/.test(navigator.platform);

let state = steps.EMPTY;
/** @type {Visit} */
let visit;
let activeAt = Date.now();
let pending = Promise.resolve(); // actions take turns, so none works on a card that is about to go

const at = () => seat(visit.query.has("second"));
const isIdle = () => Date.now() - activeAt > 1000 * IDLE_SECONDS;
const isCorrection = () => visit.query.has("id");

/** The only place where the state changes. @param {steps.Step} step */
function take(step) {
  const before = state;
  state = step(before);
  if (state.card && state.isTouched) keepDraft(state.card.id, steps.draftIn(state, state.card));
  draw(state, before, take);
}

/** Run `action` after those before it, if its card is still there. @param {() => Promise<unknown> | void} action */
function inTurn(action) {
  const { shownAt } = state;
  pending = pending.then(async () => void (state.shownAt === shownAt && (await action()))).catch(complain);
}

/** Show a turn's card, with any ticks that were left on it. @param {Turn} turn @param {Visit} since */
async function show(turn, since) {
  const card = turn.questions.length ? null : turn.card;
  const draft = card && draftOf(card.id);
  const fits = draft && draft.kind === card.kind && draft.replaces === card.replaces;
  const today = (/** @type {number[]} */ numbers) => patiently(() => post("labels-today", { numbers }));
  const restore = fits ? steps.draftRestored(await today(draft.ticked), await today(draft.own), draft.note) : null;
  if (since.signal.aborted) return;
  take(steps.turnCame({ ...turn, card }, performance.now()));
  showQuestions(turn.questions, at());
  if (restore) take(restore);
  drawProgress(turn, at().second);
  if (!turn.card) waitForCard(turn.finished ? 2 : 0.5).catch(complain);
}

/** @param {number} seconds */
async function waitForCard(seconds) {
  const [since, { shownAt }] = [visit, state];
  await pause(seconds);
  inTurn(async () => {
    if (state.shownAt !== shownAt || since.signal.aborted) return;
    if (isIdle()) waitForCard(seconds).catch(complain);
    else await show(await patiently(() => post("next", { at: at() })), since);
  });
}

/** @param {string} id */
const reopen = async (id, since = visit) => show(await patiently(() => post("document", { at: at(), id })), since);

/** @param {Card} card @param {Label[] | null} labels null skips it */
async function send(card, labels) {
  const since = visit;
  const { id, shown, replaces, codebook } = card;
  const numbers = labels && labels.map((one) => one.number);
  const given = { id, labels: numbers, note: state.note, settles: visit.query.has("settle"), shown, replaces, codebook };
  take(steps.sendingBegan(given));
  let turn;
  try {
    turn = await deliver(at(), given, !isCorrection());
  } catch (error) {
    if (!since.signal.aborted) take(steps.sendingFailed);
    if (error instanceof Outdated) await reopen(id, since);
    throw error;
  }
  complain(turn.saved?.conflict ?? "");
  const news = labels ? `Saved ${id}: ${listOf(labels.map((one) => one.name))}.` : `Skipped ${id}.`;
  if (!since.signal.aborted && (state.isTouched || state.typed)) {
    take(steps.savedButChanged(turn));
    return say(`${news} You have changed it since, so confirm it again.`);
  }
  if (labels) keepDraft(id, null);
  say(news);
  if (since.signal.aborted) return;
  if (!isCorrection()) return show(turn, since);
  sessionStorage.cameFrom = id;
  location.hash = visit.query.get("back") || "#find";
}

/** A press counts only if the card was there to be seen when it was made. @param {(card: Card) => Promise<void> | void} action */
const settling = (action) => () => {
  if (steps.maySettle(state, performance.now())) inTurn(() => (state.card ? action(state.card) : undefined));
};

/** Tick the label that is typed or highlighted. A quick typist's Enter comes before the matches. */
function pickTyped() {
  const { typed, matches, highlighted } = state;
  take(steps.searched(""));
  leaveSearch();
  if (!typed.trim() && !matches[highlighted]) return;
  take(steps.noted(state.note));
  inTurn(async () => {
    const label = matches[highlighted] ?? (await patiently(() => get("labels", { typed })))[0];
    if (label) return take(steps.picked(label, typed.trim()));
    take(steps.searched(typed));
    byId("search").focus();
    say("No label matches that. Change the search, make a new label, or clear it with Escape.");
  });
}

const sendTicks = settling((card) => {
  if (state.typed) return;
  if (steps.tickedIn(state).length) return send(card, steps.tickedIn(state));
  say("Nothing is ticked. If no label applies, choose “None of these”.");
});

/** A typed label is saved at once only if the person has seen which one it is. */
function confirmCard() {
  const name = state.typed.trim().toLowerCase();
  const isClear = !name || state.matches[state.highlighted]?.name.toLowerCase() === name || state.matches.length === 1;
  if (name) pickTyped();
  if (isClear) sendTicks();
  else say("The best match for your search is ticked. Check it, and confirm.");
}

const sendNone = settling((card) => {
  const own = [...steps.ownTicksIn(state).map((one) => one.name), ...(state.typed.trim() ? [state.typed] : [])];
  if (!own.length) return send(card, []);
  say(`Not saved, since you have chosen ${listOf(own)}. Confirm that, or take it away first.`);
});

const skip = settling((card) => {
  if (state.typed.trim()) return say(`Not skipped, since you have typed ${state.typed.trim()}. Clear it with Escape first.`);
  return isCorrection() ? undefined : send(card, null);
});

function undo() {
  if (!state.shownAt || isCorrection() || state.sending) return;
  inTurn(async () => {
    const [since, [last]] = [visit, state.recent];
    const turn = await post("undo", { at: at() });
    if (!turn.card) return say("There is nothing to undo.");
    await show(turn, since);
    const { id, kind } = turn.card;
    if (last?.id === id && last.step === "skipped") say(`Back at ${id}, which you skipped.`);
    else if (kind === "done" || kind === "second") say(`Back at ${id}. What was saved stands until you confirm a change.`);
    else say(`Took back ${id}. Your ticks are still on it.`);
  });
}

function makeLabel() {
  const [name, card] = [state.typed.trim(), state.card];
  inTurn(async () => {
    if (!card) return;
    await act("add-labels", { labels: [name] });
    const [label] = await get("labels", { typed: name });
    take(steps.picked(label));
    await reopen(card.id);
    say(`${label.name} is in the codebook now. Earlier documents are checked for it once you stop adding labels.`);
  });
}

async function showWords() {
  const { card } = state;
  if (card?.kind !== "guess") return;
  say("Working out the words behind the suggestions…");
  const words = await get("words", { id: card.id });
  if (state.card?.id !== card.id) return;
  take(steps.wordsCame(words));
  say(Object.keys(words).length ? "The words are shown under each label." : "No model has learned from words yet.");
}

/** With nothing typed, the whole list is shown. @param {string} typed */
function search(typed) {
  get("labels", { typed, most: typed ? 8 : 300 }).then((found) => take(steps.matchesCame(typed, found)), complain);
}

function addNote() {
  byId("note-box").hidden = false;
  byId("note").focus();
}

/** @type {Record<string, () => unknown>} */
const SHORTCUTS = { s: skip, u: undo, n: addNote, w: () => showWords().catch(complain) };

/** On a Mac, Option types characters, so the shortcuts take Control too. @param {KeyboardEvent} event */
function shortcutFor({ key, code, ctrlKey }) {
  if (ctrlKey) return IS_MAC ? SHORTCUTS[code.replace("Key", "").toLowerCase()] : undefined;
  return IS_MAC ? undefined : SHORTCUTS[key];
}

/** The action for a key, if it has one here. @param {KeyboardEvent} event */
function actionFor(event) {
  const { key } = event;
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.isComposing || event.keyCode === 229 || event.metaKey) return null;
  const isTyped = event.getModifierState("AltGraph") && !IS_MAC; // Windows reports AltGr as Control and Alt
  if (event.altKey && !isTyped) return shortcutFor(event);
  if (!state.card || (event.ctrlKey && !isTyped)) return null;
  if (target.id === "note") {
    return key === "Escape" || (key === "Enter" && !event.shiftKey) ? () => byId("text").focus() : null;
  }
  if (key === "Escape") return closeSearch;
  if (target.id === "search" && (key === "ArrowDown" || key === "ArrowUp")) {
    return () => (state.matches.length ? take(steps.highlightMoved(key === "ArrowDown" ? 1 : -1)) : search(state.typed));
  }
  if (key === "Enter" && !target.closest("button, a, summary")) {
    return state.typed.trim() || state.matches.length ? pickTyped : confirmCard;
  }
  if (target.id === "search" && (state.typed || state.card.is_whole)) return null;
  const own = labelKeyOf(event);
  if (own === "0") return sendNone;
  if (state.card.is_whole && own) return () => toggleByKey(own);
  if (state.card.is_whole && key === ".") return () => take(steps.stopsTyped(`${state.stops}.`));
  if (key === " " && !target.closest("button, a, summary, input")) return () => byId("search").focus();
  if (!state.card.is_whole && /^[\p{L}\d]$/u.test(key)) byId("search").focus();
  return null;
}

/** A digit, a mark, or a letter that is a capital just if Shift is down, whatever Caps Lock says. @param {KeyboardEvent} event */
function labelKeyOf({ key, code, shiftKey, ctrlKey }) {
  if (/^\d$/.test(key)) return key;
  // A key that types another character, as on AZERTY's top row or in another script, counts by its place.
  const digit = !shiftKey && !ctrlKey && code.match(/^Digit(\d)$/)?.[1];
  if (digit) return digit;
  const letter = /^[a-z]$/i.test(key) ? key : /^\p{L}$/u.test(key) && code.match(/^Key([A-Z])$/)?.[1];
  if (letter) return shiftKey ? letter.toUpperCase() : letter.toLowerCase();
  return /^[,;\-=/'[\]\\]$/.test(key) ? key : "";
}

/** @param {string} last the key's last character */
function toggleByKey(last) {
  const key = state.stops + last;
  take(steps.stopsTyped(""));
  const place = state.choices.findIndex((one) => one.keys.includes(key));
  if (place < 0) say(`No label has the key ${key}. To search or to make a label, press Space first.`);
  else take(steps.toggled(place));
}

function closeSearch() {
  take(steps.stopsTyped(""));
  take(steps.searched(""));
  leaveSearch();
}

export function setUpLabelling() {
  const buttons = {
    confirm: confirmCard, none: sendNone, skip, undo, "undo-last": undo, "add-note": addNote, why: SHORTCUTS.w, "new-label": makeLabel,
  };
  for (const [id, action] of Object.entries(buttons)) byId(id).onclick = (event) => event.detail > 1 || action();
  for (const key of document.querySelectorAll("kbd.alt")) key.prepend(IS_MAC ? "⌃⌥" : "Alt ");
  byId("note").oninput = () => take(steps.noted(field("note").value));
  byId("search").oninput = () => {
    take(steps.searched(field("search").value));
    if (state.typed) search(state.typed);
  };
  byId("search").onclick = () => state.card?.is_whole || state.matches.length || search(state.typed);
  onClick("check-now", "Choosing the earlier documents…", checkNewLabels);
  for (const sign of ["keydown", "pointerdown"]) addEventListener(sign, () => (activeAt = Date.now()), true);
  addEventListener("keydown", (event) => {
    const action = byId("label").hidden ? null : actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  });
  // A failure here shows when the verdict is sent.
  const holdsCards = () => state.card || (!byId("label").hidden && !byId("questions").hidden);
  setInterval(() => holdsCards() && !isIdle() && post("renew", { at: at() }).catch(() => {}), 1000 * RENEW_SECONDS);
}

/** Show the next document or, with an id in the address, that one. @param {Visit} opened */
export async function openLabelling(opened) {
  await pending;
  if (opened.signal.aborted) return;
  visit = opened;
  take(() => steps.EMPTY);
  opened.signal.addEventListener("abort", () => take(() => steps.EMPTY));
  byId("no-card").hidden = byId("questions").hidden = true;
  for (const id of ["skip", "undo", "progress-row"]) byId(id).hidden = isCorrection();
  const id = opened.query.get("id");
  await (id === null ? show(await patiently(() => post("next", { at: at() })), opened) : reopen(id));
}

/** Send what an earlier page could not. One from under other labels is shown again instead. */
export async function deliverUnsent() {
  for (const { at: earlier, given } of unsent()) {
    try {
      const { saved } = await deliver(earlier, given, false);
      if (earlier.who === who() && given.labels) keepDraft(given.id, null);
      complain(saved?.conflict ?? "");
      say(`Your verdict on ${given.id} had not reached the server. It is saved now.`);
    } catch (error) {
      complain(error);
      if (!(error instanceof Outdated) || !given.labels) continue;
      const { card } = await post("document", { at: earlier, id: given.id });
      if (card) keepDraft(card.id, { ...card, ticked: given.labels, own: given.labels, note: given.note });
      history.replaceState(null, "", address("label", { id: given.id, back: "#label", ...(earlier.second && { second: "1" }) }));
    }
  }
}
