import { byHand, isPair } from "../lib/rows.js";

const BY_HAND = 3; // palm lengths; a take within which the fingertip stays is pictured by the hand, not by its path

/** @type {WeakMap<Row[], Sketch>} */
const known = new WeakMap();

/**
 * Enough of some samples to picture them. It is the same object each time, so their picture isn't painted anew.
 * @param {Row[]} rows
 */
export function sketchOf(rows) {
  const sketch = known.get(rows) ?? make(rows);
  known.set(rows, sketch);
  return sketch;
}

const span = (/** @type {number[]} */ values) => Math.max(...values) - Math.min(...values);

/** @param {Row[]} hand */
const reachOf = (hand) => Math.max(...[1, 2].map((axis) => span(hand.map((row) => Number(row[axis])))));

/**
 * Of several hands, it shows a left and a right one together, or else the one that goes furthest.
 * @param {Row[]} rows
 * @returns {Sketch}
 */
function make(rows) {
  const seen = /** @type {[number, number, number, number | null, number, number[], null][]} */ (
    byHand(rows).sort((a, b) => reachOf(b) - reachOf(a))[0] ?? []
  );
  const hands = seen.filter((row) => row[5]);
  const partner = isPair(rows) ? rows.filter((row) => row[5] && row[6] !== seen[0][6]) : [];
  const shown = hands.filter((_, n) => n % Math.ceil(hands.length / 12) === 0);
  const beside = (/** @type {number} */ t) => (partner.find((row) => row[0] >= t) ?? partner.at(-1))?.[5] ?? [];
  if (partner.length) return shown.map(([t, x, y, , , all]) => [t, x, y, [...all, ...beside(t)]]);
  const wrists = hands.map(([, , , , , [x, y]]) => Math.hypot(x - hands[0][5][0], y - hands[0][5][1]));
  const palm = hands[0]?.[3] ?? 0;
  if (!palm || reachOf(seen) > BY_HAND * palm || span(wrists) > 1.5 * palm) {
    return seen.map(([t, x, y]) => [t, x, y]);
  }
  return shown.map(([t, x, y, , , all]) => [t, x, y, all]);
}
