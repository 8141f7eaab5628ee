import { html, svg } from "../../lib/lit.js";

const [WIDTH, HEIGHT, ACROSS, DOWN] = [84, 24, 150, 32];
const LONGEST_NAME = 11;

/**
 * The pairs as a graph, with each arrow leading rightwards from a gesture to one that contains it.
 * @param {{ inner: string, outer: string }[]} pairs without a cycle
 */
export function graph(pairs) {
  const depths = new Map(pairs.flatMap(({ inner, outer }) => [inner, outer]).map((name) => [name, 0]));
  for (const _ of pairs) {
    for (const { inner, outer } of pairs)
      depths.set(outer, Math.max(depths.get(outer) ?? 0, (depths.get(inner) ?? 0) + 1));
  }
  const columns = [...Map.groupBy(depths.keys(), (name) => depths.get(name) ?? 0)];
  const tallest = Math.max(...columns.map(([, names]) => names.length));
  const places = new Map(
    columns.flatMap(([depth, names]) =>
      names.map((name, n) => [name, [depth * ACROSS + 1, ((n + 0.5) * tallest * DOWN) / names.length]]),
    ),
  );
  const arrows = pairs.map(({ inner, outer }) => {
    const [[x1, y1], [x2, y2]] = [inner, outer].map((name) => places.get(name) ?? []);
    return svg`<path d="M${x1 + WIDTH},${y1} C${x1 + WIDTH + 30},${y1} ${x2 - 36},${y2} ${x2},${y2} m-6,-4 l6,4 l-6,4" />`;
  });
  const nodes = [...places].map(
    ([name, [x, y]]) => svg`<rect x=${x} y=${y - HEIGHT / 2} width=${WIDTH} height=${HEIGHT} rx="6" />
      <text x=${x + WIDTH / 2} y=${y + 4}>${name.length > LONGEST_NAME ? `${name.slice(0, LONGEST_NAME - 1)}…` : name}</text>`,
  );
  return html`<div class="scrolls" tabindex="0" role="group" aria-label="Graph">
    <svg class="graph" role="img" aria-label="Arrows lead from each gesture to those that contain it"
      width=${(columns.length - 1) * ACROSS + WIDTH + 2} height=${tallest * DOWN}>${arrows}${nodes}</svg>
  </div>`;
}
