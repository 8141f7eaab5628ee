import assert from "node:assert/strict";
import { test } from "node:test";
import { differ, grabAt, labelOf, nearest, without } from "../../static/pages/evaluate/labels.js";
import { row } from "./support.js";

const HEART = ["heart", 1, 3];
const STAR = ["star", 5, 6];

test("a take's label leaves out its margins, but keeps half of a short take", () => {
  assert.deepEqual(labelOf("heart", [row(1), row(2), row(4)], 0.25), ["heart", 1.25, 3.75]);
  assert.deepEqual(labelOf("heart", [row(1), row(1.5)], 0.25), ["heart", 1.125, 1.375]);
});

test("an edit comes down to the labels to remove and those to add", () => {
  const saved = [HEART, STAR];
  const edited = [[...STAR], ["heart", 1, 4]];
  assert.deepEqual(without(saved, edited), [HEART]);
  assert.deepEqual(without(edited, saved), [["heart", 1, 4]]);
});

test("of two equal labels, only one is taken away", () => {
  assert.deepEqual(without([HEART, HEART, STAR], [HEART]), [HEART, STAR]);
});

test("lists differ by their labels, and not by their order", () => {
  assert.equal(differ([HEART, STAR], [[...STAR], [...HEART]]), false);
  assert.equal(differ([HEART], [HEART, STAR]), true);
  assert.equal(differ([HEART, HEART], [HEART, STAR]), true);
});

test("a label is found again by the edge that hasn't moved", () => {
  assert.equal(nearest([HEART, STAR], ["star", 1.5, 6]), STAR);
  assert.equal(nearest([STAR, HEART], ["heart", 1, 5.9]), HEART);
  assert.equal(nearest([], HEART), undefined);
});

test("a press on either side of an edge drags that edge, and the other stays", () => {
  for (const t of [0.95, 1.05]) assert.deepEqual(grabAt([HEART, STAR], t, 0.1), { label: HEART, anchor: 3 });
  for (const t of [5.95, 6.05]) assert.deepEqual(grabAt([HEART, STAR], t, 0.1), { label: STAR, anchor: 5 });
});

test("a press in a label's middle only chooses it, and one in a gap begins a new label", () => {
  assert.deepEqual(grabAt([HEART, STAR], 2, 0.1), { label: HEART });
  assert.deepEqual(grabAt([HEART, STAR], 4, 0.1), { anchor: 4 });
});
