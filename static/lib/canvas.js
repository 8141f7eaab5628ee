/**
 * A function that asks for `paint` to run at the next repaint, once, however often it is called.
 * @param {() => void} paint
 */
export function painter(paint) {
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
 * A cleared canvas at the screen's resolution, to be drawn on in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 */
export function sheet(canvas) {
  const { clientWidth: width, clientHeight: height } = canvas;
  const [columns, lines] = [width, height].map((side) => Math.round(side * devicePixelRatio));
  if (canvas.width !== columns || canvas.height !== lines) Object.assign(canvas, { width: columns, height: lines });
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.resetTransform();
  pen.clearRect(0, 0, columns, lines);
  pen.scale(devicePixelRatio, devicePixelRatio);
  pen.lineCap = pen.lineJoin = "round";
  return { pen, width, height };
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {number[][]} points of which one alone makes a dot
 * @param {string} colour
 * @param {number} width
 */
export function polyline(pen, points, colour, width) {
  pen.beginPath();
  for (const [x, y] of points) pen.lineTo(x, y);
  if (points.length === 1) pen.lineTo(points[0][0] + width / 100, points[0][1]);
  pen.strokeStyle = colour;
  pen.lineWidth = width;
  pen.stroke();
}

export const darkTheme = matchMedia("(prefers-color-scheme: dark)");
