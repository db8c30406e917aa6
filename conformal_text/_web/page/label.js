// One document at a time: what each key and button does to the state, and what is sent.

import { draw, drawProgress } from "./card.js";
import { address, byId, complain, field, listOf, say } from "./dom.js";
import { Outdated, act, deliver, get, patiently, pause, post, unsent } from "./server.js";
import * as steps from "./state.js";
import { draftOf, keepDraft, seat, who } from "./tab.js";

const RENEW_SECONDS = 30;
const IS_MAC = /Mac|iP/.test(navigator.platform);

let state = steps.EMPTY;
/** @type {Visit} */
let visit;
let pending = Promise.resolve(); // actions take turns, so none works on a card that is about to go

const at = () => seat(visit.query.has("second"));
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
  const { card } = turn;
  const draft = card && draftOf(card.id);
  const fits = draft && draft.kind === card.kind && draft.replaces === card.replaces;
  const today = (/** @type {number[]} */ numbers) => patiently(() => post("labels-today", { numbers }));
  const restore = fits ? steps.draftRestored(await today(draft.ticked), await today(draft.own), draft.note) : null;
  if (since.signal.aborted) return;
  take(steps.turnCame(turn, performance.now()));
  if (restore) take(restore);
  drawProgress(turn, at().second);
  if (!card) waitForCard(turn.finished ? 2 : 0.5).catch(complain);
}

/** @param {number} seconds */
async function waitForCard(seconds) {
  const [since, { shownAt }] = [visit, state];
  await pause(seconds);
  inTurn(async () => {
    if (state.shownAt === shownAt && !since.signal.aborted) await show(await patiently(() => post("next", { at: at() })), since);
  });
}

/** @param {string} id */
const reopen = async (id, since = visit) => show(await patiently(() => post("document", { at: at(), id })), since);

/** @param {Card} card @param {Label[] | null} ticked null skips it */
async function send(card, ticked) {
  const since = visit;
  const labels = ticked && [...card.keeps, ...ticked];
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
  take(steps.noted(state.note));
  inTurn(async () => {
    const label = matches[highlighted] ?? (await patiently(() => get("labels", { typed })))[0];
    if (label) return take(steps.picked(label));
    take(steps.searched(typed));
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

const skip = settling((card) => (isCorrection() ? undefined : send(card, null)));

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
    say(`${label.name} is in the codebook now. Earlier documents that may have it will come up.`);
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
  const { key, code } = event;
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.isComposing || event.keyCode === 229 || event.metaKey) return null;
  if (event.altKey) return shortcutFor(event);
  if (!state.card || event.ctrlKey) return null;
  if (target.id === "note") {
    return key === "Escape" || (key === "Enter" && !event.shiftKey) ? () => byId("text").focus() : null;
  }
  if (key === "Escape") return () => take(steps.searched(""));
  if (target.id === "search" && (key === "ArrowDown" || key === "ArrowUp")) {
    return () => (state.matches.length ? take(steps.highlightMoved(key === "ArrowDown" ? 1 : -1)) : search(state.typed));
  }
  if (key === "Enter" && !target.closest("button, a, summary")) {
    return state.typed.trim() || state.matches.length ? pickTyped : confirmCard;
  }
  // The top row counts by its place, since on AZERTY it types other characters.
  const digit = /^\d$/.test(key) ? key : !event.shiftKey && code.match(/^Digit(\d)$/)?.[1];
  if (digit && !state.typed) return digit === "0" ? sendNone : () => take(steps.toggled(Number(digit) - 1));
  if (/^\p{L}$/u.test(key)) byId("search").focus();
  return null;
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
  byId("search").onclick = () => state.matches.length || search(state.typed);
  addEventListener("keydown", (event) => {
    const action = byId("label").hidden ? null : actionFor(event);
    if (!action) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) action();
  });
  // A failure here shows when the verdict is sent.
  setInterval(() => state.card && post("renew", { at: at() }).catch(() => {}), 1000 * RENEW_SECONDS);
}

/** Show the next document or, with an id in the address, that one. @param {Visit} opened */
export async function openLabelling(opened) {
  await pending;
  if (opened.signal.aborted) return;
  visit = opened;
  take(() => steps.EMPTY);
  opened.signal.addEventListener("abort", () => take(() => steps.EMPTY));
  byId("no-card").hidden = true;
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
