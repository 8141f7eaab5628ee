import { html, svg } from "../../lib/lit.js";
import { WINDOW_S } from "../../widgets/trace.js";

/**
 * Returns an axis with a tick for each second of the window that ends now.
 * @param {number} now
 */
export function timeAxis(now) {
  const seconds = Array.from({ length: WINDOW_S }, (_, n) => Math.floor(now) - n).filter((t) => t >= 0);
  const tick = (/** @type {number} */ t) => {
    const x = `${100 * (1 + (t - now) / WINDOW_S)}%`;
    return svg`<line x1=${x} x2=${x} y2="4" /><text x=${x} y="15">${t}</text>`;
  };
  return html`<svg role="img" aria-label="Time in seconds">${seconds.reverse().map(tick)}</svg>`;
}
