import assert from "node:assert/strict";
import { test } from "node:test";
import { sizeToSend } from "../../static/stream/encoder.js";
import {
  drawUpright,
  mountingOf,
  rememberMounting,
  turnedSize,
  UPRIGHT,
  zoneBetween,
} from "../../static/stream/mounting.js";
import { assertClose } from "./support.js";

/** Returns where `drawUpright` puts a picture's top left corner, on a canvas of 400 by 300. */
function topLeftCorner(rotate, flip) {
  let matrix;
  let angle;
  let corner;
  const ctx = {
    canvas: { width: 400, height: 300 },
    setTransform: (...values) => (matrix = values),
    rotate: (radians) => (angle = radians),
    drawImage: (_picture, x, y) => (corner = { x, y }),
  };
  drawUpright(ctx, {}, rotate, flip);
  const x = corner.x * Math.cos(angle) - corner.y * Math.sin(angle);
  const y = corner.x * Math.sin(angle) + corner.y * Math.cos(angle);
  const [a, b, c, d, e, f] = matrix;
  return [a * x + c * y + e, b * x + d * y + f];
}

test("a picture fills the canvas, turned clockwise and then flipped", () => {
  assertClose(topLeftCorner(0, false), [0, 0]);
  assertClose(topLeftCorner(90, false), [400, 0]);
  assertClose(topLeftCorner(180, false), [400, 300]);
  assertClose(topLeftCorner(270, false), [0, 300]);
  assertClose(topLeftCorner(0, true), [400, 0]);
  assertClose(topLeftCorner(90, true), [0, 0]);
});

test("a quarter turn swaps width and height", () => {
  for (const rotate of [0, 180]) assert.deepEqual(turnedSize(640, 480, rotate), [640, 480]);
  for (const rotate of [90, 270]) assert.deepEqual(turnedSize(640, 480, rotate), [480, 640]);
});

test("a zone may be dragged from any corner", () => {
  assert.deepEqual(zoneBetween([0.1, 0.2], [0.7, 0.9]), [0.1, 0.2, 0.7, 0.9]);
  assert.deepEqual(zoneBetween([0.7, 0.2], [0.1, 0.9]), [0.1, 0.2, 0.7, 0.9]);
  assert.deepEqual(zoneBetween([0.7, 0.9], [0.1, 0.2]), [0.1, 0.2, 0.7, 0.9]);
});

test("a frame is sent with 480 pixels on its shorter side, or 720 in detail", () => {
  assert.deepEqual(sizeToSend(1920, 1080, false), { width: 853, height: 480 });
  assert.deepEqual(sizeToSend(1920, 1080, true), { width: 1280, height: 720 });
  assert.deepEqual(sizeToSend(1080, 1920, false), { width: 480, height: 853 });
});

test("a frame is never enlarged, nor sent with more than 1920 pixels on a side", () => {
  assert.deepEqual(sizeToSend(320, 240, true), { width: 320, height: 240 });
  assert.deepEqual(sizeToSend(3840, 480, false), { width: 1920, height: 240 });
});

test("a mounting is remembered by the camera's label, unless two cameras share that", () => {
  const stored = new Map();
  const storage = { getItem: (name) => stored.get(name), setItem: (name, text) => stored.set(name, text) };
  Object.defineProperty(globalThis, "localStorage", { value: storage });
  const turned = { rotate: 90, zone: null };

  rememberMounting({ chosen: "a", all: [{ deviceId: "a", label: "Webcam" }] }, turned);
  assert.deepEqual(mountingOf({ chosen: "new id", all: [{ deviceId: "new id", label: "Webcam" }] }), turned);

  const twins = ["b", "c"].map((deviceId) => ({ deviceId, label: "USB camera" }));
  rememberMounting({ chosen: "b", all: twins }, turned);
  assert.deepEqual(mountingOf({ chosen: "b", all: twins }), turned);
  assert.deepEqual(mountingOf({ chosen: "c", all: twins }), UPRIGHT);
});
