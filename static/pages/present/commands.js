// Which gesture does what to the slides.

import { changes, clicks, options } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { recall } from "../../lib/memory.js";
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

/** @param {Command} command */
export const titleOf = (command) => TITLES.find(([one]) => one === command)?.[1];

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

/**
 * @param {VocabularyEntry | undefined} entry
 * @param {string} title
 */
function wayButton(entry, title) {
  if (!entry) return "";
  return html`<button aria-pressed=${entry.key === chooser.current.key} @click=${clicks(() => chooser.choose(entry.key))}>
    ${title}</button>`;
}

/** The starters, and the user's own vocabulary on the other pages. */
function ways() {
  const starters = Object.entries(STARTERS).map(([starter, title]) => ({ entry: chooser.ownOr(starter), title }));
  const own = chooser.entries.find(({ key, starter }) => !starter && key === recall("vocabulary"));
  const more = own && !starters.some(({ entry }) => entry === own) ? wayButton(own, own.name) : "";
  return [...starters.map(({ entry, title }) => wayButton(entry, title)), more];
}

export function commands() {
  const { gestures } = chooser.current;
  const stuck = chooser.loaded && !gestures.some((gesture) => commandOf(gesture) === "next");
  return html`<section class="card">
    <div class="row small"><h2 class="grow">Turn slides with</h2>${ways()}</div>
    <ul class="plain commands small" aria-label="Gestures">${repeat(gestures, ({ name }) => name, item)}</ul>
    <p class="quiet bad" ?hidden=${!stuck}>No gesture goes to the next slide yet. Choose one.</p>
  </section>`;
}
