// Talking to the server, and keeping verdicts until it has them.

import { complain } from "./dom.js";

/** The server could not be reached, or cannot do it just now. Trying again may help. */
export class Passing extends Error {}

/** The card showed other labels than the project has now. */
export class Outdated extends Error {}

let projectName = null;

/** From now on, this tab speaks only to that project. */
export function belongTo(name) {
  projectName ||= name ?? "";
}

export async function request(path, query = {}, options = {}) {
  if (projectName || options.method) options.headers = { ...options.headers, "X-Project": projectName };
  let reply;
  try {
    reply = await fetch(`${path}?${new URLSearchParams(query)}`, options);
  } catch {
    throw new Passing("The server cannot be reached.");
  }
  if (reply.ok) return reply;
  const { detail } = await reply.json().catch(() => ({}));
  const message = typeof detail === "string" ? detail : `The server answered ${reply.status}.`;
  if (reply.status === 412) throw new Outdated(message);
  throw new (reply.status === 422 || reply.status === 413 ? Error : Passing)(message);
}

export const get = async (route, query) => (await request(`api/${route}`, query)).json();

export async function post(route, body) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(body) };
  return (await request(`api/${route}`, {}, options)).json();
}

export const pause = (seconds) => new Promise((resolve) => setTimeout(resolve, 1000 * seconds));

/** Try until the server answers, and meanwhile say what is at stake. */
export async function patiently(work, meanwhile) {
  for (;;) {
    try {
      const result = await work();
      complain("");
      return result;
    } catch (error) {
      if (!(error instanceof Passing || error instanceof TypeError)) throw error;
      complain(`${error.message} ${meanwhile}`);
      await pause(1);
    }
  }
}

/** A verdict stays in this browser until the server says that it is on the disk. */
export async function deliver(project, verdict) {
  const key = `unsent ${project.name} ${verdict.id}`;
  localStorage.setItem(key, JSON.stringify(verdict));
  try {
    const meanwhile = "Your verdict is not saved yet. This browser keeps it, and is trying again.";
    return await patiently(() => post("verdict", verdict), meanwhile);
  } finally {
    localStorage.removeItem(key);
  }
}

/** Send what an earlier page could not. Returns how many verdicts that was. */
export async function deliverUnsent(project) {
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(`unsent ${project.name} `));
  for (const key of keys) {
    await deliver(project, { ...JSON.parse(localStorage.getItem(key)), seat: null });
  }
  return keys.length;
}
