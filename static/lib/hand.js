import { polyline } from "./canvas.js";

const FINGERS = [1, 5, 9, 13, 17].map((first) => [first, first + 1, first + 2, first + 3]);
const BONES = [[0, ...FINGERS[0]], [0, ...FINGERS[1]], FINGERS[2], FINGERS[3], [0, ...FINGERS[4]], [5, 9, 13, 17]];
const THICKNESS = 0.23; // of a finger, in palm lengths
const STRETCHED = 1.15; // a finger whose tip is so many times as far from the wrist as its middle joint

/** The model hand as it points, in palm lengths from its fingertip. */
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
 * The lines of a hand's skeleton.
 * @param {number[] | null | undefined} landmarks
 */
export function bones(landmarks) {
  const points = landmarks ? joints(landmarks) : [];
  return landmarks ? BONES.map((bone) => bone.map((joint) => points[joint])) : [];
}

/**
 * Whether the index finger is stretched, and the three beside it aren't.
 * @param {number[]} landmarks
 */
export function isPointing(landmarks) {
  const points = joints(landmarks);
  const reach = (/** @type {number} */ joint) => distance(points[joint], points[0]);
  const [index, ...others] = FINGERS.slice(1).map(([, middle, , tip]) => reach(tip) > STRETCHED * reach(middle));
  return index && !others.includes(true);
}

/**
 * Draws a hand as a glove: the palm, and then the fingers from the furthest to the nearest.
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points its joints, in pixels
 * @param {string} ink
 * @param {string} fill
 */
export function drawHand(pen, points, ink, fill) {
  const width = THICKNESS * Math.max(distance(points[0], points[9]), 1.4 * distance(points[5], points[17]));
  const edge = Math.max(0.36 * width, 2.2);
  const wrist = [0.3, -0.3].map((side) =>
    [0, 1].map((axis) => points[0][axis] + side * (points[17][axis] - points[5][axis])),
  );
  const palm = [...wrist, ...[1, 2, 5, 9, 13, 17].map((joint) => points[joint]), wrist[0]];
  polyline(pen, palm, ink, width + edge);
  polyline(pen, palm, fill, width);
  pen.fillStyle = fill;
  pen.fill();
  const fingers = FINGERS.map((finger) => finger.slice(finger[0] === 1 ? 1 : 0).map((joint) => points[joint]));
  for (const finger of fingers.sort((a, b) => b[2][2] - a[2][2])) {
    pen.lineCap = "butt"; // so that no outline parts it from the palm
    polyline(pen, finger, ink, width + edge);
    pen.lineCap = "round";
    polyline(pen, finger.slice(-1), ink, width + edge);
    polyline(pen, finger, fill, width);
  }
}
