import assert from "node:assert/strict";
import { test } from "node:test";
import { adviceFor } from "../../static/pages/actions/advice.js";

const OSC = { gesture: "next", enabled: true, action: { kind: "osc" } };
const KEYS = { gesture: "last", enabled: true, action: { kind: "keys" }, permission: "keys" };
const WAKE = { gesture: "wave", enabled: true, action: { kind: "wake" } };
const KITCHEN = { id: 3, name: "kitchen", state: "Watching.", enabled: true, armed: true };

/** Returns the advice for a situation in which gestures fire, but for these differences. */
function advise({ keys, camera, arming, ...others } = {}) {
  const { headline, step, fires } = adviceFor({
    bindings: [OSC],
    hasListeners: false,
    permissions: { keys: { on: true, why: "They press keys.", button: "Allow keys", ...keys } },
    camera: { isOn: true, connection: "", trouble: "", compiling: "", ...camera },
    arming: { on: true, paused: false, wakeGestures: [], ...arming },
    remedies: {
      allow: (name) => `allowed ${name}`,
      startCamera: () => "started the camera",
      arm: () => "armed",
      armCamera: (id) => `armed camera ${id}`,
      watch: (id) => `watched camera ${id}`,
    },
    ...others,
  });
  return { headline, fires, words: step.words, button: step.button, clicked: step.action?.() };
}

test("a new user is led to allow keys, to turn the camera on, and then to arm", () => {
  const situation = { bindings: [KEYS], keys: { on: false }, camera: { isOn: false }, arming: { on: false } };
  const steps = [
    ["keys", "Allow keys", "allowed keys"],
    ["camera", "Turn the camera on", "started the camera"],
    ["arming", "Arm them", "armed"],
  ];
  for (const [missing, button, clicked] of steps) {
    const advice = advise(situation);
    assert.deepEqual([advice.fires, advice.button, advice.clicked], [false, button, clicked]);
    delete situation[missing];
  }
  assert.equal(advise(situation).headline, "Gestures fire now.");
});

const OBSTACLES = [
  [{ bindings: [], camera: { connection: "The server is gone." } }, /^The server is gone/],
  [{ bindings: [] }, /^No gesture has an action yet/],
  [{ bindings: [WAKE], arming: { wakeGestures: ["wave"] } }, /^“wave” wakes the slides on Present/],
  [{ bindings: [{ ...OSC, enabled: false }] }, /^All of these actions are switched off/],
  [{ bindings: [{ ...OSC, refusal: "That host isn't allowed." }] }, /^That host isn't allowed/],
  [{ bindings: [KEYS], keys: { on: false, obstacle: "There is no desktop." } }, /^There is no desktop/],
  [{ camera: { trouble: "The frame is too large." } }, /^The frame is too large/],
  [{ camera: { compiling: "shape" } }, /^handspot is getting ready/],
  [{ arming: { paused: true } }, /^Another tab has the turn/],
  [{ arming: { on: false, wakeGestures: ["wave"] } }, /^Make “wave” to wake/],
  [{ camera: { isOn: false }, savedCamera: { ...KITCHEN, state: "No answer." } }, /^The camera “kitchen”: No answer/],
];

for (const [situation, words] of OBSTACLES) {
  test(`nothing fires, and no button would help: ${words.source.slice(1)}`, () => {
    const advice = advise(situation);
    assert.match(advice.words, words);
    assert.deepEqual([advice.headline, advice.fires, advice.button], ["Gestures don't fire yet.", false, undefined]);
  });
}

test("a listener needs no binding", () => {
  assert.equal(advise({ bindings: [], hasListeners: true }).fires, true);
});

test("if only some actions are hindered, their gestures are named once, with the remedy", () => {
  const switchedOff = { ...KEYS, gesture: "first", enabled: false };
  const advice = advise({ bindings: [OSC, KEYS, KEYS, switchedOff], keys: { on: false } });
  assert.equal(advice.headline, "Gestures fire now, but not every action of “last”.");
  assert.deepEqual([advice.fires, advice.clicked], [true, "allowed keys"]);
});

test("a saved camera has its own arming, and counts only while this browser's camera is off", () => {
  const off = { camera: { isOn: false }, arming: { on: false } };
  const disarmed = { ...KITCHEN, armed: false };
  assert.equal(advise({ ...off, savedCamera: KITCHEN }).words, "You can close this tab.");
  assert.equal(advise({ ...off, savedCamera: disarmed }).clicked, "armed camera 3");
  assert.equal(advise({ ...off, savedCamera: { ...KITCHEN, enabled: false } }).clicked, "watched camera 3");
  assert.equal(advise({ savedCamera: disarmed }).words, "This tab may stay in the background.");
});

test("a ready-made set-up says what to do once its gestures fire", () => {
  assert.equal(advise({ afterwards: "Play something." }).words, "Play something.");
});
