// Each gesture, with a bar that shows how near it is to firing.

import { oncePerRepaint } from "../../lib/canvas.js";
import { html, repeat } from "../../lib/lit.js";
import { clamp } from "../../lib/numbers.js";
import { chooser } from "../../shell/chooser.js";
import { Pager } from "../../widgets/pager.js";
import { picture } from "../../widgets/picture.js";
import { colourOf, MOST_TRACES } from "../../widgets/trace.js";

const FALL_MS = 500; // from full to empty; a spotter says nothing of a gesture between two of its steps
const FIRED_MS = 900; // for which a bar stays full after its gesture has fired
const FEW = 12; // gestures; more get a search, and more room
const SHORT_OF_FIRING = 0.92; // the most of its bar that a gesture fills without firing
const STEPS = 40; // in which a bar moves, so that it isn't changed at every repaint

/** @type {Map<string, number>} When each bar will have fallen to nothing. */
const emptyAt = new Map();
const pager = new Pager(60);
let searchText = ""; // what is typed in the search
let enlarged = ""; // the gesture whose picture is shown large

chooser.switched.listen(() => {
  searchText = "";
  pager.count = 1;
});

/**
 * Returns the number of a gesture's trace, whose colour its bar has too. In a large vocabulary all share one.
 * @param {string} gesture
 */
export function traceOf(gesture) {
  const { gestures } = chooser.current;
  return gestures.length > MOST_TRACES ? 0 : gestures.findIndex(({ name }) => name === gesture);
}

/**
 * Raises the bars of the gestures that are near to firing, or have fired.
 * @param {Result} result
 */
export function onResult({ lanes: [{ nearness, detections }] }) {
  const now = performance.now();
  for (const [gesture, share] of nearness) {
    emptyAt.set(gesture, Math.max(emptyAt.get(gesture) ?? 0, now + SHORT_OF_FIRING * share * FALL_MS));
  }
  for (const { gesture } of detections) emptyAt.set(gesture, now + FALL_MS + FIRED_MS);
  if (emptyAt.size) repaint();
}

/** Sets each bar's height, and goes on repainting until all have fallen. */
const repaint = oncePerRepaint(() => {
  for (const bar of document.querySelectorAll("progress")) {
    if (bar.dataset.of === undefined) continue;
    const until = emptyAt.get(bar.dataset.of) ?? 0;
    const stepsLeft = Math.round((STEPS * (until - performance.now())) / FALL_MS);
    const share = clamp(stepsLeft / STEPS, 0, 1);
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
    <span class="name">${name.split(/(?<=_)/).map((part) => html`${part}<wbr>`)}</span>
    <progress value="0" data-of=${name} aria-label="How near ${name} is to firing"></progress>
  </li>`;
}

export function view() {
  const { gestures } = chooser.current;
  if (!gestures.length)
    return html`<p class="quiet" ?hidden=${!chooser.loaded}>No gestures yet. Teach the first one.</p>`;
  const isMany = gestures.length > FEW;
  const found = isMany ? gestures.filter(({ name }) => folded(name).includes(folded(searchText))) : gestures;
  return html`<input type="search" aria-label="Find a gesture" placeholder="Find one of the ${gestures.length} gestures"
      ?hidden=${!isMany} .value=${searchText} @input=${(/** @type {any} */ { target }) => (searchText = target.value)}>
    <ul class="plain nearness ${isMany ? "many" : ""}" aria-label="Gestures">
      ${repeat(found.slice(0, pager.limit), ({ name }) => name, tile)}
    </ul>
    <p class="quiet" ?hidden=${found.length > 0}>No gesture's name has “${searchText}” in it.</p>
    ${pager.more(found.length)}`;
}

/**
 * Returns a text without letter case or accents, for searching.
 * @param {string} text
 */
const folded = (text) =>
  text
    .trim()
    .toLowerCase()
    .normalize("NFD")
    .replace(/\p{Mark}/gu, "");
