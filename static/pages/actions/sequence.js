// The field in which a binding asks for other gestures before its own.

import { html } from "../../lib/lit.js";
import { chooser } from "../../shell/chooser.js";

/**
 * @param {import("./fields.js").Field} field
 * @param {string[]} earlier the gestures that are chosen, which it changes in place
 */
export function sequenceField([name, { title, description, maxItems = Infinity }], earlier) {
  const add = (/** @type {any} */ { target }) => {
    if (target.value) earlier.push(target.value);
    target.value = "";
  };
  /**
   * @param {string} gesture
   * @param {number} place
   */
  const chosen = (gesture, place) => html`<input type="hidden" name=${name} value=${gesture}>
    <button type="button" aria-label="Remove ${gesture}" @click=${() => earlier.splice(place, 1)}>${gesture} ×</button>`;
  return html`<div class="field" data-name=${name} role="group" aria-label=${title}>
    <div class="row">${title} ${earlier.map(chosen)}
      <select aria-label="Add an earlier gesture" ?disabled=${earlier.length >= maxItems} @change=${add}>
        <option value="">${earlier.length ? "and then…" : "nothing else"}</option>
        ${chooser.current.gestures.map((gesture) => html`<option value=${gesture.name}>${gesture.name}</option>`)}
      </select>
    </div>
    <small class="quiet">${description}</small>
  </div>`;
}
