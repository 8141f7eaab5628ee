import { extentOf } from "../lib/numbers.js";
import { byHand, isPair, landmarksOf, positionOf, sideOf, sizeOf, timeOf } from "../lib/rows.js";

// A take is pictured by the whole hand, and not by its path, if it stays within both of these, in palm lengths.
const FINGERTIP_REACH = 3;
const WRIST_REACH = 1.5;
const MOST_HANDS = 12; // moments at which the whole hand is kept

/** @type {WeakMap<Row[], Sketch>} */
const known = new WeakMap();

/**
 * Returns enough of some rows to picture them. It is the same object each time, so their picture isn't painted anew.
 * @param {Row[]} rows
 */
export function sketchOf(rows) {
  const sketch = known.get(rows) ?? makeSketch(rows);
  known.set(rows, sketch);
  return sketch;
}

/**
 * Returns whether a sketch shows the whole hand, and not only a path.
 * @param {Sketch} sketch with at least one point
 */
export function showsHand(sketch) {
  const [, , , landmarks] = sketch[0];
  return Boolean(landmarks);
}

/**
 * Makes a sketch. Of several hands, it shows a left and a right one together, or else the one that goes furthest.
 * @param {Row[]} rows
 * @returns {Sketch}
 */
function makeSketch(rows) {
  const [mainHand = []] = byHand(rows).sort((a, b) => reachOf(b) - reachOf(a));
  const withLandmarks = mainHand.filter(landmarksOf);
  const stride = Math.ceil(withLandmarks.length / MOST_HANDS);
  const shown = withLandmarks.filter((_, n) => n % stride === 0);
  const partner = isPair(rows) ? rows.filter((row) => landmarksOf(row) && sideOf(row) !== sideOf(mainHand[0])) : [];
  if (partner.length) {
    return shown.map((row) => {
      const beside = partner.find((other) => timeOf(other) >= timeOf(row)) ?? partner[partner.length - 1];
      return [...pointOf(row), [...jointsOf(row), ...jointsOf(beside)]];
    });
  }
  if (staysInPlace(mainHand, withLandmarks)) return shown.map((row) => [...pointOf(row), jointsOf(row)]);
  return mainHand.map(pointOf);
}

/**
 * Returns whether a hand moves so little that its fingers say more than its path.
 * @param {Row[]} hand
 * @param {Row[]} withLandmarks those of its rows that have any
 */
function staysInPlace(hand, withLandmarks) {
  const palm = withLandmarks.length ? sizeOf(withLandmarks[0]) : null;
  if (!palm) return false;
  const [firstX, firstY] = jointsOf(withLandmarks[0]); // the wrist comes first
  const wristDistances = withLandmarks.map(jointsOf).map(([x, y]) => Math.hypot(x - firstX, y - firstY));
  return reachOf(hand) <= FINGERTIP_REACH * palm && Math.max(...wristDistances) <= WRIST_REACH * palm;
}

/** Returns how far a hand's tracked point ranges, across or up, in frame heights. */
const reachOf = (/** @type {Row[]} */ hand) => extentOf(hand.map(positionOf));

const jointsOf = (/** @type {Row} */ row) => landmarksOf(row) ?? [];

/**
 * @param {Row} row that has a hand
 * @returns {[t: number, x: number, y: number]}
 */
const pointOf = ([t, x, y]) => [t, Number(x), Number(y)];
