import { polyline } from "./canvas.js";

// A hand has 21 joints: the wrist, and then four for each finger, from the thumb on and from the palm outwards.
export const JOINTS = 21;
const WRIST = 0;
const INDEX_KNUCKLE = 5;
export const INDEX_TIP = 8;
const MIDDLE_KNUCKLE = 9;
const LITTLE_KNUCKLE = 17;
const THUMB = [1, 2, 3, 4];
const INDEX = [5, 6, 7, 8];
const MIDDLE = [9, 10, 11, 12];
const RING = [13, 14, 15, 16];
const LITTLE = [17, 18, 19, 20];
const KNUCKLES = [5, 9, 13, 17];
const BONES = [[WRIST, ...THUMB], [WRIST, ...INDEX], MIDDLE, RING, [WRIST, ...LITTLE], KNUCKLES];

// When the hand is drawn, the thumb's first bone belongs to the palm.
const DRAWN_PALM = [...THUMB.slice(0, 2), ...KNUCKLES];
const DRAWN_FINGERS = [THUMB.slice(1), INDEX, MIDDLE, RING, LITTLE];

const THICKNESS = 0.23; // of a finger, in palm lengths
const STRETCHED = 1.15; // a finger is stretched if its tip is so many times as far from the wrist as its middle joint

/** The landmarks of the model hand as it points, in palm lengths from its fingertip. */
// biome-ignore format: a row for the wrist, and one for each finger
export const POINTING = [
  0.31, 1.87, 0.17,
  0.06, 1.71, 0.09, -0.05, 1.34, 0.13, 0.07, 1.06, 0.02, 0.24, 0.91, -0.11,
  0.06, 0.86, 0.17, 0.03, 0.44, 0.11, 0.01, 0.2, 0.06, 0, 0, 0,
  0.31, 0.83, 0.17, 0.31, 0.71, -0.28, 0.31, 1, -0.28, 0.31, 1.1, -0.08,
  0.52, 0.9, 0.17, 0.53, 0.79, -0.24, 0.51, 1.06, -0.24, 0.5, 1.16, -0.05,
  0.71, 1.02, 0.17, 0.72, 0.93, -0.15, 0.69, 1.14, -0.15, 0.68, 1.23, 0.02,
];

/**
 * Splits flat landmarks into an [x, y, z] for each joint.
 * @param {number[]} landmarks x, y and z of each in turn
 * @returns {number[][]}
 */
export const joints = (landmarks) =>
  Array.from({ length: landmarks.length / 3 }, (_, n) => landmarks.slice(3 * n, 3 * n + 3));

/**
 * @param {number[]} a
 * @param {number[]} b
 */
const distance = (a, b) => Math.hypot(...a.map((value, axis) => value - b[axis]));

/**
 * Returns the lines of a hand's skeleton, each as a list of points.
 * @param {number[] | null | undefined} landmarks
 */
export function bones(landmarks) {
  if (!landmarks) return [];
  const points = joints(landmarks);
  return BONES.map((bone) => bone.map((joint) => points[joint]));
}

/**
 * Returns whether the index finger is stretched, and the three beside it aren't.
 * @param {number[]} landmarks
 */
export function isPointing(landmarks) {
  const points = joints(landmarks);
  const reach = (/** @type {number} */ joint) => distance(points[joint], points[WRIST]);
  const isStretched = (/** @type {number[]} */ [, middleJoint, , tip]) => reach(tip) > STRETCHED * reach(middleJoint);
  return isStretched(INDEX) && ![MIDDLE, RING, LITTLE].some(isStretched);
}

/**
 * Draws a hand as a glove: the palm, and then the fingers from the furthest to the nearest.
 * @param {CanvasRenderingContext2D} ctx
 * @param {number[][]} points its joints, in pixels
 * @param {string} ink
 * @param {string} fill
 */
export function drawHand(ctx, points, ink, fill) {
  const palmLength = distance(points[WRIST], points[MIDDLE_KNUCKLE]);
  const palmWidth = distance(points[INDEX_KNUCKLE], points[LITTLE_KNUCKLE]);
  const width = THICKNESS * Math.max(palmLength, 1.4 * palmWidth);
  const edge = Math.max(0.36 * width, 2.2);
  const besideWrist = (/** @type {number} */ palmWidths) =>
    [0, 1].map(
      (axis) => points[WRIST][axis] + palmWidths * (points[LITTLE_KNUCKLE][axis] - points[INDEX_KNUCKLE][axis]),
    );
  const outerCorner = besideWrist(0.3);
  const palm = [outerCorner, besideWrist(-0.3), ...DRAWN_PALM.map((joint) => points[joint]), outerCorner];
  polyline(ctx, palm, ink, width + edge);
  polyline(ctx, palm, fill, width);
  ctx.fillStyle = fill;
  ctx.fill();
  const fingers = DRAWN_FINGERS.map((finger) => finger.map((joint) => points[joint]));
  const depthOf = (/** @type {number[][]} */ [, , [, , z]]) => z; // at the third joint
  for (const finger of fingers.sort((a, b) => depthOf(b) - depthOf(a))) {
    ctx.lineCap = "butt"; // so that no outline parts it from the palm
    polyline(ctx, finger, ink, width + edge);
    ctx.lineCap = "round";
    polyline(ctx, finger.slice(-1), ink, width + edge);
    polyline(ctx, finger, fill, width);
  }
}
