// Sends every frame of a video file, however slow the machine is. Playing it would drop some.

import { link } from "./link.js";

const MISSING_S = 0.25; // less may be the last frame's own length
const [PHOTOGRAPH_S, PHOTOGRAPH_FPS] = [1.5, 20];

const mediabunny = () => import("../vendor/mediabunny/dist/bundles/mediabunny.min.mjs");

/**
 * The video stays on this computer's disk, and in this page.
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
    if (!track || !(await track.canDecode())) throw new Error("it is no track, nor a video that this browser can read");
    const fault = await faultOf(file);
    if (fault) throw new Error(fault);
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
 * Says so if a video's pictures end before its header says that they do. A browser would play those without a word.
 * @param {File} file
 */
export async function faultOf(file) {
  const { ALL_FORMATS, BlobSource, EncodedPacketSink, Input } = await mediabunny();
  const input = new Input({ source: new BlobSource(file), formats: ALL_FORMATS });
  try {
    let [ofVideo, ofAny] = [0, 0]; // where the packets end; a file's length may be that of its sound
    for (const track of await input.getTracks()) {
      for await (const { timestamp, duration } of new EncodedPacketSink(track).packets()) {
        ofAny = Math.max(ofAny, timestamp + duration);
        if (track.isVideoTrack()) ofVideo = Math.max(ofVideo, timestamp + duration);
      }
    }
    const promised = (await input.getDurationFromMetadata()) ?? 0;
    return ofAny < promised - MISSING_S ? `the video is cut off or damaged at ${ofVideo.toFixed(1)} s` : "";
  } catch {
    return ""; // whoever plays or decodes it finds that out
  } finally {
    input.dispose();
  }
}

/**
 * As if the hand in it were held still.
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
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLVideoElement} video
 */
function show(canvas, video) {
  video.srcObject = canvas.captureStream();
  video.play().catch(() => {}); // stopping at once interrupts it
}
