// Edits that can be taken back, and the bar at the foot of the page that says what was done.

import { ApiError, api } from "../lib/api.js";
import { onClick } from "../lib/controls.js";
import { showingErrors } from "../lib/errors.js";
import { html, nothing } from "../lib/lit.js";
import { redraw, refresh } from "../lib/state.js";

const SHOWN_MS = 15_000;

/**
 * An edit that can be taken back.
 * @typedef {object} Step
 * @property {string} description what has been done
 * @property {Schemas["Request"]} undo the request that takes it back
 * @property {() => unknown} [afterUndo]
 * @property {string} key that of the vocabulary in which it is offered
 */

/** @type {Step[]} */
const steps = [];
let shownKey = "";
let notice = "";
let timer = 0;

/**
 * Notes which vocabulary is shown. Only what was done to that one can be taken back.
 * @param {string} key
 */
export function undoWithin(key) {
  shownKey = key;
}

const lastStep = () => steps.findLast(({ key }) => key === shownKey);

/**
 * Changes something through the API, says so at the foot of the page, and offers to take it back.
 * @param {string} description what has been done
 * @param {Call} call
 * @param {() => unknown} [afterUndo]
 * @param {(answer: any) => unknown} [afterEdit] which may show another vocabulary
 * @returns {Promise<any>} the answer, with the id of what was made or changed, once the page shows it
 */
export async function edit(description, call, afterUndo, afterEdit) {
  const answer = await api(...call);
  const step = { description, undo: answer.undo, afterUndo, key: shownKey };
  if (answer.undo) steps.push(step);
  await refresh();
  await afterEdit?.(answer);
  if (afterUndo) step.key = shownKey; // making or deleting a vocabulary leads to another
  showNotice(description);
  return answer;
}

/**
 * Shows a notice in the bar for a while, and for longer if the user is at the bar. An empty one hides the bar.
 * @param {string} text
 */
export function showNotice(text) {
  notice = text;
  clearTimeout(timer);
  if (text) {
    timer = setTimeout(() => {
      const isInUse = document.querySelector("#undo:is(:hover, :focus-within)");
      showNotice(isInUse ? text : "");
    }, SHOWN_MS);
  }
  redraw();
}

const undo = showingErrors(async () => {
  const step = lastStep();
  if (!step) return;
  steps.splice(steps.indexOf(step), 1);
  try {
    await api(step.undo.method, step.undo.path, step.undo.body);
  } catch (error) {
    // It may work once the clash has been mended, unless what it concerns is gone for good.
    if (!(error instanceof ApiError && error.status === 404)) steps.push(step);
    throw error;
  }
  await refresh();
  await step.afterUndo?.();
  showNotice(`Undone: ${step.description}`);
});

export function undoBar() {
  if (!notice) return nothing;
  return html`<div id="undo" class="bar">
    <span role="status" aria-label="Last change">${notice}</span>
    <button ?hidden=${!lastStep()} title=${lastStep()?.description ?? ""} @click=${onClick(undo)}>Undo</button>
    <button aria-label="Hide this bar" @click=${() => showNotice("")}>×</button>
  </div>`;
}

addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches(":read-write");
  const isUndoKey = event.key.toLowerCase() === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey;
  if (isUndoKey && !typing && !event.repeat) undo();
});
