// How the work stands, and what to do next. It follows the work of others.

import { button, byId, complain, element, field, number, onClick, onSubmit, percent, tableRow } from "./dom.js";
import { firstColumn, offerColumns, showShares } from "./results.js";
import { act, get, patiently, pause, post } from "./server.js";

const POLL_SECONDS = 2;
/** @type {Record<string, string>} */
const TONES = { certified: "good", estimated: "good", kept: "good", broken: "bad" };

/** @param {number} seconds */
function duration(seconds) {
  const minutes = Math.max(Math.round(seconds / 60), 1);
  return minutes < 90 ? `${minutes} min` : `${Number((minutes / 60).toFixed(1))} hours`;
}

/** @param {number} margin */
const points = (margin) => percent(margin).replace("%", margin === 0.01 ? " point" : " points");

/** @param {Status} status @param {Project} project */
function showStatus(status, project) {
  const { work_left: left, pace, n_doubtful: doubtful } = status;
  const figures = [
    ["People must still read, about", left === null ? "not known yet" : number(left)],
    ...(left && pace ? [["At their pace, that takes", duration(left * pace)]] : []),
    ...(status.margin === null ? [] : [["Margin from coding, in points", `±${Math.ceil(1000 * status.margin - 1e-6) / 10}`]]),
    ["Labelled by people, with repeats", number(status.n_reviewed)],
    ["Labelled by the model", number(status.n_filed)],
    ["Readings so far", number(status.n_readings)],
    ["Documents in all", number(status.n_documents)],
  ];
  byId("figures").replaceChildren(
    ...figures.map(([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value))),
  );
  Object.assign(byId("promise"), { textContent: status.promise, className: `badge ${TONES[status.promise] ?? ""}` });
  const notes = [status.terms, ...status.notes, status.trouble, `Next: ${status.advice}`];
  byId("notes").replaceChildren(...notes.filter(Boolean).map((note) => element("p", {}, note)));
  byId("go-on").hidden = status.done;
  byId("see-doubtful").hidden = byId("read-doubtful").hidden = !doubtful;
  byId("read-doubtful").className = status.done ? "main" : "";
  byId("read-doubtful").textContent = `Send those ${number(doubtful)} to people`;
  byId("see-disputes").hidden = !status.n_disagreements;
  const isForShares = status.goal !== null;
  byId("certificate").hidden = status.promise !== "certified";
  byId("audit-more").hidden = status.promise !== "certified" || isForShares;
  byId("finish").hidden = !project.pile || status.done || isForShares;
  byId("sample-in-groups").hidden = !isForShares || !status.margin;
  byId("stop").hidden = status.done || !isForShares;
  byId("goal").textContent = `The goal is ${isForShares ? "the share of each topic" : "a label on every row"}.`;
  if (status.goal !== null && !byId("margin-goal").contains(document.activeElement)) field("margin").value = String(parseFloat(percent(status.goal)));
  if (!byId("limits").contains(document.activeElement)) {
    field("max-error").value = percent(status.max_error).replace("%", "");
    field("min-recall").value = percent(status.min_recall).replace("%", "");
  }
}

/** @param {number} margin */
async function setMargin(margin, more = "") {
  await act("set-limits", { margin });
  return `The goal is now the shares, within ${points(margin)}.${more}`;
}

/** @param {Limits} limits */
export async function setLimits({ max_error, min_recall }) {
  await act("set-limits", { max_error, min_recall });
  return `The limits are now ${percent(max_error)} wrong and ${percent(min_recall)} found.`;
}

async function showForecast() {
  const rows = await get("forecast", { by: byId("margin-goal").hidden ? "" : firstColumn() });
  const most = Math.max(1, ...rows.map((row) => row.readings));
  byId("forecast").hidden = false;
  byId("forecast-rows").replaceChildren(...rows.map((row) => {
    const { margin, by, overall_margin: overall } = row;
    const goal = margin
      ? `Shares within ${points(margin)}${by ? `, in each group of ${by} that has 30 answers` : ""}`
      : `Every row: ${percent(row.max_error)} wrong, ${percent(row.min_recall)} found`;
    const bar = element("meter", { max: most, value: row.readings, ariaLabel: `Readings for ${goal}` });
    const choose = () => (overall ? setMargin(overall, by ? ` That should give about ${points(margin ?? 0)} in each group.` : "") : setLimits(row));
    return tableRow(goal, bar, number(row.readings), by && !overall ? "" : button("Choose", choose));
  }));
  byId("forecast").scrollIntoView({ block: "nearest" });
}

/** A run is offered only while its answers can change the result. @param {Asking} asking */
function showAsking({ is_running: isRunning, news, can_help: canHelp }) {
  byId("asking").hidden = !canHelp && !isRunning && !news;
  byId("ask").hidden = isRunning || !canHelp;
  byId("stop-asking").hidden = !isRunning;
  byId("ask-news").textContent = news;
}

/** @param {Visit} visit */
export async function openOverview({ project, signal }) {
  offerColumns(project);
  byId("show-forecast").hidden = byId("margin-goal").hidden = !project.pile;
  byId("asking").hidden = true;
  byId("ask-name").textContent = project.language_model;
  for (let shown = ""; !signal.aborted; await pause(POLL_SECONDS)) {
    if (shown && document.hidden) continue;
    if (project.language_model) showAsking(await patiently(() => get("asking")));
    const version = await patiently(() => get("version"));
    if (version === shown || signal.aborted) continue;
    const began = performance.now();
    showStatus(await patiently(() => get("status")), project);
    if (!project.pile) byId("plot").setAttribute("src", `api/plot.png?at=${Date.now()}`);
    await showShares().catch(complain);
    shown = version;
    await pause((performance.now() - began) / 1000); // a large project leaves the server time for others
  }
}

export function setUpOverview() {
  byId("plot").onload = () => (byId("plot").hidden = false);
  for (const id of ["show-forecast", "forecast-for-groups"]) onClick(id, "Working out the forecast…", showForecast);
  onClick("ask", "Working out the cost…", async () => {
    const news = await post("ask", { again: field("ask-again").checked });
    showAsking(await get("asking"));
    return news || "The run has begun. You can go on labelling, or close this tab.";
  });
  onClick("stop-asking", "", async () => {
    await post("stop-asking");
    return "The run ends once the calls on their way are back.";
  });
  onClick("read-doubtful", "One moment…", async () => {
    await act("read-doubtful");
    location.hash = "#label";
  });
  const share = (/** @type {string} */ id) => Number((field(id).valueAsNumber / 100).toFixed(8));
  onSubmit("limits", "One moment…", () => setLimits({ max_error: share("max-error"), min_recall: share("min-recall") }));
  onSubmit("margin-goal", "One moment…", () => setMargin(share("margin")));
  onClick("stop", "Labelling the unread rows…", async () => void (await act("finish")));
  onSubmit("model", "Setting the model…", async () => {
    await post("set-model", { reads_descriptions: field("model-kind").value === "default" });
    return "The model is set. Every verdict is kept.";
  });
  for (const step of /** @type {const} */ (["finish", "audit-more"])) {
    onSubmit(step, "Drawing the audit…", async () => {
      await act(step, { n: field(`${step}-n`).valueAsNumber });
      location.hash = "#label";
    });
  }
}
