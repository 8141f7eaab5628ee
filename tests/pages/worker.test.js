// The worker's outbox and connection together, on a socket that the test answers for.

import assert from "node:assert/strict";
import { EventEmitter } from "node:events";
import { test } from "node:test";
import { readCamera, Ticker } from "../../static/stream/capture.js";
import { Connection } from "../../static/stream/connection.js";
import { Outbox } from "../../static/stream/outbox.js";
import { settled } from "./support.js";

const OPENED = { lanes: [{}] };
const TRACKED = { results: [{}] };

/** As much of a Socket.IO client as the worker uses. */
class FakeSocket extends EventEmitter {
  connected = false;
  active = true;
  sent = [];
  #inFlight;

  onAny() {}

  timeout() {
    return this;
  }

  emitWithAck(event, data) {
    this.sent.push({ event, data: structuredClone(data) });
    return new Promise((resolve, reject) => {
      this.#inFlight = { resolve, reject };
    });
  }

  connect() {
    this.connected = true;
    this.emit("connect");
  }

  disconnect(reason = "io client disconnect") {
    this.connected = false;
    this.emit("disconnect", reason);
    this.#inFlight?.reject(new Error("disconnected"));
  }

  /** Answers the message that is in flight, and lets the worker send the next. */
  async answer(answer) {
    await settled();
    this.#inFlight.resolve(answer);
    await settled();
  }

  get events() {
    return this.sent.map(({ event }) => event);
  }

  get frames() {
    return this.sent.filter(({ event }) => event === "frame").map(({ data }) => data);
  }
}

function connectedWorker() {
  const socket = new FakeSocket();
  const encoder = { encode: async () => "jpeg" };
  const messages = [];
  const toPage = (message) => messages.push(message);
  const outbox = new Outbox(new Connection(socket, toPage), encoder, toPage);
  socket.connect();
  const answerTo = (id) => messages.find((message) => message.id === id)?.answer;
  const states = () => messages.filter(({ type }) => type === "connection").map(({ state }) => state);
  return { socket, encoder, outbox, messages, answerTo, states };
}

/** Returns a worker whose server has opened a spotter, with nothing sent since. */
async function openedWorker() {
  const worker = connectedWorker();
  worker.outbox.addCall({ event: "open", data: { vocabulary: "digits" } });
  await worker.socket.answer(OPENED);
  worker.socket.sent.length = 0;
  return worker;
}

function picture(timestamp) {
  return {
    timestamp,
    isClosed: false,
    close() {
      this.isClosed = true;
    },
  };
}

const frame = (t, fields) => ({ t, picture: picture(), ...fields });

test("one frame is in flight, only the newest waits, and the server is told how many were dropped", async () => {
  const { socket, outbox } = await openedWorker();
  const frames = [1, 2, 3, 4].map((t) => frame(t));
  for (const one of frames) outbox.addFrame(one);
  await settled();
  assert.equal(socket.frames.length, 1);
  await socket.answer(TRACKED);
  outbox.addFrame(frame(5));
  outbox.addFrame(frame(6));
  await socket.answer(TRACKED);
  const sent = socket.frames.map(({ t }) => t);
  const dropped = socket.frames.reduce((sum, { dropped }) => sum + dropped, 0);
  assert.deepEqual(sent, [1, 4, 6]);
  assert.equal(dropped, 3);
  assert.ok(frames[1].picture.isClosed && frames[2].picture.isClosed);
});

test("calls keep their order, and go before the frame that waits", async () => {
  const { socket, outbox } = await openedWorker();
  outbox.addCall({ event: "watch", data: {} });
  outbox.addFrame(frame(1));
  outbox.addCall({ event: "record", data: {} });
  outbox.addCall({ event: "end", data: {} });
  for (let n = 0; n < 3; n++) await socket.answer({});
  assert.deepEqual(socket.events, ["watch", "record", "end", "frame"]);
});

test("samples that wait are sent together, in batches that the server accepts", async () => {
  const { socket, outbox } = await openedWorker();
  for (let n = 0; n < 301; n++) outbox.addCall({ event: "samples", data: { samples: [n] } });
  await socket.answer({});
  await socket.answer({});
  const batches = socket.sent.map(({ data }) => data.samples);
  const sizes = batches.map((batch) => batch.length);
  assert.deepEqual(sizes, [1, 250, 50]);
  assert.deepEqual(batches.flat(), [...Array(301).keys()]);
});

test("a stopped source's frames are dropped, whether they wait or are being encoded", async () => {
  const { socket, outbox, answerTo } = await openedWorker();
  outbox.addFrame(frame(1, { id: 11 }));
  outbox.addFrame(frame(2, { id: 12 }));
  outbox.halt();
  await settled();
  assert.deepEqual(socket.sent, []);
  assert.deepEqual([answerTo(11), answerTo(12)], [{ offline: true }, { offline: true }]);
});

test("a late answer is marked as the stopped source's, and the next source fires no actions", async () => {
  const { socket, outbox, messages } = await openedWorker();
  outbox.mayFire = true;
  outbox.addFrame(frame(1, { captured: 1000 }));
  await settled();
  outbox.halt();
  outbox.addFrame(frame(0, { captured: 2000 }));
  await socket.answer(TRACKED);
  await socket.answer(TRACKED);
  const runOf = (captured) => messages.find((message) => message.captured === captured).run;
  const mayFire = socket.frames.map((frame) => frame.may_fire);
  assert.deepEqual([runOf(1000), runOf(2000)], [0, 1]);
  assert.deepEqual(mayFire, [true, false]);
});

