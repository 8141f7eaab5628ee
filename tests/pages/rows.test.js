import assert from "node:assert/strict";
import { test } from "node:test";
import { byHand, handName, isPair, isSeen } from "../../static/lib/rows.js";
import { blank, row } from "./support.js";

test("a hand on the picture's edge is seen, and a blank row is not", () => {
  assert.equal(isSeen(row(0, { x: 0, y: 0 })), true);
  assert.equal(isSeen(blank(0)), false);
});

test("rows are grouped by hand in the order of appearance, without the blank ones", () => {
  const first = [row(1, { hand: 7 }), row(2, { hand: 7 })];
  const second = [row(1, { hand: 0 })];
  assert.deepEqual(byHand([blank(0), first[0], second[0], first[1]]), [first, second]);
});

test("a hand's name has its side if that is known", () => {
  assert.equal(handName(row(0, { hand: 2, side: "left" })), "left hand 2");
  assert.equal(handName(row(0, { hand: 2 })), "hand 2");
});

test("a pair is two hands of different sides", () => {
  const left = row(0, { hand: 1, side: "left" });
  assert.equal(isPair([left, row(0, { hand: 2, side: "right" })]), true);
  assert.equal(isPair([left, row(0, { hand: 2, side: "left" })]), false);
  assert.equal(isPair([left, row(1, { hand: 1, side: "right" })]), false, "one hand whose side was misread");
});
