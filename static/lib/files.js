import { landmarksOf, sideOf } from "./rows.js";

const LANDMARKS = 21;

/**
 * Has the browser save a file.
 * @param {string} name
 * @param {Blob} content
 */
export function download(name, content) {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} name
 * @param {Row[]} rows
 */
export const downloadTrack = (name, rows) => download(name, trackFile(name, rows));

/**
 * @param {string} name
 * @param {Label[]} labels
 */
export const downloadLabels = (name, labels) => download(name, labelsFile(labels));

/**
 * Returns a track as a CSV file. It has columns for the landmarks and the side only if some row has them.
 * @param {string} name
 * @param {Row[]} rows
 */
export function trackFile(name, rows) {
  const hasLandmarks = rows.some(landmarksOf);
  const hasSides = rows.some(sideOf);
  const header = ["t,x,y,size,hand"];
  if (hasLandmarks) header.push(...Array.from({ length: LANDMARKS }, (_, n) => `x${n},y${n},z${n}`));
  if (hasSides) header.push("side");
  const noLandmarks = Array(3 * LANDMARKS).fill(null);
  const lines = rows.map(([t, x, y, size, hand, landmarks, side]) => {
    /** @type {unknown[]} */
    const cells = [t, x, y, size, hand];
    if (hasLandmarks) cells.push(...(landmarks ?? noLandmarks));
    if (hasSides) cells.push(side);
    return `${cells.join()}\n`;
  });
  return new File([`${header.join()}\n`, ...lines], name, { type: "text/csv" });
}

/**
 * Returns labels as a CSV file.
 * @param {Label[]} labels
 */
export function labelsFile(labels) {
  const lines = labels.map(([gesture, start, end]) => `${nameCell(gesture)},${start.toFixed(3)},${end.toFixed(3)}\n`);
  return new Blob(["\ufeffgesture,start,end\n", ...lines], { type: "text/csv" });
}

/**
 * Returns a name as a quoted CSV cell. If a spreadsheet would take it for a formula, it gets an apostrophe, which
 * handspot takes off again.
 * @param {string} name
 */
function nameCell(name) {
  const harmless = name.replace(/^['=+\-@]/, "'$&");
  return `"${harmless.replaceAll('"', '""')}"`;
}
