// Building the page. Strings only ever become text nodes, so no document can bring in markup.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const field = (id) => /** @type {HTMLInputElement} */ (byId(id));

/** @param {string} id */
export const form = (id) => /** @type {HTMLFormElement} */ (byId(id));

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean | (() => void)>} properties
 * @param {(Node | string)[]} children
 */
export function element(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** @param {string} text */
export const hint = (text) => element("p", { className: "hint", dir: "auto" }, text);

/** @param {Node | string} heading @param {(Node | string)[]} cells */
export const tableRow = (heading, ...cells) =>
  element("tr", {}, element("th", { scope: "row" }, heading), ...cells.map((cell) => element("td", {}, cell)));

/** @param {string} id @param {HTMLElement[]} lines @param {string} ifNone */
export function showList(id, lines, ifNone) {
  byId(id).replaceChildren(...(lines.length ? lines : [element("li", {}, ifNone)]));
}

/** The first option stays. @param {string} id @param {string[]} names @param {string} chosen */
export function offer(id, names, chosen, values = names) {
  const options = names.map((name, i) => element("option", { value: values[i] }, name));
  byId(id).replaceChildren(byId(id).children[0], ...options);
  field(id).value = values.includes(chosen) ? chosen : "";
}

/** @param {string} view @param {Record<string, string>} query */
export const address = (view, query) => `#${view}?${new URLSearchParams(query)}`;

/** A link to a document's card, from which a correction comes back here. @param {{id: string, text: string}} one */
export function documentLink({ id, text }, more = {}) {
  const href = address("label", { id, back: location.hash, ...more });
  const link = element("a", { href, dir: "auto" }, text || id);
  link.dataset.id = id;
  return link;
}

/** @param {number} value */
export const number = (value) => value.toLocaleString("en");

/** @param {number} share */
export const percent = (share) => `${Number((100 * share).toFixed(1))}%`;

/** @param {string[]} names */
export const listOf = (names) => names.join("; ") || "no labels";

/** Names that differ only in case or spacing are one label. @param {string[]} names */
export const isSameName = (...names) => new Set(names.map((name) => name.toLowerCase().replace(/\s/g, ""))).size === 1;

/** @param {number} n @param {string} noun */
export const counted = (n, noun) => `${number(n)} ${noun}${n === 1 ? "" : "s"}`;

/** @param {string} text */
export const linesOf = (text) => text.split("\n").map((line) => line.trim()).filter(Boolean);

/** @param {string} message */
export function say(message) {
  byId("news").textContent = message;
}

/** @param {unknown} trouble */
export function complain(trouble) {
  const message = trouble instanceof Error ? trouble.message : String(trouble);
  if (byId("trouble").textContent !== message) byId("trouble").textContent = message;
}

/** Show the present screen anew. */
export const refresh = () => dispatchEvent(new Event("hashchange"));

/** @typedef {() => Promise<string | void>} Work which may give some news */

/** Run `work` with `button` disabled, and show any failure. @param {HTMLElement} button @param {string} waiting @param {Work} work */
export async function attempt(button, waiting, work) {
  button.toggleAttribute("disabled", true);
  complain("");
  say(waiting);
  try {
    say((await work()) ?? "");
  } catch (error) {
    say("");
    complain(error);
  } finally {
    button.toggleAttribute("disabled", false);
  }
}

/** @param {string} id @param {string} waiting @param {Work} work */
export function onClick(id, waiting, work) {
  byId(id).onclick = () => attempt(byId(id), waiting, work);
}

/** @param {string} id @param {string} waiting @param {Work} work */
export function onSubmit(id, waiting, work) {
  byId(id).onsubmit = (event) => {
    event.preventDefault();
    attempt(event.submitter ?? byId(id), waiting, work);
  };
}

/** @param {string} text @param {Work} work */
export function button(text, work) {
  const made = element("button", { type: "button" }, text);
  made.onclick = () => attempt(made, "One moment…", work);
  return made;
}
