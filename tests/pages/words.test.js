import assert from "node:assert/strict";
import { test } from "node:test";
import { freeName, quoted, sentence, times } from "../../static/lib/words.js";

const named = (...names) => names.map((name) => ({ name }));

test("a sentence gets a capital, and a full stop unless it has an ending", () => {
  assert.equal(sentence("the file is empty"), "The file is empty.");
  for (const whole of ["Done.", "Checking…", "Is it running?", ""]) assert.equal(sentence(whole), whole);
});

test("names are quoted, and counts are put in words", () => {
  assert.equal(quoted(["a", "b c"]), "“a”, “b c”");
  assert.equal(quoted([]), "");
  assert.deepEqual([1, 2].map(times), ["once", "2 times"]);
});

test("a name that is taken gets the first free number", () => {
  assert.equal(freeName("heart", named("star")), "heart");
  assert.equal(freeName("heart", named("heart", "heart 2", "heart 4")), "heart 3");
});

test("a long name is cut between characters, to leave room for its number", () => {
  const stem = "👋".repeat(55);
  assert.equal(freeName("👋".repeat(60), named(stem)), `${stem} 2`);
});
