// What the tests of the pages' logic share.

import assert from "node:assert/strict";

/** Returns a row as the server sends it. */
export function row(t, { x = 0.5, y = 0.5, size = null, hand = 0, landmarks = null, side = null } = {}) {
  return [t, x, y, size, hand, landmarks, side];
}

/** Returns the row of a frame without a hand. */
export const blank = (t) => row(t, { x: null, y: null });

/**
 * Returns the landmarks of an upright hand with a palm of 0.1, whose wrist is at x and y.
 * `stretched` says for the index, middle, ring and little finger whether it points up, or is curled into the palm.
 */
export function handAt(x, y, stretched) {
  const thumb = [1, 2, 3, 4].map((joint) => [x - 0.02 * joint, y - 0.02 * joint, 0]);
  const fingers = stretched.flatMap((isStretched, finger) => {
    const heights = isStretched ? [0.1, 0.14, 0.17, 0.2] : [0.1, 0.13, 0.11, 0.08];
    return heights.map((height) => [x + 0.02 * finger, y - height, 0]);
  });
  return [[x, y, 0], ...thumb, ...fingers].flat();
}

export function assertClose(actual, expected) {
  assert.equal(actual.length, expected.length);
  const isClose = actual.every((value, n) => Math.abs(value - expected[n]) < 1e-9);
  assert.ok(isClose, `${actual} is not ${expected}`);
}

/** Resolves once every promise that can settle without a timer has done so. */
export const settled = () => new Promise((resolve) => setImmediate(resolve));
