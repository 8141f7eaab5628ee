// The field for a key, which is chosen from a list, pressed, or typed by its name.

import { html } from "../../lib/lit.js";
import { redraw } from "../../lib/state.js";
import { KEY_TITLES, keyName } from "./key-names.js";

let listening = ""; // the name of the field for which a key is to be pressed

/**
 * Puts a key's name in the field's input, as if it had been typed.
 * @param {Event} event from a control of the field
 * @param {string} keys
 */
function fill({ target }, keys) {
  const field = /** @type {Element} */ (target).closest(".field");
  const input = /** @type {HTMLInputElement} */ (field?.querySelector("input"));
  input.value = keys;
  input.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * Fills the field with the key that is pressed, if it is waiting for one. A modifier alone doesn't count.
 * @param {KeyboardEvent} event
 */
function catchKey(event) {
  if (!listening) return;
  event.preventDefault();
  event.stopPropagation();
  if (["Control", "Alt", "Shift", "Meta", "AltGraph", "CapsLock"].includes(event.key)) return;
  listening = "";
  fill(event, keyName(event));
}

/**
 * Starts or stops waiting for a key at a click on the field's button, and stops when that loses the focus.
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
      ${[...KEY_TITLES].map(([key, title]) => html`<option value=${key}>${title}</option>`)}
    </select>
    <button type="button" aria-pressed=${listening === name} @click=${toggle} @blur=${toggle} @keydown=${catchKey}>
      ${listening === name ? "Press it now…" : "Or press it"}</button>
    <input class="grow" name=${name} aria-label=${title} value=${keys} placeholder="or type it: ${hint}" spellcheck="false"
      autocomplete="off">
  </div>`;
}
