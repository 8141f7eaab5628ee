// Each gesture, with a bar that shows how near it is to firing.

import { painter } from "../../lib/canvas.js";
import { html } from "../../lib/lit.js";
import { chooser } from "../../shell/chooser.js";
import { picture } from "../../widgets/picture.js";
import { colourOf, MOST_TRACES } from "../../widgets/trace.js";

const FALL_MS = 500; // from full to empty; a spotter says nothing of a gesture between two of its steps
const FIRED_MS = 900;
const SHORT_OF_FIRING = 0.92;

/** @type {Map<string, number>} When each bar will have fallen to nothing. */
const emptyAt = new Map();

/**
 * The number of its trace, whose colour its bar has too.
 * @param {string} gesture
 */
export function traceOf(gesture) {
  const { gestures } = chooser.current;
  return gestures.length > MOST_TRACES ? 0 : gestures.findIndex(({ name }) => name === gesture);
}

/** @param {Result} result */
export function hear({ lanes: [{ nearness, detections }] }) {
  const now = performance.now();
  for (const [gesture, share] of nearness) {
    emptyAt.set(gesture, Math.max(emptyAt.get(gesture) ?? 0, now + SHORT_OF_FIRING * share * FALL_MS));
  }
  for (const { gesture } of detections) emptyAt.set(gesture, now + FALL_MS + FIRED_MS);
  if (emptyAt.size) repaint();
}

const repaint = painter(() => {
  const bars = document.querySelectorAll(".nearness progress");
  chooser.current.gestures.forEach(({ name }, n) => {
    const [bar, until] = [/** @type {HTMLProgressElement | undefined} */ (bars[n]), emptyAt.get(name) ?? 0];
    const share = Math.max(0, Math.min(Math.round((40 * (until - performance.now())) / FALL_MS) / 40, 1));
    if (!bar || bar.value === share) return;
    bar.value = share;
    bar.parentElement?.classList.toggle("fired", share === 1);
  });
  for (const [name, until] of emptyAt) if (until < performance.now() - FALL_MS) emptyAt.delete(name);
  if (emptyAt.size) repaint();
});

export function view() {
  const { gestures } = chooser.current;
  if (!gestures.length)
    return html`<p class="quiet" ?hidden=${!chooser.loaded}>No gestures yet. Teach the first one.</p>`;
  const item = (/** @type {Gesture} */ { name, stroke }) => html`<li .style=${`--colour: ${colourOf(traceOf(name))}`}>
    ${stroke ? picture(stroke, `How to make ${name}`) : html`<span></span>`}
    <span class="name">${name}</span>
    <progress value="0" aria-label="How near ${name} is to firing"></progress>
  </li>`;
  return html`<ul class="plain nearness ${gestures.length > 8 ? "many" : ""}" tabindex="0" aria-label="Gestures">${gestures.map(item)}</ul>`;
}
