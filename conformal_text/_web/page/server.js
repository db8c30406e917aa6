// Talking to the server, and keeping verdicts until it has them.

import { complain, element } from "./dom.js";

/** The server could not be reached, or cannot do it just now. Trying again may help. */
export class Passing extends Error {}

/** The card showed other labels than the project has now. */
export class Outdated extends Error {}

let projectName = "";

/** From now on, this tab speaks only to that project. @param {string | null} name */
export function belongTo(name) {
  projectName ||= name ?? "";
}

/** A key in the browser's storage, for this project alone. @param {string[]} parts */
export const storageKey = (...parts) => [projectName, ...parts].join(" ");

/**
 * If the server answers that an action has a cost, the user is asked, and it is sent again.
 * @param {string} path @param {Record<string, string> | URLSearchParams} query @param {RequestInit} options
 * @returns {Promise<Response>}
 */
export async function request(path, query = {}, options = {}) {
  query = new URLSearchParams(query);
  if (projectName || options.method) options.headers = { ...options.headers, "X-Project": projectName };
  let reply;
  try {
    reply = await fetch(`${path}?${query}`, options);
  } catch {
    throw new Passing("The server cannot be reached.");
  }
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `The server answered ${reply.status}.`;
  if (reply.status === 428) {
    if (!confirm(`${message} Go on?`)) throw new Error("Nothing was done.");
    query.set("agreed", "true");
    return request(path, query, options);
  }
  if (reply.status === 412) throw new Outdated(message);
  throw new (reply.status === 422 || reply.status === 413 ? Error : Passing)(message);
}

/** @template {keyof Replies} Route @param {Route} route @returns {Promise<Replies[Route]>} */
export const get = async (route, query = {}) => (await request(`api/${route}`, query)).json();

/** @param {object} body */
const asJson = (body) => ({ method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });

/** @template {keyof Replies} Route @param {Route} route @returns {Promise<Replies[Route]>} */
export const post = async (route, body = {}) => (await request(`api/${route}`, {}, asJson(body))).json();

/** Call a method of the project. @param {Action} action @returns {Promise<number | null>} */
export const act = (action, body = {}) => post(/** @type {"do"} */ (`do/${action}`), body);

/**
 * Offer a file of the server's as a download. Any `choices` are posted, since they can be long.
 * @param {string} name @param {Record<string, string>} query @param {object | null} choices
 */
export async function download(name, query = {}, saveAs = name, choices = null) {
  const reply = choices ? request(`files/${name.replace(".", "/")}`, query, asJson(choices)) : request(`files/${name}`, query);
  const href = URL.createObjectURL(await (await reply).blob());
  element("a", { href, download: saveAs }).click();
  return `Downloaded ${saveAs}.`;
}

/** @param {number} seconds */
export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** Try until the server answers, and meanwhile say what is at stake. @template T @param {() => Promise<T>} work */
export async function patiently(work, meanwhile = "Trying again.") {
  for (let failed = false; ; failed = true) {
    try {
      const result = await work();
      if (failed) complain("");
      return result;
    } catch (error) {
      if (!(error instanceof Passing || error instanceof TypeError)) throw error;
      complain(`${error.message} ${meanwhile}`);
      await pause(1);
    }
  }
}

/** A verdict stays in this browser until the server has answered. @param {Seat} at @param {Judgement} given @param {boolean} wants_next */
export async function deliver(at, given, wants_next) {
  const key = storageKey("unsent", at.who, given.id);
  localStorage.setItem(key, JSON.stringify({ at, given }));
  try {
    const meanwhile = "Your verdict is not saved yet. This browser keeps it, and is trying again.";
    return await patiently(() => post("verdict", { at, given, wants_next }), meanwhile);
  } finally {
    localStorage.removeItem(key);
  }
}

/** The verdicts that an earlier page could not send. @returns {{at: Seat, given: Judgement}[]} */
export function unsent() {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(storageKey("unsent", "")));
  return keys.map((key) => JSON.parse(localStorage[key]));
}
