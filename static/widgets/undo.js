import { api } from "../lib/api.js";
import { attempt, find } from "../lib/dom.js";
import { html, render } from "../vendor/lit-html/lit-html.js";
import { stroke } from "./stroke.js";

/** @typedef {{ said: string, sketch?: Sketch, undo: Schemas["Request"], afterUndo?: () => unknown }} Step */

/** @type {Step[]} */
const steps = [];

/**
 * Changes something through the API, says so at the foot of the page, and offers to take it back.
 * @param {string} said what has been done
 * @param {[method: string, path: string, body?: unknown]} request
 * @param {{ sketch?: Sketch, afterUndo?: () => unknown }} [extras]
 * @returns {Promise<number>} the id of what was made or changed
 */
export async function edit(said, request, { sketch, afterUndo } = {}) {
  const { id, undo } = await api(...request);
  if (undo) steps.push({ said, sketch, undo, afterUndo });
  show(undo ? "" : said);
  return id;
}

const undo = attempt(async () => {
  const step = steps.pop();
  if (!step) return;
  try {
    await api(step.undo.method, step.undo.path, step.undo.body);
  } catch (error) {
    // It may work once the clash has been mended, unless what it concerns is gone for good.
    if (/** @type {Error} */ (error).cause !== 404) steps.push(step);
    throw error;
  }
  show(`Undone: ${step.said}`);
  await step.afterUndo?.();
});

/** @param {string} news what to say in place of the last step */
function show(news) {
  const [bar, step] = [find("#undo", HTMLElement), steps.at(-1)];
  render(
    html`${!news && step?.sketch ? stroke(step.sketch, "The motion") : ""}
      <span role="status" aria-label="Last change">${news || step?.said}</span>
      <button ?disabled=${!step} title=${step?.said ?? ""} @click=${undo}>Undo</button>
      <button aria-label="Hide this bar" @click=${() => bar.toggleAttribute("hidden", true)}>×</button>`,
    bar,
  );
  bar.hidden = false;
}

addEventListener("keydown", (event) => {
  const typing = event.target instanceof Element && event.target.matches(":read-write");
  if (event.key === "z" && (event.ctrlKey || event.metaKey) && !typing && !event.repeat) undo();
});
