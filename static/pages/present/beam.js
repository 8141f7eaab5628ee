// Works out where on the slide a pointing hand aims. laser.js shows the dot.

import { INDEX_TIP, isPointing } from "../../lib/hand.js";
import { clamp } from "../../lib/numbers.js";
import { handOf, isSeen, landmarksOf, positionOf, sizeOf } from "../../lib/rows.js";

const PALMS_ACROSS = 6; // that the fingertip travels to cross the slide, however far away it is
const USUAL_PALM = 0.15; // in frame heights, for a tracker that gives no size
const SLIDE_SIDES = [1, 9 / 16]; // its width and height, as shares of its width
const MIDDLE = 0.7; // the share of the picture that stands for the slide, where the pointing begins
const SMOOTH_S = 0.06; // the time constant with which the dot follows the aim
const LINGER_S = 0.25; // after the hand has stopped pointing, since a frame or two may be misread

/**
 * @typedef {object} Beam
 * @property {number} t when the hand last pointed
 * @property {number} hand
 * @property {number[]} tip the fingertip's x and y, in frame heights
 * @property {number[]} aim where it aims, in shares of the slide's width and height
 * @property {number[]} dot where the dot is, which lags a little behind the aim
 */

/**
 * Returns the beam, unless its hand hasn't pointed for too long.
 * @param {Beam | undefined} beam
 * @param {number} t
 */
export const lingering = (beam, t) => (beam && t - beam.t < LINGER_S ? beam : undefined);

/**
 * Returns the beam after a frame, or none if no hand points. It stays with the hand that began to point. A new beam
 * starts where the fingertip is in the picture, and then moves as far as the fingertip does, in palm lengths.
 * @param {Beam | undefined} before
 * @param {Row[]} frame
 * @param {number} t
 * @param {number} aspect the picture's width over its height
 * @returns {Beam | undefined}
 */
export function nextBeam(before, frame, t, aspect) {
  const last = lingering(before, t);
  const own = frame.filter((row) => isSeen(row) && handOf(row) === last?.hand);
  const row = (own.length ? own : frame).find(points);
  if (!row) return last;
  const hand = handOf(row);
  const tip = landmarksOf(row)?.slice(3 * INDEX_TIP, 3 * INDEX_TIP + 2) ?? positionOf(row);
  if (!last) {
    const pictureSides = [aspect, 1];
    const aim = tip.map((value, axis) => clamp(0.5 + (value / pictureSides[axis] - 0.5) / MIDDLE, 0, 1));
    return { t, hand, tip, aim, dot: aim };
  }
  const reach = SLIDE_SIDES.map((side) => side * PALMS_ACROSS * (sizeOf(row) ?? USUAL_PALM));
  const aim = tip.map((value, axis) => clamp(last.aim[axis] + (value - last.tip[axis]) / reach[axis], 0, 1));
  const lag = Math.exp((last.t - t) / SMOOTH_S);
  const dot = aim.map((share, axis) => share + (last.dot[axis] - share) * lag);
  return { t, hand, tip, aim, dot };
}

/**
 * Returns whether a row has a hand that points. One without landmarks, such as a glove, always does.
 * @param {Row} row
 */
function points(row) {
  const landmarks = landmarksOf(row);
  return isSeen(row) && (!landmarks || isPointing(landmarks));
}
