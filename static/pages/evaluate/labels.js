// Arithmetic on a recording's labels, each of which is [gesture, start, end].

import { timeOf } from "../../lib/rows.js";

// The indices of a label's fields, for changing one in place.
export const GESTURE = 0;
export const START = 1;
export const END = 2;

/**
 * Returns the label for a take, without the margin that the take has on each side, but with at least half its length.
 * @param {string} gesture
 * @param {Row[]} take
 * @param {number} margin in seconds
 * @returns {Label}
 */
export function labelOf(gesture, take, margin) {
  const start = timeOf(take[0]);
  const end = timeOf(take[take.length - 1]);
  const inset = Math.min(margin, (end - start) / 4);
  return [gesture, start + inset, end - inset];
}

/**
 * Returns the labels that are left when each of the others has taken away one that equals it.
 * @param {Label[]} labels
 * @param {Label[]} others
 */
export function without(labels, others) {
  /** @type {Map<string, number>} */
  const toRemove = new Map();
  for (const other of others) toRemove.set(String(other), (toRemove.get(String(other)) ?? 0) + 1);
  const left = [];
  for (const label of labels) {
    const count = toRemove.get(String(label));
    if (count) toRemove.set(String(label), count - 1);
    else left.push(label);
  }
  return left;
}

/**
 * Returns whether two lists hold different labels, whatever their order.
 * @param {Label[]} labels
 * @param {Label[]} others
 */
export const differ = (labels, others) => labels.length !== others.length || without(labels, others).length > 0;

/**
 * Returns the label that is most likely to be another version of this one. An edit moves only one edge, so it is the
 * one whose start or end is nearest.
 * @param {Label[]} labels
 * @param {Label} label
 * @returns {Label | undefined}
 */
export function nearest(labels, [, start, end]) {
  const distance = (/** @type {Label} */ other) => Math.min(Math.abs(other[START] - start), Math.abs(other[END] - end));
  return labels.toSorted((a, b) => distance(a) - distance(b))[0];
}

/**
 * Returns what a press on the timeline takes hold of: the label there, if any, and the time that stays in place while
 * the pointer is dragged. That is the label's other edge; or in a gap, where a new label is made, the press's own time.
 * The middle of a label can't be dragged, and has no anchor.
 * @param {Label[]} labels
 * @param {number} t
 * @param {number} grip how near to an edge counts as on it, in seconds
 * @returns {{ label?: Label, anchor?: number }}
 */
export function grabAt(labels, t, grip) {
  const label = labels.find(([, start, end]) => start - grip < t && t < end + grip);
  if (!label) return { anchor: t };
  const [, start, end] = label;
  if (start + grip < t && t < end - grip) return { label };
  const isNearerStart = t - start < end - t;
  return { label, anchor: isNearerStart ? end : start };
}
