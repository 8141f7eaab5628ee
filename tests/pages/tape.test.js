import assert from "node:assert/strict";
import { test } from "node:test";
import { Tape } from "../../static/pages/inspect/tape.js";
import { row } from "./support.js";

const frameAt = (t) => [row(t, { hand: 1 }), row(t, { hand: 2 })];

function liveTape(...times) {
  const tape = new Tape();
  for (const t of times) tape.add(frameAt(t));
  return tape;
}

/** Returns a tape at the start of a recording of ten frames a second, and a function that lets the player tick. */
function player(t, seconds) {
  t.mock.timers.enable({ apis: ["setInterval"] });
  let clock = 0;
  t.mock.method(performance, "now", () => clock);
  const tape = new Tape();
  tape.load(Array.from({ length: 10 * seconds + 1 }, (_, n) => row(n / 10)));
  tape.hold(0);
  const tick = (count, msEach = 33) => {
    for (let n = 0; n < count; n++) {
      clock += msEach;
      t.mock.timers.tick(33);
    }
  };
  return { tape, tick };
}

test("live, the tape stands at the newest frame and keeps a minute", () => {
  const tape = liveTape(0, 10, 70);
  assert.deepEqual([tape.live, tape.playing, tape.now], [true, true, 70]);
  assert.deepEqual(tape.rows, [...frameAt(10), ...frameAt(70)]);
});

test("a held tape stays as it is while frames come, and has them all when it resumes", () => {
  const tape = liveTape(1, 2);
  tape.hold();
  tape.add(frameAt(3));
  assert.deepEqual([tape.playing, tape.now, tape.rows.length], [false, 2, 4]);
  tape.resume();
  assert.deepEqual([tape.live, tape.now, tape.rows.length], [true, 3, 6]);
});

test("a step goes by a whole frame, however many hands it has, and stops at both ends", () => {
  const tape = liveTape(1, 2, 3);
  const stops = [-1, -1, -1, 1, 1, 1].map((direction) => {
    tape.step(direction);
    return tape.now;
  });
  assert.deepEqual(stops, [2, 1, 1, 2, 3, 3]);
});

test("when its source ends, the tape becomes a recording that stays at its moment", () => {
  const tape = liveTape(1, 2);
  tape.hold();
  tape.add(frameAt(3));
  tape.end();
  assert.deepEqual([tape.recorded, tape.isLatest, tape.now, tape.rows.length], [true, true, 2, 6]);
});

test("another source starts an empty tape, which can't be held", () => {
  const tape = liveTape(50, 51);
  tape.restart();
  tape.hold();
  assert.deepEqual([tape.live, tape.now, tape.rows], [true, 0, []]);
});

test("a recording opens eight seconds in, or at its end if it is shorter", () => {
  const tape = new Tape();
  tape.load([100, 104, 108, 112].flatMap(frameAt));
  assert.deepEqual([tape.now, tape.isLatest], [108, false]);
  tape.load([0, 1].flatMap(frameAt));
  assert.equal(tape.now, 1);
});

test("a recording plays at its own speed, stops at its end, and then starts again", (t) => {
  const { tape, tick } = player(t, 2);
  tape.resume();
  tick(31);
  assert.deepEqual([tape.playing, tape.now], [true, 1]);
  tick(30);
  assert.deepEqual([tape.playing, tape.now], [false, 2]);
  tape.resume();
  assert.deepEqual([tape.playing, tape.now], [true, 0]);
});

test("playing waits for the tables, and skips nothing on a busy computer", (t) => {
  const { tape, tick } = player(t, 10);
  tape.resume();
  tape.waiting = true;
  tick(30);
  assert.equal(tape.now, 0);
  tape.waiting = false;
  tick(1, 5000);
  assert.equal(tape.now, 0.2);
});