test("after a restart of the server, the latest open is repeated before any frame", async () => {
  const { socket, outbox, states } = await openedWorker();
  outbox.addCall({ event: "open", data: { vocabulary: "slides" } });
  await socket.answer(OPENED);
  socket.disconnect("transport close");
  socket.sent.length = 0;
  outbox.addFrame(frame(1));
  outbox.addFrame(frame(2));
  socket.connect();
  await socket.answer(OPENED);
  assert.deepEqual(socket.sent, [
    { event: "open", data: { vocabulary: "slides" } },
    { event: "frame", data: { t: 2, jpeg: "jpeg", may_fire: false, dropped: 0 } },
  ]);
  assert.deepEqual(states(), ["up", "down", "up"]);
});

test("a lost connection answers the calls that are in flight and those that wait", async () => {
  const { socket, outbox, answerTo } = await openedWorker();
  outbox.addCall({ event: "watch", data: {}, id: 1 });
  outbox.addCall({ event: "end", data: {}, id: 2 });
  socket.disconnect("transport close");
  await settled();
  assert.deepEqual([answerTo(1), answerTo(2)], [{ offline: true }, { offline: true }]);
  assert.deepEqual(socket.events, ["watch"]);
});

test("until a spotter is open, samples are dropped, and the newest frame and the latest record wait", async () => {
  const { socket, outbox } = connectedWorker();
  outbox.addCall({ event: "open", data: {} });
  outbox.addFrame(frame(1));
  outbox.addCall({ event: "samples", data: { samples: [1] } });
  outbox.addCall({ event: "record", data: { on: false } });
  outbox.addCall({ event: "record", data: { on: true } });
  await socket.answer({ compiling: "shape" });
  assert.deepEqual(socket.events, ["open"]);
  outbox.addCall({ event: "open", data: {} });
  await socket.answer(OPENED);
  await socket.answer({});
  assert.deepEqual(socket.events, ["open", "open", "record", "frame"]);
  assert.deepEqual(socket.sent[2].data, { on: true });
});

test("each frame's answer says whether the next is wanted in detail", async () => {
  const { socket, outbox, encoder } = await openedWorker();
  for (const detail of [true, false]) {
    outbox.addFrame(frame(1));
    await socket.answer({ results: [{ detail }] });
    assert.equal(encoder.wantsDetail, detail);
  }
});

test("a full server is left, and asked again three seconds later", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const { socket, outbox, states } = connectedWorker();
  outbox.addCall({ event: "open", data: {} });
  await socket.answer({ full: true, error: "no room" });
  t.mock.timers.tick(2999);
  assert.deepEqual(states(), ["up", "full"]);
  t.mock.timers.tick(1);
  assert.deepEqual(states(), ["up", "full", "up"]);
  assert.deepEqual(socket.events, ["open", "open"]);
});

test("the socket counts as blocked only once HTTP has answered at two failures running", async (t) => {
  const { socket, states } = connectedWorker();
  const health = [true, false, true, true, true];
  t.mock.method(globalThis, "fetch", async () => ({ ok: health.shift() }));
  while (health.length) {
    socket.emit("connect_error", new Error("websocket error"));
    await settled();
  }
  assert.deepEqual(states(), ["up", "down", "down", "down", "down", "blocked"]);
});

test("a socket that will not try again means that the browser is signed out", () => {
  const { socket, states } = connectedWorker();
  socket.active = false;
  socket.disconnect("io server disconnect");
  assert.deepEqual(states(), ["up", "refused"]);
});

test("a camera's frames are timed from its first, and it is read no further after a halt", async () => {
  const pictures = [5e6, 5.5e6, 6e6].map(picture);
  const times = [];
  const outbox = {
    run: 0,
    addFrame({ t }) {
      times.push(t);
      if (times.length === 2) this.run += 1;
    },
  };
  await readCamera(ReadableStream.from(pictures), outbox);
  assert.deepEqual(times, [0, 0.5]);
  assert.equal(pictures[2].isClosed, true);
});

test("ticks are skipped while the page is busy with the last one", (t) => {
  t.mock.timers.enable({ apis: ["setInterval"] });
  let ticks = 0;
  const ticker = new Ticker(() => (ticks += 1));
  ticker.start();
  t.mock.timers.tick(200);
  assert.equal(ticks, 1);
  ticker.acknowledge();
  t.mock.timers.tick(200);
  assert.equal(ticks, 2);
  ticker.acknowledge();
  ticker.stop();
  t.mock.timers.tick(200);
  assert.equal(ticks, 2);
});

test("a frame that can't be encoded is answered with an error, and the next is sent", async () => {
  const { socket, encoder, outbox, answerTo } = await openedWorker();
  const { encode } = encoder;
  encoder.encode = () => Promise.reject(new Error("closed"));
  outbox.addFrame(frame(1, { id: 7 }));
  await settled();
  assert.match(answerTo(7).error, /can't read/);
  encoder.encode = encode;
  outbox.addFrame(frame(2));
  await settled();
  assert.deepEqual(
    socket.frames.map(({ t }) => t),
    [2],
  );
});
