// Sends every frame of a video file, however slow the machine is. Playing it would drop some.

import { link } from "./link.js";

const MISSING_S = 0.25; // a video may end this much early, which may be the last frame's own length
const PHOTOGRAPH_S = 1.5; // for which a photograph is shown to the tracker
const PHOTOGRAPH_FPS = 20;

const mediabunny = () => import("../vendor/mediabunny/dist/bundles/mediabunny.min.mjs");

/**
 * Sends each frame of a video or photograph, and waits for its result. The file itself never leaves this page.
 * @param {File} file
 * @param {HTMLVideoElement} video shows the frames as they go
 * @param {boolean} mirrored whether a phone has saved it as a mirror shows it
 * @param {AbortSignal} stopped
 */
export async function sendEveryFrame(file, video, mirrored, stopped) {
  if (file.type.startsWith("image/")) return sendPhotograph(file, mirrored, stopped);
  if (!isSecureContext) throw new Error("browsers decode videos only for localhost and HTTPS pages");
  const { ALL_FORMATS, BlobSource, CanvasSink, Input } = await mediabunny();
  const input = new Input({ source: new BlobSource(file), formats: ALL_FORMATS });
  try {
    const track = await input.getPrimaryVideoTrack().catch(() => null);
    if (!track || !(await track.canDecode()))
      throw new Error("it is no track, nor a video that this browser can read; MP4 with H.264 and WebM usually work");
    const damage = await damageOf(file);
    if (damage) throw new Error(damage);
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
 * Returns a complaint if a video's packets end before its header says that they do, and otherwise "". A browser would
 * play such a video without a word.
 * @param {File} file
 */
export async function damageOf(file) {
  const { ALL_FORMATS, BlobSource, EncodedPacketSink, Input } = await mediabunny();
  const input = new Input({ source: new BlobSource(file), formats: ALL_FORMATS });
  try {
    // The seconds at which the packets end. A file's length may be that of its sound, so every track counts.
    let videoEnd = 0;
    let fileEnd = 0;
    for (const track of await input.getTracks()) {
      for await (const { timestamp, duration } of new EncodedPacketSink(track).packets()) {
        fileEnd = Math.max(fileEnd, timestamp + duration);
        if (track.isVideoTrack()) videoEnd = Math.max(videoEnd, timestamp + duration);
      }
    }
    const promised = (await input.getDurationFromMetadata()) ?? 0;
    return fileEnd < promised - MISSING_S ? `the video is cut off or damaged at ${videoEnd.toFixed(1)} s` : "";
  } catch {
    return ""; // whoever plays or decodes it finds that out
  } finally {
    input.dispose();
  }
}

/**
 * Sends a photograph again and again, as if the hand in it were held still.
 * @param {File} file
 * @param {boolean} mirrored
 * @param {AbortSignal} stopped
 */
async function sendPhotograph(file, mirrored, stopped) {
  const photograph = await createImageBitmap(file).catch(() => {
    throw new Error("this browser can't read the picture; save it as JPEG");
  });
  for (let n = 0; n < PHOTOGRAPH_S * PHOTOGRAPH_FPS; n++) {
    stopped.throwIfAborted();
    await link.frame({ picture: await createImageBitmap(photograph), t: n / PHOTOGRAPH_FPS, mirrored });
  }
}

/**
 * Has a video element show whatever is drawn on a canvas.
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLVideoElement} video
 */
function show(canvas, video) {
  video.srcObject = canvas.captureStream();
  video.play().catch(() => {}); // stopping at once interrupts it
}
