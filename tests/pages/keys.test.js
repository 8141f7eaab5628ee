import assert from "node:assert/strict";
import { test } from "node:test";
import { keyName, keyTitle } from "../../static/pages/actions/key-names.js";

const PRESSES = [
  ["a", { key: "a", code: "KeyA" }],
  ["right", { key: "ArrowRight", code: "ArrowRight" }],
  ["media_next", { key: "MediaTrackNext", code: "MediaTrackNext" }],
  ["ctrl+shift+pagedown", { key: "PageDown", code: "PageDown", ctrlKey: true, shiftKey: true }],
  ["ctrl+alt+shift+cmd+t", { key: "T", code: "KeyT", ctrlKey: true, altKey: true, shiftKey: true, metaKey: true }],
  ["shift+space", { key: " ", code: "Space", shiftKey: true }],
  // Shift has made these signs, so it isn't named again.
  ["?", { key: "?", code: "Slash", shiftKey: true }],
  ["ctrl+plus", { key: "+", code: "Equal", ctrlKey: true, shiftKey: true }],
  // A German keyboard has its Z where the American has Y.
  ["ctrl+z", { key: "z", code: "KeyY", ctrlKey: true }],
  // On a Mac, Option changes the character.
  ["alt+c", { key: "ç", code: "KeyC", altKey: true }],
  ["alt+shift+2", { key: "€", code: "Digit2", altKey: true, shiftKey: true }],
];

for (const [name, event] of PRESSES) {
  test(`a press is named ${name}`, () => assert.equal(keyName(event), name));
}

test("a key from the list has a title, and any other keeps its name", () => {
  assert.equal(keyTitle("page_down"), "Page Down");
  assert.equal(keyTitle("ctrl+page_down"), "ctrl+page_down");
  assert.equal(keyTitle("constructor"), "constructor");
});
