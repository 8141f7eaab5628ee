// The web worker that owns the socket and sends the frames. Browsers throttle a hidden page's timers, but not its
// workers'. link.js is the page's end of it.

import { io } from "../vendor/socket.io-client/dist/socket.io.esm.min.js";
import { readCamera, Ticker } from "./capture.js";
import { Connection } from "./connection.js";
import { FrameEncoder } from "./encoder.js";
import { Outbox } from "./outbox.js";

const toPage = (/** @type {object} */ message) => postMessage(message);

const connection = new Connection(io({ transports: ["websocket"], reconnectionDelayMax: 2000 }), toPage);
const encoder = new FrameEncoder();
const outbox = new Outbox(connection, encoder, toPage);
const ticker = new Ticker(() => toPage({ type: "tick" }));

/** @type {Record<string, (message: any) => unknown>} What to do with each type of message from the page. */
const handlers = {
  call: (call) => outbox.addCall(call),
  frame: (frame) => outbox.addFrame(frame),
  camera: ({ frames }) => readCamera(frames, outbox),
  tick: () => ticker.start(),
  ticked: () => ticker.acknowledge(),
  mayFire({ mayFire }) {
    outbox.mayFire = mayFire;
  },
  rotate({ degrees }) {
    encoder.rotate = degrees;
  },
  halt() {
    ticker.stop();
    outbox.halt();
  },
};
addEventListener("message", ({ data }) => handlers[data.type](data));
