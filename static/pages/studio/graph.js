import { html, svg } from "../../lib/lit.js";

// A node's size, and the distances from one node to the next, in pixels.
const WIDTH = 84;
const HEIGHT = 24;
const ACROSS = 150;
const DOWN = 32;
const LONGEST_NAME = 11; // characters that fit in a node

/** @typedef {{ inner: string, outer: string }} Pair */

/**
 * Returns the pairs as a graph, with each arrow leading rightwards from a gesture to one that contains it.
 * @param {Pair[]} pairs without a cycle
 */
export function graph(pairs) {
  const depths = depthsOf(pairs);
  const columns = Map.groupBy(depths.keys(), (name) => depths.get(name) ?? 0);
  const tallest = Math.max(...[...columns.values()].map((names) => names.length));
  /** @type {Map<string, number[]>} The middle of each node's left edge. */
  const places = new Map();
  for (const [depth, names] of columns) {
    for (const [n, name] of names.entries()) {
      places.set(name, [depth * ACROSS + 1, ((n + 0.5) * tallest * DOWN) / names.length]);
    }
  }
  const arrows = pairs.map(({ inner, outer }) => {
    const [x1, y1] = places.get(inner) ?? [];
    const [x2, y2] = places.get(outer) ?? [];
    return svg`<path d="M${x1 + WIDTH},${y1} C${x1 + WIDTH + 30},${y1} ${x2 - 36},${y2} ${x2},${y2} m-6,-4 l6,4 l-6,4" />`;
  });
  const nodes = [...places].map(
    ([name, [x, y]]) => svg`<rect x=${x} y=${y - HEIGHT / 2} width=${WIDTH} height=${HEIGHT} rx="6" />
      <text x=${x + WIDTH / 2} y=${y + 4}>${shortened(name)}</text>`,
  );
  return html`<div class="scrolls" tabindex="0" role="group" aria-label="Graph">
    <svg class="graph" role="img" aria-label="Arrows lead from each gesture to those that contain it"
      width=${(columns.size - 1) * ACROSS + WIDTH + 2} height=${tallest * DOWN}>${arrows}${nodes}</svg>
  </div>`;
}

/**
 * Returns each gesture's column: the number of arrows on the longest way that leads to it.
 * @param {Pair[]} pairs
 */
function depthsOf(pairs) {
  const names = pairs.flatMap(({ inner, outer }) => [inner, outer]);
  const depths = new Map(names.map((name) => [name, 0]));
  // No way is longer than there are pairs, and each round follows every way at least one arrow further.
  for (let round = 0; round < pairs.length; round++) {
    for (const { inner, outer } of pairs) {
      const throughInner = (depths.get(inner) ?? 0) + 1;
      depths.set(outer, Math.max(depths.get(outer) ?? 0, throughInner));
    }
  }
  return depths;
}

/** @param {string} name */
const shortened = (name) => (name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name);
