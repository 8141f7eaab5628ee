// The last few motions, spotted or not. The user picks one and says what it was.

import { onClick } from "../../lib/controls.js";
import { html, nothing, repeat } from "../../lib/lit.js";
import { byHand, frameOf, handOf, isSeen, positionOf, sideOf, timeOf } from "../../lib/rows.js";
import { redraw, whenDrawn } from "../../lib/state.js";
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
const KEPT_S = 40; // of rows, from which the motions are cut

/**
 * When a motion was made, and by which hand. It is `held` if the hand kept still, and `paired` if it was of both.
 * @typedef {{ start: number, end: number, hand: number, held?: boolean, paired?: boolean }} Span
 */

/**
 * A span with its hand's rows, those of both hands, and the gesture that it has fired, or "".
 * @typedef {Span & { samples: Row[], both: Row[], fired: string }} Motion
 */

/** @type {Row[]} */
let rows = [];
/** @type {Motion[]} */
let motions = [];
/** @type {Motion[] | undefined} What is shown while the user chooses, so that nothing moves under the pointer. */
let frozen;
/** @type {Motion | undefined} */
let picked;
let pointed = false; // the mouse is over the list
const verdict = new Verdict();

chooser.switched.listen(() => {
  motions = [];
  frozen = undefined;
  picked = undefined;
});
stage.switched.listen(() => {
  rows = [];
  for (const motion of motions) motion.start = motion.end = -Infinity; // another source has another clock
});
stage.strokes.listen((stroke) => {
  if (stroke.length <= 2) return;
  const first = stroke[0];
  const last = stroke[stroke.length - 1];
  addMotion({ start: timeOf(first), end: timeOf(last), hand: handOf(first) }, stroke);
});

/**
 * Keeps a frame's rows, and lists the gestures that have fired and the motions that have ended in it.
 * @param {Result} result
 */
export function onResult(result) {
  rows.push(...frameOf(result));
  while (timeOf(rows[0]) < timeOf(result.sample) - KEPT_S) rows.shift();
  for (const detection of result.lanes[0].detections) addDetection(detection);
  for (const [start, end, held, hand = 0] of result.motions ?? []) {
    const span = { start, end, hand, held };
    addMotion(span, rowsOf(span));
  }
}

/**
 * Returns the rows of a span's hand, with a margin on each side.
 * @param {Span} span
 */
function rowsOf({ start, end, hand }) {
  const isInTime = (/** @type {Row} */ [t]) => start - MARGIN_S <= t && t <= end + MARGIN_S;
  return rows.filter((row) => isInTime(row) && isSeen(row) && handOf(row) === hand);
}

/**
 * Returns the rows of the nearest hand of the other side, during one hand's samples.
 * @param {Row[]} samples
 */
function partnerOf(samples) {
  const first = samples[0];
  const last = samples[samples.length - 1];
  const isInTime = (/** @type {Row} */ [t]) => timeOf(first) <= t && t <= timeOf(last);
  const others = rows.filter((row) => isInTime(row) && sideOf(row) && sideOf(row) !== sideOf(last));
  const [ownX] = positionOf(first);
  /** @param {Row[]} hand */
  const distanceAcross = ([firstRow]) => {
    const [x] = positionOf(firstRow);
    return Math.abs(x - ownX);
  };
  const [nearest = []] = byHand(others).sort((a, b) => distanceAcross(a) - distanceAcross(b));
  return nearest;
}

/**
 * Returns a motion's rows as a take of this gesture: with the second hand, if the gesture has one.
 * @param {Motion} motion
 * @param {string} gesture
 */
function samplesAs({ samples, both }, gesture) {
  return chooser.current.gestures.some(({ name, paired }) => name === gesture && paired) ? both : samples;
}

/**
 * Returns whether two spans share a hand, and more than half of the shorter one's time.
 * @param {Span} a
 * @param {Span} b
 */
function overlap(a, b) {
  const shareHand = a.hand === b.hand || a.paired || b.paired;
  const together = Math.min(a.end, b.end) - Math.max(a.start, b.start);
  const shorter = Math.min(a.end - a.start, b.end - b.start);
  return shareHand && together > shorter / 2;
}

