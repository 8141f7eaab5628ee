import { api } from "./api.js";

/**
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
export function downloadTrack(name, rows) {
  const points = rows.some((row) => row[5]) ? Array.from({ length: 21 }, (_, n) => `x${n},y${n},z${n}`) : [];
  const lines = [["t,x,y,size,hand", ...points], ...rows].map((row) => `${row.join()}\n`);
  download(name, new Blob(lines, { type: "text/csv" }));
}

/**
 * Wraps a file input's handler, so that it gets the files and the same ones can be picked again.
 * @param {(files: File[]) => unknown} handler
 */
export function picked(handler) {
  return (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) handler(files);
  };
}

/**
 * The samples of a track file, or of a video, which is played through the tracker to get them.
 * @param {File} file
 * @param {Stage} stage
 * @param {Link} link
 * @returns {Promise<Row[]>}
 */
export async function readTrack(file, stage, link) {
  if (/\.(csv|tsv|txt)$/i.test(file.name)) return (await api("POST", "/files/track", file)).samples;
  stage.play(file);
  /** @type {Row[]} */
  const rows = [];
  const listening = [link.results.listen(({ sample }) => rows.push(sample))];
  return new Promise((resolve, reject) => {
    listening.push(stage.played.listen(() => resolve(rows)));
    listening.push(stage.switched.listen(() => reject(new Error(`The file ${file.name} didn't play to its end.`))));
  }).finally(() => {
    for (const stop of listening) stop();
  });
}
