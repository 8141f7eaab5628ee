// Sends every frame of a video file, however slow the machine is. Playing it would drop some.

import { link } from "./link.js";

/**
 * The video stays on this computer's disk, and in this page.
 * @param {File} file
 * @param {HTMLVideoElement} video shows the frames as they go
 * @param {boolean} mirrored whether a phone has saved it as a mirror shows it
 * @param {AbortSignal} stopped
 */
export async function sendEveryFrame(file, video, mirrored, stopped) {
  if (!isSecureContext) throw new Error("browsers decode videos only for localhost and HTTPS pages");
  const { ALL_FORMATS, BlobSource, CanvasSink, Input } = await import(
    "../vendor/mediabunny/dist/bundles/mediabunny.min.mjs"
  );
  const input = new Input({ source: new BlobSource(file), formats: ALL_FORMATS });
  try {
    const track = await input.getPrimaryVideoTrack().catch(() => null);
    if (!track || !(await track.canDecode())) throw new Error("it is no track, nor a video that this browser can read");
    let first;
    for await (const { canvas, timestamp } of new CanvasSink(track, { poolSize: 1 }).canvases()) {
      const picture = await createImageBitmap(canvas);
      stopped.throwIfAborted();
      if (first === undefined) show(/** @type {HTMLCanvasElement} */ (canvas), video);
      first ??= timestamp;
      await link.frame({ picture, t: timestamp - first, mirrored });
    }
  } finally {
    input.dispose();
  }
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLVideoElement} video
 */
function show(canvas, video) {
  video.srcObject = canvas.captureStream();
  video.play().catch(() => {}); // stopping at once interrupts it
}
