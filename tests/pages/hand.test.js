import assert from "node:assert/strict";
import { test } from "node:test";
import { bones, isPointing, POINTING } from "../../static/lib/hand.js";
import { showsHand, sketchOf } from "../../static/widgets/sketch.js";
import { blank, handAt, row } from "./support.js";

const OPEN = [true, true, true, true];

/** Returns the rows of an open hand with a palm of 0.1, which is at each of these x in turn. */
function moving(xs, fields = {}) {
  return xs.map((x, t) => row(t, { x, y: 0.3, size: 0.1, landmarks: handAt(x, 0.5, OPEN), ...fields }));
}

test("a hand points if its index finger alone is stretched", () => {
  assert.equal(isPointing(POINTING), true);
  assert.equal(isPointing(handAt(0.5, 0.5, [true, false, false, false])), true);
  for (const fingers of [OPEN, [false, false, false, false], [true, true, false, false], [true, false, false, true]]) {
    assert.equal(isPointing(handAt(0.5, 0.5, fingers)), false, String(fingers));
  }
});

test("the skeleton joins the fingers' joints, the wrist and the knuckles", () => {
  const numbered = Array.from({ length: 21 }, (_, joint) => [joint, 0, 0]).flat();
  const lines = bones(numbered).map((bone) => bone.map(([joint]) => joint).join(" "));
  assert.deepEqual(lines, ["0 1 2 3 4", "0 5 6 7 8", "9 10 11 12", "13 14 15 16", "0 17 18 19 20", "5 9 13 17"]);
  assert.deepEqual(bones(null), []);
});

test("a hand that travels is sketched by its path", () => {
  assert.deepEqual(sketchOf([...moving([0.2, 0.9]), blank(2)]), [
    [0, 0.2, 0.3],
    [1, 0.9, 0.3],
  ]);
  assert.equal(showsHand(sketchOf(moving([0.2, 0.4]))), false, "its wrist has moved by two palms");
  assert.deepEqual(sketchOf([blank(0)]), []);
});

test("a hand that stays in place is sketched whole, at twelve moments at most", () => {
  const sketch = sketchOf(moving(Array(36).fill(0.5)));
  assert.equal(sketch.length, 12);
  assert.deepEqual(sketch[1], [3, 0.5, 0.3, handAt(0.5, 0.5, OPEN)]);
});

test("of two hands, a pair is sketched together, and otherwise the one that goes further", () => {
  const left = moving([0.2, 0.2], { hand: 1, side: "left" });
  const right = moving([0.5, 1], { hand: 2, side: "right" });
  const together = [...handAt(1, 0.5, OPEN), ...handAt(0.2, 0.5, OPEN)];
  assert.deepEqual(sketchOf([...left, ...right]).at(-1), [1, 1, 0.3, together]);
  const anotherLeft = moving([0.5, 1], { hand: 2, side: "left" });
  assert.deepEqual(sketchOf([...left, ...anotherLeft]).at(-1), [1, 1, 0.3]);
});
