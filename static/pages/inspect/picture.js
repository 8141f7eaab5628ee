const MARGIN = 12;
const LINE = 15;

/**
 * A picture of the lanes' traces and tables as they stand on the page, each with its name.
 * @param {HTMLElement} lanes
 * @returns {Promise<Blob>}
 */
export function pictureOf(lanes) {
  const whole = lanes.getBoundingClientRect();
  const canvas = new OffscreenCanvas(whole.width * devicePixelRatio, whole.height * devicePixelRatio);
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  const { backgroundColor, color } = getComputedStyle(document.body);
  pen.fillStyle = backgroundColor;
  pen.fillRect(0, 0, whole.width, whole.height);
  pen.translate(-whole.left, -whole.top);
  pen.fillStyle = color;
  pen.font = "13px system-ui";
  const words = ".lane > :is(select, .summary), .chart :is(strong, .share, p, text, select, .key span), .candidates li";
  for (const element of lanes.querySelectorAll(`canvas, .key i, .swatch path, ${words}`)) {
    const box = element.getBoundingClientRect();
    const isScrolledAway = box.bottom > (element.closest(".candidates")?.getBoundingClientRect().bottom ?? Infinity);
    if (!box.width || isScrolledAway) continue;
    pen.save();
    if (element instanceof HTMLCanvasElement) pen.drawImage(element, box.left, box.top, box.width, box.height);
    else if (element.matches(words)) drawWords(pen, element, box);
    else drawColours(pen, element, box);
    pen.restore();
  }
  return canvas.convertToBlob();
}

/**
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {Element} element
 * @param {DOMRect} box
 */
function drawWords(pen, element, { left, top, width }) {
  const { textContent } = element instanceof HTMLSelectElement ? (element.selectedOptions[0] ?? element) : element;
  const lines = [""];
  for (const word of textContent.trim().split(/\s+/)) {
    const isFull = element.matches("p") && pen.measureText(`${lines.at(-1)}${word}`).width > width;
    lines.push(`${isFull ? "" : lines.pop()}${word} `);
  }
  for (const [n, line] of lines.entries()) pen.fillText(line, left, top + MARGIN + n * LINE, width);
}

/**
 * Of a part of the key, or of a trace's swatch.
 * @param {OffscreenCanvasRenderingContext2D} pen
 * @param {Element} element
 * @param {DOMRect} box
 */
function drawColours(pen, element, { left, top, width, height }) {
  const { backgroundColor, backgroundImage, stroke } = getComputedStyle(element);
  const colours = backgroundImage.match(/rgba?\(.*?\)/g) ?? [element.matches("path") ? stroke : backgroundColor];
  const gradient = pen.createLinearGradient(left, 0, left + width, 0);
  for (const [n, colour] of colours.entries()) gradient.addColorStop(n / Math.max(colours.length - 1, 1), colour);
  pen.fillStyle = gradient;
  pen.fillRect(left, top, width, Math.max(height, 3));
}
