// What outlasts a reload: a tab's seat, who signs in it, unconfirmed ticks, and the report's choices.

import { post, storageKey } from "./server.js";

sessionStorage.seat ??= crypto.getRandomValues(new Uint32Array(4)).join("-");
sessionStorage.who ??= localStorage.who ?? ""; // a new tab starts with the last name given

/** @returns {string} */
export const who = () => sessionStorage.who;

/** @param {string} name */
export function signAs(name) {
  sessionStorage.who = localStorage.who = name;
}

/** @returns {Seat} */
export const seat = (second = false) => ({ seat: sessionStorage.seat, who: who(), second });

/** @param {string} id @returns {Draft | null} */
export const draftOf = (id) => JSON.parse(sessionStorage.getItem(storageKey("draft", who(), id)) ?? "null");

/** @param {string} id @param {Draft | null} draft */
export function keepDraft(id, draft) {
  const key = storageKey("draft", who(), id);
  if (draft) sessionStorage.setItem(key, JSON.stringify({ ...draft, id }));
  else sessionStorage.removeItem(key);
}

/** Whether the user ticked a quotation; undefined if they left it alone. @param {string} id @returns {boolean | undefined} */
export const pickOf = (id) => JSON.parse(localStorage.getItem(storageKey("pick", id)) ?? "{}").chosen;

export const hasPicks = () => Object.keys(localStorage).some((key) => key.startsWith(storageKey("pick", "")));

/** @param {string} id @param {boolean} chosen */
export const keepPick = (id, chosen) => localStorage.setItem(storageKey("pick", id), JSON.stringify({ id, chosen }));

/** What was last typed or chosen in one of the report's fields. @param {string} name */
export const reportChoice = (name) => localStorage.getItem(storageKey("report", name)) ?? "";

/** @param {string} name @param {string} value */
export const keepReportChoice = (name, value) => localStorage.setItem(storageKey("report", name), value);

/** Drop the drafts, unsent verdicts and ids that this browser holds of documents that were erased. */
export async function forgetErased() {
  const kept = [sessionStorage, localStorage].flatMap((storage) => Object.keys(storage)
    .filter((key) => ["draft", "unsent", "pick"].some((kind) => key.startsWith(storageKey(kind, ""))))
    .map((key) => ({ storage, key, entry: JSON.parse(storage[key]) })));
  const idOf = (/** @type {Draft & {given?: Judgement}} */ entry) => entry.given?.id ?? entry.id ?? "";
  const gone = await post("unknown", { ids: kept.map(({ entry }) => idOf(entry)) });
  for (const { storage, key, entry } of kept) if (gone.includes(idOf(entry))) storage.removeItem(key);
  sessionStorage.removeItem("cameFrom");
}
