/** @typedef {{ count: number, slide: (number: number) => Promise<HTMLElement>, close: () => unknown }} Deck */

const PDFJS = new URL("../../vendor/pdfjs-dist/", import.meta.url).href;
const MOST_PIXELS = 3840; // along a page's longer side

/**
 * Opens the user's PDF as a deck of slides. It is read in this page, and sent nowhere.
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
    canvas.width = viewport.width;
    canvas.height = viewport.height;
    // With the intent to print, pdf.js doesn't wait for repaints, which a covered window never gets.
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
