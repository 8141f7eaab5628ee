// Each gesture, with a bar that shows how near it is to firing.

import { painter } from "../../lib/canvas.js";
import { html, repeat } from "../../lib/lit.js";
import { chooser } from "../../shell/chooser.js";
import { Pages } from "../../widgets/pages.js";
import { picture } from "../../widgets/picture.js";
import { colourOf, MOST_TRACES } from "../../widgets/trace.js";

const FALL_MS = 500; // from full to empty; a spotter says nothing of a gesture between two of its steps
const FIRED_MS = 900;
const FEW = 12; // gestures; more get a search, and more room
const SHORT_OF_FIRING = 0.92;

/** @type {Map<string, number>} When each bar will have fallen to nothing. */
const emptyAt = new Map();
const pages = new Pages(60);
let sought = "";
let enlarged = "";

chooser.switched.listen(() => {
  sought = "";
  pages.count = 1;
});

/**
 * The number of its trace, whose colour its bar has too.
 * @param {string} gesture
 */
export function traceOf(gesture) {
  const { gestures } = chooser.current;
  return gestures.length > MOST_TRACES ? 0 : gestures.findIndex(({ name }) => name === gesture);
}

/** @param {Result} result */
export function hear({ lanes: [{ nearness, detections }] }) {
  const now = performance.now();
  for (const [gesture, share] of nearness) {
    emptyAt.set(gesture, Math.max(emptyAt.get(gesture) ?? 0, now + SHORT_OF_FIRING * share * FALL_MS));
  }
  for (const { gesture } of detections) emptyAt.set(gesture, now + FALL_MS + FIRED_MS);
  if (emptyAt.size) repaint();
}

const repaint = painter(() => {
  for (const bar of document.querySelectorAll("progress")) {
    if (bar.dataset.of === undefined) continue;
    const until = emptyAt.get(bar.dataset.of) ?? 0;
    const share = Math.max(0, Math.min(Math.round((40 * (until - performance.now())) / FALL_MS) / 40, 1));
    if (bar.value === share) continue;
    bar.value = share;
    bar.parentElement?.classList.toggle("fired", share === 1);
  }
  for (const [name, until] of emptyAt) if (until < performance.now() - FALL_MS) emptyAt.delete(name);
  if (emptyAt.size) repaint();
});

/** @param {Gesture} gesture */
function tile({ name, stroke }) {
  const isLarge = name === enlarged;
  return html`<li class=${isLarge ? "large" : ""} .style=${`--colour: ${colourOf(traceOf(name))}`}>
    <button class="thumbnail" aria-pressed=${isLarge} aria-label="Show ${name} larger" title=${name}
      @click=${() => (enlarged = isLarge ? "" : name)}>
      ${stroke ? picture(stroke, `How to make ${name}`) : html`<span></span>`}</button>
    <span class="name">${name}</span>
    <progress value="0" data-of=${name} aria-label="How near ${name} is to firing"></progress>
  </li>`;
}

export function view() {
  const { gestures } = chooser.current;
  if (!gestures.length)
    return html`<p class="quiet" ?hidden=${!chooser.loaded}>No gestures yet. Teach the first one.</p>`;
  const isMany = gestures.length > FEW;
  const found = gestures.filter(({ name }) => !isMany || folded(name).includes(folded(sought)));
  return html`<input type="search" aria-label="Find a gesture" placeholder="Find one of the ${gestures.length} gestures"
      ?hidden=${!isMany} .value=${sought} @input=${(/** @type {any} */ { target }) => (sought = target.value)}>
    <ul class="plain nearness ${isMany ? "many" : ""}" aria-label="Gestures">
      ${repeat(found.slice(0, pages.size * pages.count), ({ name }) => name, tile)}
    </ul>
    <p class="quiet" ?hidden=${found.length > 0}>No gesture's name has “${sought}” in it.</p>
    ${pages.more(found.length)}`;
}

/**
 * Without letter case or accents.
 * @param {string} text
 */
const folded = (text) =>
  text
    .trim()
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "");
