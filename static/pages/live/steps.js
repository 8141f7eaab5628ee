// The three steps of a first visit, on the picture. Each ends when the user has done it.

import { onClick } from "../../lib/controls.js";
import { showingErrors } from "../../lib/errors.js";
import { html, nothing } from "../../lib/lit.js";
import { redraw } from "../../lib/state.js";
import { recall, remember } from "../../lib/storage.js";
import { chooser } from "../../shell/chooser.js";
import { stage } from "../../shell/stage.js";
import { teacher } from "../../shell/teacher.js";
import { edit } from "../../shell/undo.js";
import { picture } from "../../widgets/picture.js";
import { showsHand } from "../../widgets/sketch.js";

// The steps, in order. The first three are shown with these numbers.
const SHOW = 1;
const COPY = 2;
const TEACH = 3;
const GO_ON = 4; // the closing card, which a reload doesn't bring back
const OVER = 5;

const TO_COPY = 3; // gestures
const HOW = {
  pose: "Hold it for a moment.",
  motion: "Make it briskly.",
  stroke: "Pause, draw it in the air, and hold still.",
};

let step = recall("step") ?? SHOW;
/** @type {Set<string>} The gestures that the user has made, or has skipped. */
const copied = new Set();
let taught = ""; // the gesture that they have taught last

/** @param {number} next */
function goTo(next) {
  step = next;
  remember("step", step < GO_ON ? step : OVER);
  redraw();
}

stage.strokes.listen(() => {
  if (step === SHOW) goTo(COPY);
});
teacher.taught.listen((gesture) => {
  taught = gesture;
  copied.delete(gesture);
  if (step <= TEACH) goTo(GO_ON);
});

/** Returns the gestures to copy: one of each kind, if there is one; and only strokes for the mouse. */
function toCopy() {
  const usable = chooser.current.gestures.filter(({ name, stroke }) => {
    if (!stroke || stage.legend?.unused.includes(name)) return false;
    return stage.filming || !showsHand(stroke);
  });
  const easy = usable.filter(({ waves }) => !waves);
  const firsts = Object.keys(HOW).flatMap((wanted) => easy.find(({ kind }) => kind === wanted) ?? []);
  return [...new Set([...firsts, ...usable.toReversed()])].slice(0, TO_COPY);
}

/**
 * Goes to the next step if a frame shows that the user has done this one.
 * @param {Result} result
 */
export function onResult({ lanes: [{ detections }] }) {
  if (step === SHOW && stage.status.seesHand) goTo(COPY);
  if (step === OVER || teacher.busy) return;
  for (const { gesture } of detections) copied.add(gesture);
  if (teacher.isNaming) return; // the next step would take the form away
  if (step === COPY && chooser.loaded && toCopy().every(({ name }) => copied.has(name))) goTo(TEACH);
}

/** Returns whether the step's card has the form for a new gesture's name, so that the page must leave out its own. */
export const asksForName = () => step === TEACH && !teacher.busy;

/**
 * @param {string} title
 * @param {unknown} text
 * @param {() => void} skip
 */
function card(title, text, skip = () => goTo(step + 1)) {
  return html`<section class="step" aria-label="First steps">
    <div aria-live="polite"><small>${step < GO_ON ? `Step ${step} of 3` : "Well done"}</small><h2>${title}</h2></div>
    <button ?hidden=${step === GO_ON} @click=${onClick(skip)}>Skip</button>
    <button aria-label="Close the steps" @click=${() => goTo(OVER)}>×</button>
    <div class="text">${text}</div>
  </section>`;
}

function showHandCard() {
  if (stage.filming) return card("Show your hand", "Raise it, with its palm to the camera.");
  const wave = stage.source ? undefined : chooser.current.gestures.find(({ waves }) => waves)?.stroke;
  return html`${wave ? html`<div class="ghost greeting">${picture(wave, "A waving hand")}</div>` : nothing}
    ${card("Show your hand", "Start the camera. No picture is ever stored.")}`;
}

function copyCard() {
  const all = toCopy();
  const next = all.find(({ name }) => !copied.has(name));
  if (!next?.stroke) return card("Copy a gesture", "There is none here that you could copy.");
  const kind = showsHand(next.stroke) ? (next.kind ?? "motion") : "stroke";
  const how = stage.filming ? HOW[kind] : "Draw it here with the mouse.";
  const dots = all.map(({ name }) => (copied.has(name) ? "●" : "○")).join(" ");
  const skip = () => {
    const isLast = next === all.findLast(({ name }) => !copied.has(name));
    if (isLast) goTo(TEACH);
    else copied.add(next.name);
  };
  return html`<div class="ghost ${stage.filming ? "cornered" : ""}">${picture(next.stroke, `The ghost of ${next.name}`)}</div>
    ${card(`Copy this: ${next.name}`, `${how} ${dots}`, skip)}`;
}

export function view() {
  if (teacher.busy || !chooser.loaded || step === OVER) return nothing;
  if (step === SHOW) return showHandCard();
  if (step === COPY) return copyCard();
  if (step === GO_ON) return closingCard();
  const what = html`A pose, a motion of the fingers, or a shape in the air. Name it, and then show it up to three times.`;
  return card("Teach one of your own", [what, teacher.form()], () => goTo(GO_ON));
}

function closingCard() {
  const own = chooser.current.gestures.find(({ name }) => name === taught);
  const actions = html`or <a href="/actions">control other programs</a>.`;
  if (!own) return card("Put it to work", html`<a href="/present">Turn your slides</a> with gestures, ${actions}`);
  const assign = showingErrors(() =>
    edit(`“${taught}” goes to the next slide.`, ["PATCH", `/gestures/${own.id}`, { command: "next" }]),
  );
  const address = `/present?${new URLSearchParams({ vocabulary: chooser.current.name })}`;
  return card(
    copied.has(taught) ? `“${taught}” was spotted` : `Now make “${taught}”`,
    html`<a href=${address} @click=${assign}>Turn your slides with it</a>, ${actions}`,
  );
}
