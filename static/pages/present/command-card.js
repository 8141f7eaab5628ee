// The card under the slides, on which the user chooses which gesture does what to them.

import { onChange, onClick, options } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { recall } from "../../lib/storage.js";
import { chooser } from "../../shell/chooser.js";
import { picture } from "../../widgets/picture.js";
import { COMMAND_TITLES, commandOf } from "./commands.js";

/** The starters that can turn slides: each one's title here, by its name. */
const STARTERS = { slides: "Drawn shapes", swipes: "Swipes", poses: "Poses" };

/** @param {Gesture} gesture */
function item(gesture) {
  const { name, stroke } = gesture;
  const choose = onChange((select) =>
    chooser.changeGesture(`Changed what “${name}” does.`, name, { command: select.value }),
  );
  return html`<li class=${commandOf(gesture) === "nothing" ? "idle" : ""}>
    ${stroke ? picture(stroke, `How to make ${name}`) : html`<span></span>`}
    <span class="name">${name}</span>
    <select aria-label="What ${name} does" @change=${choose}>${options(COMMAND_TITLES, commandOf(gesture))}</select>
  </li>`;
}

/**
 * @param {VocabularyEntry | undefined} entry
 * @param {string} title
 */
function vocabularyButton(entry, title) {
  if (!entry) return "";
  return html`<button aria-pressed=${entry.key === chooser.current.key} @click=${onClick(() => chooser.choose(entry.key))}>
    ${title}</button>`;
}

/** Returns a button for each of the starters, and for the user's own vocabulary on the other pages. */
function vocabularyButtons() {
  const starters = Object.entries(STARTERS).map(([starter, title]) => ({ entry: chooser.ownOr(starter), title }));
  const own = chooser.entries.find(({ key, starter }) => !starter && key === recall("vocabulary"));
  const more = own && !starters.some(({ entry }) => entry === own) ? vocabularyButton(own, own.name) : "";
  return [...starters.map(({ entry, title }) => vocabularyButton(entry, title)), more];
}

export function commandCard() {
  const { gestures } = chooser.current;
  const stuck = chooser.loaded && !gestures.some((gesture) => commandOf(gesture) === "next");
  return html`<section class="card">
    <div class="row small"><h2 class="grow">Turn slides with</h2>${vocabularyButtons()}</div>
    <ul class="plain commands small" aria-label="Gestures">${repeat(gestures, ({ name }) => name, item)}</ul>
    <p class="quiet bad" ?hidden=${!stuck}>No gesture goes to the next slide yet. Choose one.</p>
  </section>`;
}
