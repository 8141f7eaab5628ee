// What the presenter must know: whether the hand is seen and the gestures are armed, and what became of the last one.

import { html, keyed } from "../../lib/lit.js";
import { redraw } from "../../lib/state.js";
import { quoted } from "../../lib/words.js";
import { arming } from "../../shell/arming.js";
import { stage } from "../../shell/stage.js";

/** What became of the last gesture, and whether that is shown on the slide too. */
export let last = { text: "", onSlide: false };

/**
 * Says what became of a gesture.
 * @param {string} text
 * @param {boolean} onSlide
 */
export function announce(text, onSlide) {
  last = { text, onSlide };
  redraw();
}

/**
 * Returns whether the camera sees a hand.
 * @returns {{ state: "off" | "trouble" | "seen" | "unseen", words: string }}
 */
export function handStatus() {
  if (stage.trouble) return { state: "trouble", words: stage.trouble };
  if (stage.status.compiling) return { state: "trouble", words: "Getting ready, for the first time" };
  if (!stage.isLive) return { state: "off", words: "The camera is off" };
  if (stage.status.seesHand) return { state: "seen", words: "Your hand is seen" };
  return { state: "unseen", words: "No hand in view" };
}

/** Returns whether gestures would turn slides now. */
export function armingStatus() {
  if (arming.paused) return { isArmed: false, words: "Gestures are paused: another tab has the turn" };
  if (arming.on) return { isArmed: true, words: "Gestures are armed" };
  if (arming.wakeGestures?.length) return { isArmed: false, words: `Gestures wait for ${quoted(arming.wakeGestures)}` };
  return { isArmed: false, words: "Gestures are disarmed" };
}

/** Returns the dot in a corner of the slide that shows whether the hand is seen, with the last gesture beside it. */
export function cue() {
  return html`<p id="cue" class="cue" data-hand=${handStatus().state}>${keyed(last, html`<span>${last.onSlide ? last.text : ""}</span>`)}</p>`;
}
