// Owns the socket and sends the frames. Browsers throttle a hidden page's timers, but not its workers'.
//
// One message is in flight at a time, and only the newest frame waits, so a slow server costs frames
// and never builds up lag.

import { io } from "../vendor/socket.io-client/dist/socket.io.esm.min.js";
import { drawUpright, turned } from "./mounting.js";

const ANSWER_WITHIN_MS = 10_000;
const [LINES, LINES_IN_DETAIL] = [480, 720];
const MOST_COLUMNS = 1920;
const JPEG_QUALITY = 0.8;
const MOST_SAMPLES = 500;
const TIMER_FPS = 30;
const ASK_AGAIN_MS = 3000; // after a full server has turned us away

/** @typedef {{ picture: VideoFrame | ImageBitmap, t: number, captured?: number, mirrored?: boolean, id?: number }} Frame */
/** @typedef {{ event: string, data: any, id?: number, captured?: number }} Call */

const socket = io({ transports: ["websocket"], reconnectionDelayMax: 2000 });
const canvas = new OffscreenCanvas(1, 1);

/** @type {Call[]} */
const calls = [];
/** @type {Frame | undefined} */
let newest;
/** @type {unknown} The latest "open", to be repeated to a server that has restarted. */
let opening;
let isOpen = false; // the server has a spotter for the frames
/** @type {Call | undefined} A "record" that waits for that. */
let recording;
let detail = false; // the hand is far away, or may be
let sending = false;
let run = 0; // counts sources, so that a stopped one's frames are dropped
let timer = 0;
let dropped = 0; // frames, since the last one that was sent
let answersHttp = false; // though the socket has just failed
let blocked = false; // that has happened twice running, so it isn't a server that is just starting
let ticking = false; // the page hasn't finished with the last tick
let acts = false; // whether the gestures in these frames may fire actions
let rotate = 0; // degrees by which they must be turned

socket.on("connect", () => {
  [blocked, answersHttp, isOpen] = [false, false, false];
  if (opening) calls.unshift({ event: "open", data: opening });
  postMessage({ type: "connection", state: "up" });
  send();
});
for (const event of ["disconnect", "connect_error"]) {
  socket.on(event, (/** @type {any} */ cause) => {
    if (cause?.data?.full) return waitForRoom(cause.message);
    if (cause === "io client disconnect") return;
    postMessage({ type: "connection", state: socket.active ? (blocked ? "blocked" : "down") : "refused" });
    if (event === "connect_error" && socket.active) findOutIfBlocked();
    for (const { id } of calls.splice(0)) giveUp(id);
    dropFrame();
  });
}
socket.onAny((event, data) => postMessage({ type: "news", event, data }));

/** @type {Record<string, (message: any) => unknown>} */
const handlers = {
  /** @param {Call} call */
  call(call) {
    if (call.event === "open") opening = call.data;
    const last = calls.at(-1);
    if (call.event === "samples" && last?.event === "samples" && last.data.samples.length < MOST_SAMPLES / 2) {
      last.data.samples.push(...call.data.samples);
    } else calls.push(call);
    send();
  },

  /** @param {{ frames: ReadableStream<VideoFrame> }} message */
  async camera({ frames }) {
    const [reader, mine] = [frames.getReader(), run];
    let first;
    let offset = Infinity; // from the camera's clock to ours, taken from the frame that arrived soonest
    for (let read = await reader.read(); !read.done; read = await reader.read()) {
      const picture = read.value;
      if (mine !== run) return picture.close();
      first ??= picture.timestamp;
      offset = Math.min(offset, now() - picture.timestamp / 1000);
      handlers.frame({ picture, t: (picture.timestamp - first) / 1e6, captured: picture.timestamp / 1000 + offset });
    }
  },

  // For browsers that can't hand a camera to a worker. The page's own timers and repaints stop when it is covered.
  tick() {
    ticking = false;
    timer = setInterval(() => {
      if (!ticking) postMessage({ type: "tick" });
      ticking = true;
    }, 1000 / TIMER_FPS);
  },

  ticked() {
    ticking = false;
  },

  /** @param {Frame} frame */
  frame(frame) {
    if (newest && socket.connected && isOpen) dropped += 1;
    dropFrame();
    newest = frame;
    send();
  },

  /** @param {{ acts: boolean }} message */
  acts(message) {
    acts = message.acts;
  },

  /** @param {{ degrees: number }} message */
  rotate({ degrees }) {
    rotate = degrees;
  },

  halt() {
    run += 1;
    acts = false;
    clearInterval(timer);
    dropFrame();
  },
};
addEventListener("message", ({ data }) => handlers[data.type](data));

/** @param {number | undefined} id of what the page may be waiting for */
function giveUp(id) {
  postMessage({ type: "answer", id, answer: { offline: true } });
}

function dropFrame() {
  if (newest?.id) giveUp(newest.id);
  newest?.picture.close();
  newest = undefined;
}

/**
 * Asks again later, on a new connection, which may reach a worker that has room.
 * @param {string} reason
 */
function waitForRoom(reason) {
  socket.disconnect();
  postMessage({ type: "connection", state: "full", reason });
  setTimeout(() => socket.connect(), ASK_AGAIN_MS);
}

async function findOutIfBlocked() {
  const answer = await fetch("/health").catch(() => undefined);
  blocked = answersHttp && Boolean(answer?.ok);
  answersHttp = Boolean(answer?.ok);
}

function now() {
  return performance.timeOrigin + performance.now();
}

async function send() {
  if (sending) return;
  sending = true;
  try {
    while (socket.connected && (calls.length || (newest && isOpen))) {
      const mine = run;
      const call = calls.shift() ?? (await encodeNewest());
      if (call.event === "frame" && mine !== run) {
        giveUp(call.id);
        continue;
      }
      if (!isOpen && !call.id && call.event === "record") recording = call;
      if (!isOpen && !call.id && ["samples", "record"].includes(call.event)) continue;
      const answer = await socket
        .timeout(ANSWER_WITHIN_MS)
        .emitWithAck(call.event, call.data)
        .catch(() => ({ offline: true }));
      if (call.event === "open") isOpen = Boolean(answer.lanes);
      if (isOpen && recording) calls.unshift(recording);
      if (isOpen) recording = undefined;
      if (call.event === "frame") detail = Boolean(answer.results?.[0].detail);
      if (answer.full) waitForRoom(answer.error);
      postMessage({ type: "answer", id: call.id, answer, run: mine, captured: call.captured });
    }
  } finally {
    sending = false;
  }
}

/** @returns {Promise<Call>} */
async function encodeNewest() {
  const { picture, t, captured, mirrored, id } = /** @type {Frame} */ (newest);
  newest = undefined;
  const [width, height] =
    "displayWidth" in picture
      ? turned(picture.displayWidth, picture.displayHeight, rotate)
      : turned(picture.width, picture.height, rotate);
  const scale = Math.min(
    1,
    (detail || id ? LINES_IN_DETAIL : LINES) / Math.min(width, height),
    MOST_COLUMNS / Math.max(width, height),
  );
  const size = { width: Math.round(width * scale), height: Math.round(height * scale) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const pen = canvas.getContext("2d", { alpha: false, willReadFrequently: true });
  if (pen) drawUpright(pen, picture, rotate, Boolean(mirrored));
  picture.close();
  const jpeg = await (await canvas.convertToBlob({ type: "image/jpeg", quality: JPEG_QUALITY })).arrayBuffer();
  const data = { t, jpeg, acts, dropped: Math.min(dropped, 10_000) };
  dropped = 0;
  return { event: "frame", data, captured, id };
}
