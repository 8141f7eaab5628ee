// The controls for how the camera is mounted: its rotation, and the zone in which hands count.

import { onChange, options } from "../lib/controls.js";
import { showingErrors } from "../lib/errors.js";
import { html } from "../lib/lit.js";
import { clamp } from "../lib/numbers.js";
import { redraw } from "../lib/state.js";
import { zoneBetween } from "../stream/mounting.js";
import { stage } from "./stage.js";

/** @import { Zone } from "../stream/mounting.js" */

const LEAST_SIDE = 0.08; // of the picture; a smaller zone is a slip of the pointer
const OWN = "in the zone that I drew";
const DRAW = "in a zone that I draw…";

/** @type {Record<string, Zone | null>} */
const ZONES = {
  everywhere: null,
  "in the left half": [0, 0, 0.5, 1],
  "in the right half": [0.5, 0, 1, 1],
  "in the upper half": [0, 0, 1, 0.5],
};

/** @type {[string, string][]} */
const ROTATIONS = [
  ["0", "not at all"],
  ["90", "90°"],
  ["180", "180°"],
  ["270", "270°"],
];

/** @type {number[] | undefined} Where the pointer has come down. */
let corner;

/**
 * Starts or ends the mode in which a drag on the picture draws the zone.
 * @param {boolean} on
 */
function setDrawing(on) {
  corner = undefined;
  stage.canvas.classList.toggle("zoning", on);
  stage.showZone(stage.mounting.zone);
  stage.setStatus({ prompt: on ? "Drag over the part in which hands count" : "" });
  redraw();
}

const isDrawing = () => stage.canvas.classList.contains("zoning");

/**
 * Returns where the pointer is, in shares of the picture's width and height.
 * @param {PointerEvent} event
 */
function placeOf({ clientX, clientY }) {
  const { left, top, width, height } = stage.canvas.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height].map((share) => clamp(share, 0, 1));
}

stage.canvas.addEventListener(
  "pointerdown",
  (event) => {
    if (!isDrawing()) return;
    event.stopImmediatePropagation(); // or it would pick a colour
    stage.canvas.setPointerCapture(event.pointerId);
    corner = placeOf(event);
  },
  { capture: true },
);
stage.canvas.addEventListener("pointermove", (event) => {
  if (corner) stage.showZone(zoneBetween(corner, placeOf(event)));
});
stage.canvas.addEventListener("pointerup", (event) => {
  if (!corner) return;
  const [left, top, right, bottom] = zoneBetween(corner, placeOf(event));
  const isLarge = Math.min(right - left, bottom - top) >= LEAST_SIDE;
  if (isLarge) showingErrors(() => stage.mount({ zone: [left, top, right, bottom] }))();
  setDrawing(!isLarge);
});
addEventListener("keydown", ({ key }) => {
  if (key === "Escape" && isDrawing()) setDrawing(false);
});
stage.switched.listen(() => {
  if (isDrawing()) setDrawing(false);
});

/** @param {string} chosen */
function chooseZone(chosen) {
  const saving = chosen in ZONES ? stage.mount({ zone: ZONES[chosen] }) : undefined;
  setDrawing(chosen === DRAW);
  return saving;
}

export function mountingFields() {
  const { rotate, zone } = stage.mounting;
  const name = Object.keys(ZONES).find((name) => String(ZONES[name]) === String(zone)) ?? OWN;
  const names = [...new Set([...Object.keys(ZONES), name, DRAW])];
  const isOff = !stage.isLive;
  const title = isOff ? "Start the camera first: this belongs to it." : "";
  return html`<div class="field"><label>Hands count
      <select ?disabled=${isOff} title=${title} @change=${onChange((select) => chooseZone(select.value))}>
        ${options(names, isDrawing() ? DRAW : name)}</select></label></div>
    <div class="field"><label>Turn the picture
      <select ?disabled=${isOff} title=${title} @change=${onChange((select) => stage.mount({ rotate: Number(select.value) }))}>
        ${options(ROTATIONS, String(rotate))}</select></label></div>`;
}
