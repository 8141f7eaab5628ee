// Shows a camera that the server watches, and sends its frames back, so that every page works on it as on its own.

import { proof } from "../lib/proof.js";
import { link } from "./link.js";
import { isSilenced } from "./turn.js";

const RETRY_MS = 1000;

/**
 * @param {number} id
 * @param {HTMLVideoElement} video
 * @param {{ lacksPicture: () => void, refused: (why: string) => void }} tell
 * @returns {() => void} stops it
 */
export function sendSavedCamera(id, video, tell) {
  const stopped = new AbortController();
  const canvas = document.createElement("canvas");
  const began = performance.now();
  let last = "";

  /** @param {Response} response */
  async function show(response) {
    last = response.headers.get("X-Time") ?? "";
    const picture = await createImageBitmap(await response.blob());
    if (stopped.signal.aborted) return picture.close();
    if (canvas.width !== picture.width || canvas.height !== picture.height)
      Object.assign(canvas, { width: picture.width, height: picture.height });
    canvas.getContext("2d", { alpha: false })?.drawImage(picture, 0, 0);
    if (!video.srcObject) {
      video.srcObject = canvas.captureStream();
      video.play().catch(() => {}); // stopping at once interrupts it
    }
    const now = performance.now();
    link.post({ type: "frame", picture, t: (now - began) / 1000, captured: performance.timeOrigin + now }, [picture]);
  }

  async function next() {
    const query = new URLSearchParams({ teaching: String(isSilenced()), ...(last ? { after: last } : {}) });
    const options = { headers: { "X-Handspot-Token": proof() }, signal: stopped.signal };
    const response = await fetch(`/api/cameras/${id}/picture?${query}`, options);
    if (response.status === 200) await show(response);
    else if (response.status === 204) tell.lacksPicture();
    else if ([403, 404].includes(response.status)) tell.refused((await response.json()).error);
    else throw new Error(response.statusText);
  }

  (async () => {
    while (!stopped.signal.aborted) await next().catch(() => new Promise((resolve) => setTimeout(resolve, RETRY_MS)));
  })();
  return () => {
    stopped.abort();
    video.srcObject = null;
  };
}
