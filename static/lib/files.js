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
export const downloadTrack = (name, rows) => download(name, trackFile(name, rows));

/**
 * @param {string} name
 * @param {Row[]} rows
 */
export function trackFile(name, rows) {
  const points = rows.some((row) => row[5]) ? Array.from({ length: 21 }, (_, n) => `x${n},y${n},z${n}`) : [];
  const side = rows.some((row) => row[6]) ? ["side"] : [];
  const blanks = Array(3 * points.length).fill(null);
  const cells = (/** @type {Row} */ row) => [...row.slice(0, 5), ...(row[5] ?? blanks), ...side.map(() => row[6])];
  const lines = [["t,x,y,size,hand", ...points, ...side], ...rows.map(cells)].map((row) => `${row.join()}\n`);
  return new File(lines, name, { type: "text/csv" });
}

/**
 * A name that a spreadsheet would take for a formula gets an apostrophe, which handspot takes off again.
 * @param {string} name
 * @param {Label[]} labels
 */
export function downloadLabels(name, labels) {
  const cell = (/** @type {string} */ gesture) => `"${gesture.replace(/^['=+\-@]/, "'$&").replaceAll('"', '""')}"`;
  const lines = labels.map(([gesture, start, end]) => `${cell(gesture)},${start.toFixed(3)},${end.toFixed(3)}\n`);
  download(name, new Blob(["\ufeffgesture,start,end\n", ...lines], { type: "text/csv" }));
}
