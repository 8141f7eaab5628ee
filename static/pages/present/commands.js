// Which gesture does what to the slides.

import { changes, clicks, options } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { chooser } from "../../shell/chooser.js";
import { picture } from "../../widgets/picture.js";

/** @type {[Command, string][]} */
const TITLES = [
  ["next", "next slide"],
  ["previous", "previous slide"],
  ["first", "first slide"],
  ["last", "last slide"],
  ["blank", "black screen"],
  ["quit", "end the talk"],
  ["nothing", "nothing"],
];

/** @type {Map<string, Command>} What gestures of these names do, until the user chooses. */
const USUAL = new Map([
  ...TITLES.map(([command]) => /** @type {const} */ ([command, command])),
  ["swipe_right", "next"],
  ["swipe_left", "previous"],
  ["thumbs_up", "next"],
  ["thumbs_down", "previous"],
]);

const STARTERS = { slides: "Drawn shapes", swipes: "Swipes", poses: "Poses" };

/** @param {Gesture} gesture */
export const commandOf = ({ name, command }) => command ?? USUAL.get(name.toLowerCase()) ?? "nothing";

/** @param {Gesture} gesture */
function item(gesture) {
  const { name, stroke } = gesture;
  const choose = changes((select) =>
    chooser.changeGesture(`Changed what “${name}” does.`, name, { command: select.value }),
  );
  return html`<li class=${commandOf(gesture) === "nothing" ? "idle" : ""}>
    ${stroke ? picture(stroke, `How to make ${name}`) : html`<span></span>`}
    <span class="name">${name}</span>
    <select aria-label="What ${name} does" @change=${choose}>${options(TITLES, commandOf(gesture))}</select>
  </li>`;
}

/** @param {[starter: string, title: string]} way */
function starterButton([starter, title]) {
  const entry = chooser.ownOr(starter);
  return html`<button aria-pressed=${entry?.key === chooser.current.key} @click=${clicks(() => entry && chooser.choose(entry.key))}>
    ${title}</button>`;
}

export function commands() {
  const { gestures } = chooser.current;
  const stuck = chooser.loaded && !gestures.some((gesture) => commandOf(gesture) === "next");
  return html`<section class="card">
    <div class="row small"><h2 class="grow">Turn slides with</h2>${Object.entries(STARTERS).map(starterButton)}</div>
    <ul class="plain commands small" aria-label="Gestures">${repeat(gestures, ({ name }) => name, item)}</ul>
    <p class="quiet bad" ?hidden=${!stuck}>No gesture goes to the next slide yet. Choose one.</p>
  </section>`;
}
