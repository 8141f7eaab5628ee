// The last few motions, spotted or not. The user picks one and says what it was.

import { clicks } from "../../lib/controls.js";
import { html, nothing, repeat } from "../../lib/lit.js";
import { byHand, frameOf, isSeen } from "../../lib/rows.js";
import { drawn, redraw } from "../../lib/state.js";
import { quoted } from "../../lib/words.js";
import { chooser } from "../../shell/chooser.js";
import { addNegative } from "../../shell/negatives.js";
import { stage } from "../../shell/stage.js";
import { teacher } from "../../shell/teacher.js";
import { Verdict } from "../../shell/verdict.js";
import { picture } from "../../widgets/picture.js";
import { sketchOf } from "../../widgets/sketch.js";

const SHOWN = 7;
const MARGIN_S = 0.15; // kept on each side, for a slow start and end
const NEARBY_S = 1.2; // how far from a detection's ends its motion may begin and end
const KEPT_S = 40;

/** @typedef {{ start: number, end: number, hand: number, held?: boolean, paired?: boolean }} Span */
/** @typedef {Span & { samples: Row[], both: Row[], fired: string }} Motion */

/** @type {Row[]} */
let rows = [];
/** @type {Motion[]} */
let motions = [];
/** @type {Motion[] | undefined} What is shown while the user chooses, so that nothing moves under the pointer. */
let frozen;
/** @type {Motion | undefined} */
let picked;
let pointed = false;
const verdict = new Verdict();

chooser.switched.listen(() => {
  [motions, frozen, picked] = [[], undefined, undefined];
});
stage.switched.listen(() => {
  rows = [];
  for (const motion of motions) motion.start = motion.end = -Infinity; // another source has another clock
});
stage.strokes.listen(
  (stroke) =>
    stroke.length > 2 &&
    addMotion({ start: stroke[0][0], end: stroke[stroke.length - 1][0], hand: stroke[0][4] }, stroke),
);

/** @param {Result} result */
export function hear(result) {
  const {
    sample,
    motions: ended = [],
    lanes: [{ detections }],
  } = result;
  rows.push(...frameOf(result));
  while (rows[0][0] < sample[0] - KEPT_S) rows.shift();
  for (const detection of detections) addDetection(detection);
  for (const [start, end, held, hand = 0] of ended) addMotion({ start, end, hand, held }, rowsOf({ start, end, hand }));
}

/** @param {Span} span */
function rowsOf({ start, end, hand }) {
  return rows.filter((row) => start - MARGIN_S <= row[0] && row[0] <= end + MARGIN_S && isSeen(row) && row[4] === hand);
}

/**
 * The rows of the nearest hand of the other side.
 * @param {Row[]} samples
 */
function partnerOf(samples) {
  const [[start, x], [end, , , , , , side]] = [samples[0], samples[samples.length - 1]];
  const others = rows.filter((row) => start <= row[0] && row[0] <= end && row[6] && row[6] !== side);
  const away = (/** @type {Row[]} */ hand) => Math.abs(Number(hand[0][1]) - Number(x));
  return byHand(others).sort((a, b) => away(a) - away(b))[0] ?? [];
}

/**
 * With the second hand, if the gesture has one.
 * @param {Motion} motion
 * @param {string} gesture
 */
function samplesAs({ samples, both }, gesture) {
  return chooser.current.gestures.some(({ name, paired }) => name === gesture && paired) ? both : samples;
}

/**
 * @param {Span} a
 * @param {Span} b
 */
const overlap = (a, b) =>
  (a.hand === b.hand || a.paired || b.paired) &&
  Math.min(a.end, b.end) - Math.max(a.start, b.start) > Math.min(a.end - a.start, b.end - b.start) / 2;

/**
 * @param {Span} a
 * @param {Span} b
 */
const alike = (a, b) => overlap(a, b) && Math.max(Math.abs(a.start - b.start), Math.abs(a.end - b.end)) < NEARBY_S;

/**
 * A detection may come before its motion has ended, or after.
 * @param {Detection} detection
 */
function addDetection({ gesture, start, end, hand, side }) {
  const span = { start, end, hand, paired: side === "both" };
  if (span.paired) motions = motions.filter((motion) => motion.fired || motion === picked || !overlap(motion, span));
  const known = motions.find((motion) => !motion.fired && alike(motion, span));
  if (known) known.fired = gesture;
  else add(span, rowsOf(span), gesture);
  redraw();
}

