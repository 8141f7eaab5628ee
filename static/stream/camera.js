// Opens this browser's camera or plays a video file, and hands the frames to the worker.

import { link } from "./link.js";
import { drawUpright, turnedSize } from "./mounting.js";

const SYSTEM_ADVICE =
  "allow this browser to use it in the system's settings, under Privacy & Security and then Camera, and restart the browser.";

/**
 * What to tell the user for each error's name. Firefox finds no camera if the system blocks it.
 * @type {Record<string, string>}
 */
const REASONS = {
  NotAllowedError: "The camera was refused. Allow it for this page, beside the address, and try again.",
  NotFoundError: `No camera was found. Plug one in, or draw on the picture with the mouse. If there is one: ${SYSTEM_ADVICE}`,
  NotReadableError: "The camera is busy. Close the other program that is using it, and try again.",
  OverconstrainedError: "That camera is gone. Choose another.",
};
REASONS.AbortError = REASONS.NotReadableError; // Firefox's name for it

/**
 * Opens a camera, or throws the reason in plain words.
 * @param {string} deviceId empty for the browser's choice
 */
export async function openCamera(deviceId) {
  if (!navigator.mediaDevices) throw new Error("Browsers give the camera only to localhost and HTTPS pages.");
  const choice = deviceId ? { deviceId: { exact: deviceId } } : { facingMode: "user" };
  try {
    return await navigator.mediaDevices.getUserMedia({
      video: { ...choice, height: { ideal: 720 }, frameRate: { ideal: 30 } },
    });
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    if (name === "NotAllowedError" && /system/i.test(message))
      throw new Error(`The system blocks the camera: ${SYSTEM_ADVICE}`);
    if (name === "OverconstrainedError" && !deviceId) throw new Error(REASONS.NotFoundError); // WebKit's name for it
    throw new Error(REASONS[name] ?? `The camera didn't start: ${message}`);
  }
}

/** Returns the cameras that this browser knows of. */
export async function cameras() {
  return (await navigator.mediaDevices.enumerateDevices()).filter(({ kind }) => kind === "videoinput");
}

/**
 * Shows a camera and sends its frames.
 * @param {MediaStream} stream
 * @param {HTMLVideoElement} video
 * @returns {() => void} a function that releases the camera
 */
export function sendCamera(stream, video) {
  const [track] = stream.getVideoTracks();
  video.srcObject = stream;
  video.play().catch(() => {}); // stopping at once interrupts it
  let stopTicks = () => {};
  if ("MediaStreamTrackProcessor" in window) {
    const frames = new MediaStreamTrackProcessor({ track, maxBufferSize: 1 }).readable;
    link.post({ type: "camera", frames }, [frames]);
  } else {
    // The frames can't be handed over as a stream, so one is taken from the video at each tick of the worker's timer.
    const startedAt = performance.now();
    stopTicks = link.ticks.listen(() => {
      const t = (performance.now() - startedAt) / 1000;
      sendPicture(video, t).finally(() => link.post({ type: "ticked" }));
    });
    link.post({ type: "tick" });
  }
  return () => {
    stopTicks();
    track.stop();
    video.srcObject = null;
  };
}

/**
 * Plays a video file and sends its frames. It stays on this computer's disk, and in this page.
 * @param {File} file
 * @param {HTMLVideoElement} video
 * @param {boolean} mirrored whether a phone has saved it as a mirror shows it
 * @returns {() => void} a function that stops the video
 */
export function sendFile(file, video, mirrored) {
  const url = URL.createObjectURL(file);
  let request = 0;
  const next = () => {
    request = video.requestVideoFrameCallback((_, { mediaTime }) => {
      sendPicture(video, mediaTime, mirrored);
      next();
    });
  };
  // A hidden page gets no frames, so the file waits.
  const playIfVisible = () => {
    if (document.hidden) video.pause();
    else video.play().catch(() => {});
  };
  document.addEventListener("visibilitychange", playIfVisible);
  video.src = url;
  next();
  playIfVisible();
  return () => {
    document.removeEventListener("visibilitychange", playIfVisible);
    video.cancelVideoFrameCallback(request);
    video.removeAttribute("src");
    video.load();
    URL.revokeObjectURL(url);
  };
}

/**
 * Sends the picture that a video shows now, unless the video gets another source meanwhile.
 * @param {HTMLVideoElement} video
 * @param {number} t
 */
async function sendPicture(video, t, mirrored = false) {
  if (video.readyState < video.HAVE_CURRENT_DATA) return;
  const captured = performance.timeOrigin + performance.now();
  const source = video.srcObject ?? video.src;
  const picture = await createImageBitmap(video);
  if (source !== (video.srcObject ?? video.src)) picture.close();
  else link.post({ type: "frame", picture, t, captured, mirrored }, [picture]);
}

const PATCH = 7; // pixels across

/**
 * Returns the colours round a click on the mirrored picture, each as #rrggbb.
 * @param {MouseEvent} click
 * @param {HTMLVideoElement} video
 * @param {number} rotate
 */
export function coloursAt(click, video, rotate) {
  const [width, height] = turnedSize(video.videoWidth, video.videoHeight, rotate);
  const shown = new OffscreenCanvas(width, height);
  const contextOf = (/** @type {OffscreenCanvas} */ canvas) =>
    /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  drawUpright(contextOf(shown), video, rotate, !video.classList.contains("mirrored"));
  const box = video.getBoundingClientRect();
  const x = ((click.clientX - box.left) / box.width) * width;
  const y = ((click.clientY - box.top) / box.height) * height;
  const ctx = contextOf(new OffscreenCanvas(PATCH, PATCH));
  ctx.drawImage(shown, x - PATCH, y - PATCH, 2 * PATCH, 2 * PATCH, 0, 0, PATCH, PATCH);
  const pixels = new DataView(ctx.getImageData(0, 0, PATCH, PATCH).data.buffer);
  return Array.from({ length: PATCH ** 2 }, (_, pixel) => {
    const rgb = pixels.getUint32(4 * pixel) >>> 8; // the lowest byte is alpha
    return `#${rgb.toString(16).padStart(6, "0")}`;
  });
}
