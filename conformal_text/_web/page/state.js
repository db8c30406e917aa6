// The whole state of labelling, and the named steps that change it. Nothing here touches the
// page or the server.

/**
 * @typedef {object} State
 * @property {Card | null} card
 * @property {Choice[]} choices the labels on it, as they are ticked now
 * @property {string} note
 * @property {boolean} isTouched the person has changed something on it
 * @property {number} shownAt in milliseconds
 * @property {string} stops the full stops that begin a label's key
 * @property {string} typed in the search box
 * @property {Label[]} matches
 * @property {number} highlighted among the matches; -1 is none
 * @property {Judgement | null} sending
 * @property {Recent[]} recent what Undo goes back through, newest first
 */

/** @typedef {(state: State) => State} Step */

const GLANCE = 500; // milliseconds; a second press within them is a double click, and no verdict
const NO_SEARCH = { typed: "", matches: [], highlighted: 0 };

/** @type {State} */
export const EMPTY = {
  card: null, choices: [], note: "", isTouched: false, shownAt: 0, stops: "", ...NO_SEARCH, sending: null, recent: [],
};

/** @param {Turn} turn @param {number} now @returns {Step} */
export const turnCame = ({ card, recent }, now) => () =>
  ({ ...EMPTY, card, choices: card?.choices ?? [], note: card?.note ?? "", shownAt: now, recent });

/** `ticked` and `own` are the draft's labels, as today's codebook has them. @param {Label[]} ticked @param {Label[]} own @param {string} note @returns {Step} */
export const draftRestored = (ticked, own, note) => (state) => {
  const isAmong = (/** @type {Label[]} */ labels, /** @type {Label} */ one) => labels.some((x) => x.number === one.number);
  const more = ticked.filter((one) => !isAmong(state.choices, one));
  const choices = [...state.choices, ...more].map((one) =>
    ({ ...one, ticked: isAmong(ticked, one), guessed: !isAmong(own, one) }));
  return { ...state, choices, note };
};

/** @param {number} place @returns {Step} */
export const toggled = (place) => (state) => {
  if (!state.choices[place]) return state;
  const choices = state.choices.map((one, i) => (i === place ? { ...one, ticked: !one.ticked, guessed: false } : one));
  return { ...state, choices, isTouched: true };
};

/** A label that was found by its own key is turned over, as that key would; any other is ticked. @param {Label} label @returns {Step} */
export const picked = (label, typed = "") => (state) => {
  const place = state.choices.findIndex((one) => one.number === label.number);
  if (place < 0) return { ...state, choices: [...state.choices, { ...label, ticked: true, guessed: false }], isTouched: true };
  const ticked = !(/^\d+$/.test(typed) && label.keys.includes(typed) && state.choices[place].ticked);
  const choices = state.choices.map((one, i) => (i === place ? { ...one, ticked, guessed: false } : one));
  return { ...state, choices, isTouched: true };
};

/** @param {string} stops @returns {Step} */
export const stopsTyped = (stops) => (state) => ({ ...state, stops });

/** @param {string} note @returns {Step} */
export const noted = (note) => (state) => ({ ...state, note, isTouched: true });

/** @param {string} typed @returns {Step} */
export const searched = (typed) => (state) => ({ ...state, ...NO_SEARCH, typed });

/** @param {string} typed @param {Label[]} matches @returns {Step} */
export const matchesCame = (typed, matches) => (state) =>
  (typed === state.typed ? { ...state, matches, highlighted: typed.trim() ? 0 : -1 } : state);

/** @param {number} by @returns {Step} */
export const highlightMoved = (by) => (state) => {
  const from = state.highlighted < 0 && by < 0 ? 0 : state.highlighted;
  return { ...state, highlighted: (from + by + state.matches.length) % state.matches.length };
};

/** @param {Record<string, string[]>} words @returns {Step} */
export const wordsCame = (words) => (state) => {
  const byName = new Map(Object.entries(words));
  return { ...state, choices: state.choices.map((one) => ({ ...one, words: byName.get(one.name) })) };
};

/** @param {Judgement} sending @returns {Step} */
export const sendingBegan = (sending) => (state) => ({ ...state, sending, isTouched: false });

/** @type {Step} */
export const sendingFailed = (state) => ({ ...state, sending: null });

/** The card was changed while its verdict was on the way, so it stays. @param {Turn} turn @returns {Step} */
export const savedButChanged = ({ saved, recent }) => (state) => {
  const replaces = saved && !saved.conflict ? saved.replaces : state.card?.replaces ?? 0;
  return { ...state, card: state.card && { ...state.card, replaces }, sending: null, recent };
};

// What follows from a state.

/** @param {State} state */
export const tickedIn = (state) => state.choices.filter((one) => one.ticked);

/** Those that the person chose, and not the model. @param {State} state */
export const ownTicksIn = (state) => tickedIn(state).filter((one) => !one.guessed);

/** @param {State} state @param {number} now */
export const maySettle = (state, now) =>
  state.card !== null && !state.sending && (state.isTouched || now - state.shownAt >= GLANCE);

/** @param {State} state @param {Card} card @returns {Draft} */
export const draftIn = (state, { kind, replaces }) => ({
  ticked: tickedIn(state).map((one) => one.number),
  own: ownTicksIn(state).map((one) => one.number),
  note: state.note,
  kind,
  replaces,
});