/**
 * @param {Span} span
 * @param {Row[]} samples
 */
function addMotion(span, samples) {
  const spotted = motions.filter((motion) => motion.fired && overlap(motion, span));
  if (!spotted.length) add(span, samples, "");
  else if (
    spotted.length === 1 &&
    !spotted[0].paired &&
    alike(spotted[0], span) &&
    spotted[0] !== picked &&
    samples.length > spotted[0].samples.length
  ) {
    Object.assign(spotted[0], span, { samples });
  }
  redraw();
}

/**
 * @param {Span} span
 * @param {Row[]} samples
 * @param {string} fired
 */
function add(span, samples, fired) {
  const hasPoses = chooser.current.gestures.some(({ kind }) => kind === "pose");
  if (teacher.busy || samples.length < 2 || (span.held && !fired && !hasPoses)) return;
  if (span.held) motions = motions.filter((other) => other.fired || !other.held); // or rests would crowd the others out
  verdict.close();
  const both = [...samples, ...partnerOf(samples)].sort((a, b) => a[0] - b[0]);
  motions = [...motions.slice(1 - SHOWN), { ...span, samples, both, fired }];
}

/**
 * @param {Motion} motion
 * @param {string} gesture
 */
async function wasGesture(motion, gesture) {
  const samples = samplesAs(motion, gesture);
  const call = () => /** @type {Call} */ (["POST", `${chooser.path}/takes`, { gesture, samples }]);
  verdict.openOnTake(await chooser.change(`Added this as a take of “${gesture}”.`, call), gesture);
}

/** @param {Motion} motion */
async function wasNothing(motion) {
  const samples = samplesAs(motion, motion.fired);
  verdict.open(`/negatives/${await addNegative(samples)}`, "It is saved as a negative example.", (fired) =>
    fired.length
      ? `Played back, it still fires ${quoted(fired)}. Lower the sensitivity.`
      : "Played back, it now fires nothing.",
  );
}

/** @param {Motion} motion */
function question(motion) {
  const answer = (/** @type {() => Promise<void>} */ save) =>
    clicks(async () => {
      await save();
      [motions, picked, frozen] = [motions.filter((other) => other !== motion), undefined, undefined];
    });
  // A hand that is held still, taken for a stroke, would fire whenever it rests.
  const isHeld =
    motion.held || chooser.current.gestures.some(({ name, kind }) => name === motion.fired && kind === "pose");
  const possible = chooser.current.gestures.filter(({ kind }) => !kind || (kind === "pose") === Boolean(isHeld));
  return html`<div class="row small answers" role="group" aria-label="What it was">
    <strong>It was</strong>
    <button class="primary" @click=${answer(() => wasNothing(motion))}>Nothing</button>
    ${possible.map(({ name }) => html`<button @click=${answer(() => wasGesture(motion, name))}>${name}</button>`)}
  </div>`;
}

/** @param {Motion} motion */
async function pick(motion) {
  picked = motion === picked ? undefined : motion;
  verdict.close();
  await drawn();
  document.querySelector(".answers")?.scrollIntoView({ block: "nearest" });
}

export function view() {
  frozen = picked || (pointed && motions.length) ? (frozen ?? motions) : undefined;
  /** @param {Motion} motion */
  const thumbnail = (motion) => html`<li><button class="thumbnail ${motion.fired ? "spotted" : ""}"
    aria-pressed=${motion === picked} @click=${() => pick(motion)}>
    ${picture(sketchOf(samplesAs(motion, motion.fired)), "The motion", { plain: true })}<span>${motion.fired || (motion.held ? "held still" : "not spotted")}</span></button></li>`;
  /** @param {PointerEvent} event */
  const point = ({ type, pointerType }) => {
    pointed = type === "pointerenter" && pointerType === "mouse";
    redraw();
  };
  const shown = frozen ?? motions;
  return html`<section class="card motions">
    <h2>Your last motions <span class="quiet">missed, or wrong? Pick it, and say what it was.</span></h2>
    <ul class="plain" aria-label="Last motions" @pointerenter=${point} @pointerleave=${point}>
      ${repeat(shown, (motion) => motion, thumbnail)}
    </ul>
    ${picked ? question(picked) : nothing}
    <p class="quiet" role="status" aria-label="Correction">${verdict.text}</p>
  </section>`;
}
