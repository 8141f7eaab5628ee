import { api, Refusal } from "../lib/api.js";
import { clicks } from "../lib/controls.js";
import { html, nothing } from "../lib/lit.js";
import { attempt } from "../lib/problem.js";
import { redraw, refresh } from "../lib/state.js";

const SHOWN_MS = 15_000;

/** @type {{ said: string, undo: Schemas["Request"], afterUndo?: () => unknown, key: string }[]} */
const steps = [];
let shownKey = "";
let [news, timer] = ["", 0];

/**
 * Only what was done to the vocabulary that is shown can be taken back.
 * @param {string} key
 */
export function undoWithin(key) {
  shownKey = key;
}

const lastStep = () => steps.findLast(({ key }) => key === shownKey);

/**
 * Changes something through the API, says so at the foot of the page, and offers to take it back.
 * @param {string} said what has been done
 * @param {Call} call
 * @param {() => unknown} [afterUndo]
 * @param {(answer: any) => unknown} [afterEdit] which may show another vocabulary
 * @returns {Promise<any>} the answer, with the id of what was made or changed, once the page shows it
 */
export async function edit(said, call, afterUndo, afterEdit) {
  const answer = await api(...call);
  const step = { said, undo: answer.undo, afterUndo, key: shownKey };
  if (answer.undo) steps.push(step);
  await refresh();
  await afterEdit?.(answer);
  if (afterUndo) step.key = shownKey; // making or deleting a vocabulary leads to another
  say(said);
  return answer;
}

/** @param {string} text */
export function say(text) {
  news = text;
  clearTimeout(timer);
  if (text)
    timer = setTimeout(() => say(document.querySelector("#undo:is(:hover, :focus-within)") ? text : ""), SHOWN_MS);
  redraw();
}

const undo = attempt(async () => {
  const step = lastStep();
  if (!step) return;
  steps.splice(steps.indexOf(step), 1);
  try {
    await api(step.undo.method, step.undo.path, step.undo.body);
  } catch (error) {
    // It may work once the clash has been mended, unless what it concerns is gone for good.
    if (!(error instanceof Refusal && error.status === 404)) steps.push(step);
    throw error;
  }
  await refresh();
  await step.afterUndo?.();
  say(`Undone: ${step.said}`);
});

export function undoBar() {
  if (!news) return nothing;
  return html`<div id="undo" class="bar">
    <span role="status" aria-label="Last change">${news}</span>
    <button ?hidden=${!lastStep()} title=${lastStep()?.said ?? ""} @click=${clicks(undo)}>Undo</button>
    <button aria-label="Hide this bar" @click=${() => say("")}>×</button>
  </div>`;
}

addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches(":read-write");
  if (
    event.key.toLowerCase() === "z" &&
    (event.ctrlKey || event.metaKey) &&
    !event.shiftKey &&
    !typing &&
    !event.repeat
  )
    undo();
});
