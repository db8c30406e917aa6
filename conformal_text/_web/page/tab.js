// What outlasts a reload: a tab's seat, who signs in it, and unconfirmed ticks.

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

/** Drop the drafts and unsent verdicts that this browser holds of documents that were erased. */
export async function forgetErased() {
  const kept = [sessionStorage, localStorage].flatMap((storage) => Object.keys(storage)
    .filter((key) => ["draft", "unsent"].some((kind) => key.startsWith(storageKey(kind, ""))))
    .map((key) => ({ storage, key, entry: JSON.parse(storage[key]) })));
  const idOf = (/** @type {Draft & {given?: Judgement}} */ entry) => entry.given?.id ?? entry.id ?? "";
  const gone = await post("unknown", { ids: kept.map(({ entry }) => idOf(entry)) });
  for (const { storage, key, entry } of kept) if (gone.includes(idOf(entry))) storage.removeItem(key);
  sessionStorage.removeItem("cameFrom");
}
