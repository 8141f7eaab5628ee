// The log of the gestures that have been spotted, on any page.

import { html, nothing, repeat } from "../lib/lit.js";
import { redraw } from "../lib/state.js";
import { link } from "../stream/link.js";
import { teacher } from "./teacher.js";

const MOST_ENTRIES = 200;

/** @type {{ gesture: string, side: Detection["side"], title: string }[]} */
let entries = [];

link.results.listen(({ lanes: [{ detections }] }) => {
  if (teacher.busy) return;
  for (const { gesture, score, side } of detections) {
    const title = `${new Date().toLocaleTimeString()}, score ${score.toFixed(2)}`;
    entries = [...entries.slice(1 - MOST_ENTRIES), { gesture, side, title }];
    redraw();
  }
});

export const latestDetection = () => entries.at(-1);

/** Returns the log, with the newest entry last. Its box is laid out in reverse, which keeps the end in view. */
export function log() {
  const entry = (/** @type {entries[0]} */ { gesture, side, title }) =>
    html`<span data-gesture=${gesture} data-side=${side ?? nothing} title=${title}>${gesture}</span>`;
  return html`<div id="log" class=${entries.length ? "" : "empty"} role="log" aria-label="Detections" tabindex="0">
    <div>${repeat(entries, (one) => one, entry)}</div>
  </div>`;
}
