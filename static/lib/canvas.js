/**
 * Returns a function that schedules `paint` for the next repaint: once, however often it is called until then.
 * @param {() => void} paint
 */
export function oncePerRepaint(paint) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      paint();
    });
  };
}

/**
 * Clears a canvas and gives it the screen's resolution. Returns its context and size, both in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function prepareCanvas(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const columns = Math.round(width * devicePixelRatio);
  const lines = Math.round(height * devicePixelRatio);
  if (canvas.width !== columns || canvas.height !== lines) Object.assign(canvas, { width: columns, height: lines });
  const ctx = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  ctx.resetTransform();
  ctx.clearRect(0, 0, columns, lines);
  ctx.scale(devicePixelRatio, devicePixelRatio);
  ctx.lineCap = ctx.lineJoin = "round";
  return { ctx, width, height };
}

/**
 * Draws a line through the points. A single point makes a dot.
 * @param {CanvasRenderingContext2D} ctx
 * @param {number[][]} points
 * @param {string} colour
 * @param {number} width
 */
export function polyline(ctx, points, colour, width) {
  ctx.beginPath();
  for (const [x, y] of points) ctx.lineTo(x, y);
  if (points.length === 1) {
    const [x, y] = points[0];
    ctx.lineTo(x + width / 100, y); // a line of no length isn't drawn
  }
  ctx.strokeStyle = colour;
  ctx.lineWidth = width;
  ctx.stroke();
}
