// A key is chosen from a list, pressed, or typed by its name.

import { html } from "../../lib/lit.js";
import { redraw } from "../../lib/state.js";

const TITLES = new Map(
  Object.entries({
    right: "Right arrow",
    left: "Left arrow",
    up: "Up arrow",
    down: "Down arrow",
    page_down: "Page Down",
    page_up: "Page Up",
    home: "Home",
    end: "End",
    space: "Space",
    enter: "Enter",
    tab: "Tab",
    esc: "Escape",
    f5: "F5",
    media_play_pause: "Play or pause",
    media_next: "Next track",
    media_previous: "Previous track",
    media_volume_up: "Volume up",
    media_volume_down: "Volume down",
    media_volume_mute: "Mute",
  }),
);

/** Our names for the keys that browsers call otherwise. The server reads the rest, such as “pagedown”. */
const NAMES = new Map(
  Object.entries({
    " ": "space",
    "+": "plus",
    MediaPlayPause: "media_play_pause",
    MediaTrackNext: "media_next",
    MediaTrackPrevious: "media_previous",
    AudioVolumeUp: "media_volume_up",
    AudioVolumeDown: "media_volume_down",
    AudioVolumeMute: "media_volume_mute",
  }),
);

let listening = ""; // the name of the field for which a key is to be pressed

/** @param {string} keys */
export const titleOf = (keys) => TITLES.get(keys) ?? keys;

/** @param {KeyboardEvent} event */
function nameOf({ key, code, ctrlKey, altKey, shiftKey, metaKey }) {
  const plain = altKey ? (/^(?:Key|Digit)(.)$/.exec(code)?.[1] ?? key) : key; // on a Mac, Option changes the letter
  const isSign = plain.length === 1 && plain !== " " && plain.toLowerCase() === plain.toUpperCase() && plain === key;
  const held = [ctrlKey && "ctrl", altKey && "alt", shiftKey && !isSign && "shift", metaKey && "cmd"];
  return [...held.filter(Boolean), NAMES.get(plain) ?? plain.toLowerCase().replace(/^arrow/, "")].join("+");
}

/**
 * @param {Event} event from a control of the field
 * @param {string} keys
 */
function fill({ target }, keys) {
  const input = /** @type {HTMLInputElement} */ (
    /** @type {Element} */ (target).closest(".field")?.querySelector("input")
  );
  input.value = keys;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {KeyboardEvent} event */
function hear(event) {
  if (!listening) return;
  event.preventDefault();
  event.stopPropagation();
  if (["Control", "Alt", "Shift", "Meta", "AltGraph", "CapsLock"].includes(event.key)) return;
  listening = "";
  fill(event, nameOf(event));
}

/**
 * @param {any} event
 * @param {string} name
 */
function listen({ target, type }, name) {
  listening = type === "click" && listening !== name ? name : "";
  if (listening) target.focus(); // Safari doesn't, on a click
  redraw();
}

/**
 * @param {string} name
 * @param {string} keys
 * @param {string} hint
 * @param {string} title
 */
export function keyField(name, keys, hint, title) {
  const toggle = (/** @type {Event} */ event) => listen(event, name);
  const choose = (/** @type {any} */ event) => fill(event, event.target.value);
  return html`<div class="row keys" role="group" aria-label="${title} to press">
    <span ?hidden=${name === "keys"}>${title}</span>
    <select aria-label="Choose a key" @change=${choose}>
      <option value="">Choose a key…</option>
      ${[...TITLES].map(([key, title]) => html`<option value=${key}>${title}</option>`)}
    </select>
    <button type="button" aria-pressed=${listening === name} @click=${toggle} @blur=${toggle} @keydown=${hear}>
      ${listening === name ? "Press it now…" : "Or press it"}</button>
    <input class="grow" name=${name} aria-label=${title} value=${keys} placeholder="or type it: ${hint}" spellcheck="false"
      autocomplete="off">
  </div>`;
}
