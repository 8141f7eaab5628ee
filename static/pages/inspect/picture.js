const MARGIN = 12;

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
  const shown = "canvas, .lane > select, .chart :is(strong, .share, p, text, .key span), .candidates li";
  for (const element of lanes.querySelectorAll(shown)) {
    const { left, top, width, height } = element.getBoundingClientRect();
    const { textContent } = element instanceof HTMLSelectElement ? (element.selectedOptions[0] ?? element) : element;
    if (!width) continue;
    if (element instanceof HTMLCanvasElement) pen.drawImage(element, left, top, width, height);
    else pen.fillText(textContent, left, top + MARGIN, width);
  }
  return canvas.convertToBlob();
}