/**
 * Returns whether two spans are of the same motion: they overlap, and begin and end at about the same times.
 * @param {Span} a
 * @param {Span} b
 */
const alike = (a, b) => overlap(a, b) && Math.max(Math.abs(a.start - b.start), Math.abs(a.end - b.end)) < NEARBY_S;

/**
 * Marks the listed motion that a detection is of, or else lists the detection. It may come before its motion has ended,
 * or after.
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
 * Lists a motion that has ended. If it is listed already as a detection, that gets the motion's rows if they are more.
 * @param {Span} span
 * @param {Row[]} samples
 */
function addMotion(span, samples) {
  const spotted = motions.filter((motion) => motion.fired && overlap(motion, span));
  if (!spotted.length) {
    add(span, samples, "");
  } else if (spotted.length === 1) {
    const [known] = spotted;
    const mayReplace = !known.paired && known !== picked && alike(known, span);
    if (mayReplace && samples.length > known.samples.length) Object.assign(known, span, { samples });
  }
  redraw();
}

/**
 * Puts a motion at the end of the list. A resting hand is listed only if it fired, or could have been a pose.
 * @param {Span} span
 * @param {Row[]} samples
 * @param {string} fired
 */
function add(span, samples, fired) {
  const hasPoses = chooser.current.gestures.some(({ kind }) => kind === "pose");
  if (teacher.busy || samples.length < 2 || (span.held && !fired && !hasPoses)) return;
  if (span.held) motions = motions.filter((other) => other.fired || !other.held); // or rests would crowd the others out
  verdict.close();
  const both = [...samples, ...partnerOf(samples)].sort((a, b) => timeOf(a) - timeOf(b));
  motions = [...motions.slice(1 - SHOWN), { ...span, samples, both, fired }];
}

/**
 * Saves a motion as a take of the gesture that the user says it was.
 * @param {Motion} motion
 * @param {string} gesture
 */
async function wasGesture(motion, gesture) {
  const samples = samplesAs(motion, gesture);
  const call = () => /** @type {Call} */ (["POST", `${chooser.path}/takes`, { gesture, samples }]);
  verdict.openOnTake(await chooser.change(`Added this as a take of “${gesture}”.`, call), gesture);
}

/**
 * Saves a motion as a negative example.
 * @param {Motion} motion
 */
async function wasNothing(motion) {
  const samples = samplesAs(motion, motion.fired);
  const id = await addNegative(samples);
  verdict.open(`/negatives/${id}`, "It is saved as a negative example.", (fired) =>
    fired.length
      ? `Played back, it still fires ${quoted(fired)}. Lower the sensitivity.`
      : "Played back, it now fires nothing.",
  );
}

/**
 * Returns the buttons with which the user says what the picked motion was.
 * @param {Motion} motion
 */
function question(motion) {
  const answer = (/** @type {() => Promise<void>} */ save) =>
    onClick(async () => {
      await save();
      motions = motions.filter((other) => other !== motion);
      picked = undefined;
      frozen = undefined;
    });
  // A hand that is held still, taken for a stroke, would fire whenever it rests.
  const { gestures } = chooser.current;
  const isHeld = motion.held || gestures.some(({ name, kind }) => name === motion.fired && kind === "pose");
  const possible = gestures.filter(({ kind }) => !kind || (kind === "pose") === Boolean(isHeld));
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
  await whenDrawn();
  document.querySelector(".answers")?.scrollIntoView({ block: "nearest" });
}

/** @param {Motion} motion */
function captionOf({ fired, held }) {
  if (fired) return fired;
  return held ? "held still" : "not spotted";
}

export function view() {
  const isChoosing = picked || (pointed && motions.length > 0);
  if (isChoosing) frozen ??= motions;
  else frozen = undefined;
  /** @param {Motion} motion */
  const thumbnail = (motion) => html`<li><button class="thumbnail ${motion.fired ? "spotted" : ""}"
    aria-pressed=${motion === picked} @click=${() => pick(motion)}>
    ${picture(sketchOf(samplesAs(motion, motion.fired)), "The motion", { plain: true })}<span>${captionOf(motion)}</span></button></li>`;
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
