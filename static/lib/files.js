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
