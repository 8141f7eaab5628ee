import { html, render } from "../../vendor/lit-html/lit-html.js";
import { stroke } from "../../widgets/stroke.js";

/** @typedef {{ count: number, slide: (number: number) => Promise<HTMLElement>, close: () => unknown }} Deck */

const LESSONS = [
  ["Turn slides with your hand", "Start the camera and raise one finger. Draw this in the air, from the dot.", "next"],
  ["Go back", "The same corner, pointing the other way. Then draw “next” to go on.", "previous"],
  ["Talk as you always do", "Only these shapes count. Pause for a moment, draw, and hold still.", "next"],
  ["Jump to the end", "For when time is up. The keyboard and a clicker keep working too.", "last"],
  ["Jump to the start", "The dot in the corner is filled while your hand is seen.", "first"],
  ["Now bring your own", "Open a PDF; it never leaves this browser. This ends the talk, and can be undone.", "quit"],
];

/**
 * The built-in deck, which teaches the chosen vocabulary's gestures.
 * @param {Chooser} chooser
 * @returns {Deck}
 */
export function lessons(chooser) {
  return {
    count: LESSONS.length,
    async slide(number) {
      const [title, text, gesture] = LESSONS[number - 1];
      const sketch = chooser.current.gestures.find(({ name }) => name.toLowerCase() === gesture)?.stroke;
      const figure = sketch && html`<figure>${stroke(sketch, `The gesture ${gesture}`)}${gesture}</figure>`;
      const slide = Object.assign(document.createElement("div"), { className: "lesson" });
      render(html`<div><h2>${title}</h2><p>${text}</p></div>${figure}`, slide);
      return slide;
    },
    close() {},
  };
}

const PDFJS = "/static/vendor/pdfjs-dist/";
const MOST_PIXELS = 3840; // along a page's longer side

/**
 * The user's PDF, read in this page and sent nowhere.
 * @param {File} file
 * @returns {Promise<Deck>}
 */
export async function openPdf(file) {
  const pdfjs = await import("../../vendor/pdfjs-dist/legacy/build/pdf.min.mjs");
  pdfjs.GlobalWorkerOptions.workerSrc = `${PDFJS}legacy/build/pdf.worker.min.mjs`;
  const loading = pdfjs.getDocument({
    data: await file.arrayBuffer(),
    cMapUrl: `${PDFJS}cmaps/`,
    iccUrl: `${PDFJS}iccs/`,
    standardFontDataUrl: `${PDFJS}standard_fonts/`,
    wasmUrl: `${PDFJS}wasm/`,
  });
  /** @type {Deck["slide"]} */
  const slide = async (number) => {
    const page = await (await loading.promise).getPage(number);
    const { width, height } = page.getViewport({ scale: 1 });
    const pixels = Math.min(Math.max(screen.width * devicePixelRatio, 1920), MOST_PIXELS);
    const viewport = page.getViewport({ scale: pixels / Math.max(width, height) });
    const canvas = Object.assign(document.createElement("canvas"), { role: "img", ariaLabel: `Page ${number}` });
    [canvas.width, canvas.height] = [viewport.width, viewport.height];
    // As for printing, it doesn't wait for repaints, which a covered window never gets.
    await page.render({ canvas, viewport, intent: document.hidden ? "print" : "display" }).promise;
    page.cleanup();
    return canvas;
  };
  try {
    const { numPages } = await loading.promise;
    await slide(1);
    return { count: numPages, slide, close: () => loading.destroy() };
  } catch (error) {
    loading.destroy();
    const locked = /** @type {Error} */ (error).name === "PasswordException";
    const cause = locked ? "is locked with a password. Save a copy without one" : "is not a PDF, or is damaged";
    throw new Error(`The file ${file.name} ${cause}.`);
  }
}
