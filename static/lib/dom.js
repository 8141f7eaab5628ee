/**
 * The element that a template promises.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} within
 * @returns {T}
 */
export function find(selector, type, within = document) {
  const element = within.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`The page has no ${selector}`);
  return element;
}

/**
 * Wraps a handler so that the page says why it failed, until the user next clicks or types.
 * @template {unknown[]} A
 * @param {(...args: A) => unknown} handler
 * @returns {(...args: A) => Promise<void>}
 */
export function attempt(handler) {
  return async (...args) => {
    const problem = find("#problem", HTMLElement);
    try {
      await handler(...args);
    } catch (error) {
      problem.textContent = sentence(error instanceof Error ? error.message : String(error));
      for (const type of ["click", "input", "submit"]) {
        addEventListener(type, () => problem.replaceChildren(), { once: true, capture: true });
      }
    }
  };
}

/**
 * A form's listener that hands what was typed to `action`, and shows why it failed.
 * @param {(typed: FormData, form: HTMLFormElement) => unknown} action
 */
export function submits(action) {
  return attempt((/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    return action(new FormData(form, event.submitter), form);
  });
}

/** @param {string} text */
export function sentence(text) {
  return text && text[0].toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
}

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

/**
 * Wraps slow work so that calls made while it runs come down to one more run after it.
 * @param {() => Promise<void>} work
 */
export function latest(work) {
  let [running, again] = [false, false];
  return async () => {
    again = true;
    if (running) return;
    running = true;
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
}
