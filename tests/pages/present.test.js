import assert from "node:assert/strict";
import { test } from "node:test";
import { nextBeam } from "../../static/pages/present/beam.js";
import { commandOf, commandOfKey, objectionTo, placeAfter } from "../../static/pages/present/commands.js";
import { assertClose, blank, handAt, row } from "./support.js";

const ASPECT = 4 / 3;

const slide = (number, cover = "") => ({ number, cover, pages: 5 });

/** Returns the row of a hand with a palm of 0.1 whose index fingertip is at x and y, if it is stretched. */
function pointing(x, y, { hand = 0, fingers = [true, false, false, false] } = {}) {
  return row(0, { x: 0, y: 0, size: 0.1, hand, landmarks: handAt(x, y + 0.2, fingers) });
}

test("a gesture does what the user has chosen, or else what its name suggests", () => {
  assert.equal(commandOf({ name: "next", command: "last" }), "last");
  assert.equal(commandOf({ name: "Next", command: null }), "next");
  assert.equal(commandOf({ name: "swipe_left", command: null }), "previous");
  assert.equal(commandOf({ name: "heart", command: null }), "nothing");
});

test("commands turn slides, and stop at both ends", () => {
  const commands = ["previous", "next", "nothing", "last", "next", "previous", "first"];
  let place = slide(1);
  const numbers = commands.map((command) => {
    place = placeAfter(place, command, 5);
    return place.number;
  });
  assert.deepEqual(numbers, [1, 2, 2, 5, 5, 4, 1]);
});

test("blank and quit cover the screen, and then any command only uncovers it", () => {
  for (const cover of ["blank", "quit"]) {
    assert.deepEqual(placeAfter(slide(3), cover, 5), slide(3, cover));
    for (const command of ["next", "first", cover]) assert.deepEqual(placeAfter(slide(3, cover), command, 5), slide(3));
  }
});

test("the keyboard and a clicker give commands, but shortcuts and other keys don't", () => {
  const keys = ["PageDown", " ", "ArrowLeft", "Home", "End", "B", ".", "x"];
  const commands = keys.map((key) => commandOfKey({ key }));
  assert.deepEqual(commands, ["next", "next", "previous", "first", "last", "blank", "blank", undefined]);
  for (const modifier of ["ctrlKey", "metaKey", "altKey"]) {
    assert.equal(commandOfKey({ key: "ArrowLeft", [modifier]: true }), undefined);
  }
});

test("a control with the focus keeps its own keys, but never a clicker's", () => {
  assert.equal(commandOfKey({ key: " " }, "button"), undefined);
  assert.equal(commandOfKey({ key: "ArrowDown" }, "button"), "next");
  assert.equal(commandOfKey({ key: "ArrowDown" }, "select"), undefined);
  assert.equal(commandOfKey({ key: "PageDown" }, "select"), "next");
});

test("a gesture that turns no slide is told why", () => {
  const ready = { source: "camera", arming: { on: true, isOnlyWoken: false }, cover: "" };
  const woken = { arming: { on: true, isOnlyWoken: true } };
  const objection = (result, state, command = "next") =>
    objectionTo(command, 1, { may_fire: true, ...result }, { ...ready, ...state });
  assert.equal(objection({}, {}), "");
  assert.match(objection({}, {}, "nothing"), /^does nothing/);
  assert.equal(objection({}, { source: "file" }), "a video turns no slides");
  assert.equal(objection({}, { arming: { on: false } }), "disarmed");
  assert.equal(objection({ may_fire: false }, {}), "paused in this tab");
  assert.equal(objection({ may_fire: false }, { source: "pointer" }), "");
  assert.equal(objection({ woken: [2] }, woken), "not made by the one who woke the gestures");
  assert.equal(objection({ woken: [1] }, woken), "");
  assert.equal(objection({ woken: [2] }, {}), "");
  assert.equal(objection({ behind: [1] }, {}), "made by someone further back");
  assert.equal(objection({}, { cover: "quit" }), "the talk has ended");
  assert.equal(objection({}, { cover: "quit" }, "quit"), "");
});

test("the laser starts where the fingertip is, with the middle of the picture standing for the slide", () => {
  assertClose(nextBeam(undefined, [pointing(ASPECT / 2, 0.5)], 0, ASPECT).dot, [0.5, 0.5]);
  assertClose(nextBeam(undefined, [pointing(0.675 * ASPECT, 0.05)], 0, ASPECT).dot, [0.75, 0]);
});

test("six palms cross the slide, and the dot follows the aim smoothly", () => {
  const start = nextBeam(undefined, [pointing(ASPECT / 2, 0.5)], 0, ASPECT);
  const { aim, dot } = nextBeam(start, [pointing(ASPECT / 2 + 0.15, 0.5 + (0.15 * 9) / 16)], 0.06, ASPECT);
  assertClose(aim, [0.75, 0.75]);
  assertClose(dot, [0.75 - 0.25 / Math.E, 0.75 - 0.25 / Math.E]);
});

test("the dot outlasts a misread frame or two, and then goes", () => {
  const open = pointing(0.5, 0.5, { fingers: [true, true, true, true] });
  const beam = nextBeam(undefined, [pointing(0.5, 0.5)], 0, ASPECT);
  assert.equal(nextBeam(undefined, [open], 0, ASPECT), undefined);
  assert.equal(nextBeam(beam, [open], 0.2, ASPECT), beam);
  assert.equal(nextBeam(beam, [blank(0.3)], 0.3, ASPECT), undefined);
});

test("the laser stays with the hand that began to point", () => {
  const own = pointing(0.5, 0.5, { hand: 2 });
  const beam = nextBeam(undefined, [own], 0, ASPECT);
  assert.equal(nextBeam(beam, [pointing(1, 0.2, { hand: 1 }), own], 0.03, ASPECT).hand, 2);
});

test("a hand without landmarks always points", () => {
  assertClose(nextBeam(undefined, [row(0, { x: ASPECT / 2, y: 0.5 })], 0, ASPECT).dot, [0.5, 0.5]);
});
