// Shows a camera that the server watches, and sends its frames back, so that every page works on it as on its own.

import { proof } from "../lib/proof.js";
import { isSilenced } from "./action-lock.js";
import { link } from "./link.js";

const RETRY_MS = 1000;

/**
 * Fetches a saved camera's pictures one after another, shows each in `video`, and sends it to the spotter.
 * @param {number} id
 * @param {HTMLVideoElement} video
 * @param {{ lacksPicture: () => void, refused: (why: string) => void }} callbacks
 * @returns {() => void} a function that stops it
 */
export function sendSavedCamera(id, video, callbacks) {
  const stopped = new AbortController();
  const canvas = document.createElement("canvas");
  const began = performance.now();
  let lastTime = ""; // the server's time of the last picture, so that it sends only a newer one

  /** @param {Response} response */
  async function show(response) {
    lastTime = response.headers.get("X-Time") ?? "";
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
    const query = new URLSearchParams({ teaching: String(isSilenced()) });
    if (lastTime) query.set("after", lastTime);
    const options = { headers: { "X-Handspot-Token": proof() }, signal: stopped.signal };
    const response = await fetch(`/api/cameras/${id}/picture?${query}`, options);
    video.classList.toggle("stale", response.status === 204);
    if (response.status === 200) await show(response);
    else if (response.status === 204) callbacks.lacksPicture();
    else if ([403, 404].includes(response.status)) callbacks.refused((await response.json()).error);
    else throw new Error(response.statusText);
  }

  async function poll() {
    while (!stopped.signal.aborted) {
      try {
        await next();
      } catch {
        await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
      }
    }
  }

  poll();
  return () => {
    stopped.abort();
    video.classList.remove("stale");
    video.srcObject = null;
  };
}
