const MARGIN = 12; // pixels from the top of a text to its first baseline
const LINE = 15; // pixels from one line to the next

/**
 * Returns a PNG of the lanes' traces and tables as they stand on the page, each with its name.
 * @param {HTMLElement} lanes
 * @returns {Promise<Blob>}
 */
export function pictureOf(lanes) {
  const whole = lanes.getBoundingClientRect();
  const canvas = new OffscreenCanvas(whole.width * devicePixelRatio, whole.height * devicePixelRatio);
  const ctx = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  ctx.scale(devicePixelRatio, devicePixelRatio);
  const { backgroundColor, color } = getComputedStyle(document.body);
  ctx.fillStyle = backgroundColor;
  ctx.fillRect(0, 0, whole.width, whole.height);
  ctx.translate(-whole.left, -whole.top);
  ctx.fillStyle = color;
  ctx.font = "13px system-ui";
  const words = ".lane > :is(select, .summary), .chart :is(strong, .share, p, text, select, .key span), .candidates li";
  for (const element of lanes.querySelectorAll(`canvas, .key i, .swatch path, ${words}`)) {
    const box = element.getBoundingClientRect();
    const isScrolledAway = box.bottom > (element.closest(".candidates")?.getBoundingClientRect().bottom ?? Infinity);
    if (!box.width || isScrolledAway) continue;
    ctx.save();
    if (element instanceof HTMLCanvasElement) ctx.drawImage(element, box.left, box.top, box.width, box.height);
    else if (element.matches(words)) drawWords(ctx, element, box);
    else drawColours(ctx, element, box);
    ctx.restore();
  }
  return canvas.convertToBlob();
}

/**
 * Draws an element's text in its place. A paragraph is wrapped to its width.
 * @param {OffscreenCanvasRenderingContext2D} ctx
 * @param {Element} element
 * @param {DOMRect} box
 */
function drawWords(ctx, element, { left, top, width }) {
  const { textContent } = element instanceof HTMLSelectElement ? (element.selectedOptions[0] ?? element) : element;
  const lines = [""];
  for (const word of textContent.trim().split(/\s+/)) {
    const isFull = element.matches("p") && ctx.measureText(`${lines.at(-1)}${word}`).width > width;
    if (isFull) lines.push("");
    lines[lines.length - 1] += `${word} `;
  }
  for (const [n, line] of lines.entries()) ctx.fillText(line, left, top + MARGIN + n * LINE, width);
}

/**
 * Fills an element's place with its colour or gradient. It is a part of the key, or a trace's swatch.
 * @param {OffscreenCanvasRenderingContext2D} ctx
 * @param {Element} element
 * @param {DOMRect} box
 */
function drawColours(ctx, element, { left, top, width, height }) {
  const { backgroundColor, backgroundImage, stroke } = getComputedStyle(element);
  const colours = backgroundImage.match(/rgba?\(.*?\)/g) ?? [element.matches("path") ? stroke : backgroundColor];
  const gradient = ctx.createLinearGradient(left, 0, left + width, 0);
  for (const [n, colour] of colours.entries()) gradient.addColorStop(n / Math.max(colours.length - 1, 1), colour);
  ctx.fillStyle = gradient;
  ctx.fillRect(left, top, width, Math.max(height, 3));
}
