// What the presenter must know: whether the hand is seen and the gestures are armed, and what became of the last one.

import { html, keyed } from "../../lib/lit.js";
import { redraw } from "../../lib/state.js";
import { quoted } from "../../lib/words.js";
import { arming } from "../../shell/arming.js";
import { stage } from "../../shell/stage.js";

export let last = { text: "", onSlide: false };

/**
 * @param {string} text
 * @param {boolean} onSlide
 */
export function announce(text, onSlide) {
  last = { text, onSlide };
  redraw();
}

/** @returns {[state: "off" | "trouble" | "seen" | "unseen", words: string]} */
export function hand() {
  if (stage.trouble) return ["trouble", stage.trouble];
  if (stage.says.compiling) return ["trouble", "Getting ready, for the first time"];
  if (!stage.isLive) return ["off", "The camera is off"];
  return stage.says.seesHand ? ["seen", "Your hand is seen"] : ["unseen", "No hand in view"];
}

/** @returns {[armed: boolean, words: string]} */
export function armed() {
  if (arming.paused) return [false, "Gestures are paused: another tab has the turn"];
  if (arming.on) return [true, "Gestures are armed"];
  return [false, arming.wakers?.length ? `Gestures wait for ${quoted(arming.wakers)}` : "Gestures are disarmed"];
}

/** In a corner of the slide. */
export function cue() {
  return html`<p id="cue" class="cue" data-hand=${hand()[0]}>${keyed(last, html`<span>${last.onSlide ? last.text : ""}</span>`)}</p>`;
}
