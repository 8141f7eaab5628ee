import { attempt } from "../lib/dom.js";
import { html } from "../vendor/lit-html/lit-html.js";

/**
 * A listener that hands the changed control to `action`, and shows why it failed.
 * @param {(input: HTMLInputElement) => unknown} action
 */
export function changes(action) {
  return attempt((/** @type {Event} */ event) => action(/** @type {HTMLInputElement} */ (event.target)));
}

/**
 * A name that is saved when it is left or entered.
 * @param {string} label
 * @param {string} name
 * @param {(name: string) => Promise<unknown>} rename
 */
export function nameField(label, name, rename) {
  return html`<input class="grow" aria-label=${label} maxlength="60" autocomplete="off" .value=${name}
    @change=${changes((input) => rename(input.value))}>`;
}

/**
 * A name like `name` that isn't taken.
 * @param {string} name
 * @param {{ name: string }[]} others
 */
export function freeName(name, others) {
  const [taken, stem] = [new Set(others.map((other) => other.name)), [...name].slice(0, 55).join("")];
  let free = stem;
  for (let number = 2; taken.has(free); number++) free = `${stem} ${number}`;
  return free;
}
