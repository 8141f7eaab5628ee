// The fields of an action or a broker, from their schemas.

import { html } from "../../lib/lit.js";
import { ask } from "../../lib/state.js";
import { keyField } from "./keys.js";

/** @typedef {[name: string, schema: Setting]} Field */

/**
 * A kind of action. `broker` names those of its fields that a saved broker fills in.
 * @typedef {{ kind: string, title: string, fields: Field[], broker: string[], needs_pose: boolean }} Kind
 */

/** @returns {Kind[]} */
export const kinds = () => ask("/action-kinds").value ?? [];

/**
 * Returns a labelled control for each field, filled in from what is saved.
 * @param {Field[]} fields
 * @param {Record<string, unknown>} [saved]
 * @param {boolean} [hasPassword] whether one is saved, which the server never shows
 */
export function inputs(fields, saved, hasPassword = false) {
  return fields.map((field) => {
    const [name] = field;
    const isKept = hasPassword && name === "password";
    return html`<div class="field" data-name=${name}>${isKept ? keptPassword(field) : input(field, saved)}</div>`;
  });
}

/**
 * Returns the controls for a password that is saved: it can be left, replaced or removed.
 * @param {Field} field
 */
function keptPassword([name, { title }]) {
  return html`<label>${title} <input name=${name} type="password" placeholder="unchanged" autocomplete="new-password"></label>
    <label class="inline"><input type="checkbox" name="remove ${name}">Remove it</label>
    <small class="quiet">If you change the host or port, or end encryption, type it again.</small>`;
}

/**
 * Returns what was typed, by field. An empty password is left out, so that it stays as it is, unless it is to be
 * removed.
 * @param {Field[]} fields
 * @param {FormData} typed
 */
export function valuesOf(fields, typed) {
  /** @type {Record<string, unknown>} */
  const values = {};
  for (const [name, { type, format }] of fields) {
    const text = String(typed.get(name) ?? "");
    if (format === "gestures") values[name] = typed.getAll(name);
    else if (type === "boolean") values[name] = typed.has(name);
    else if (name !== "password") values[name] = text.trim();
    else if (text || typed.has(`remove ${name}`)) values[name] = text;
  }
  return values;
}

/**
 * @param {Field} field
 * @param {Record<string, unknown>} [saved]
 */
function input([name, schema], saved) {
  const { title, description, type, format, enum: choices, titles, examples: [hint] = [""] } = schema;
  const value = saved?.[name] ?? schema.default ?? "";
  const shown = Array.isArray(value) ? value.map(quotedArgument).join(" ") : value;
  const secret = name === "password";
  if (format === "keys") return keyField(name, String(shown), hint, title);
  if (type === "boolean")
    return html`<label class="inline"><input type="checkbox" name=${name} ?checked=${shown}>${title}</label>`;
  if (choices) {
    const option = (/** @type {string} */ value) =>
      html`<option value=${value} ?selected=${value === shown}>${titles?.[value] ?? value}</option>`;
    return html`<label>${title} <select name=${name}>${choices.map(option)}</select></label>`;
  }
  if (format === "lines")
    return html`<label>${title} <textarea name=${name} rows="1" placeholder=${hint} .value=${shown}></textarea></label>`;
  const plainType = ["string", "array"].includes(String(type)) ? "text" : "number";
  return html`<label>${title} <input name=${name} type=${secret ? "password" : plainType}
    value=${shown} spellcheck="false" placeholder=${hint}
    autocomplete=${secret ? "new-password" : "off"}></label>
    <small class="quiet">${description}</small>`;
}

/**
 * Returns a program's argument, quoted if need be, so that the server reads it back from a command line.
 * @param {string} argument
 */
function quotedArgument(argument) {
  return /^[^\s"'|&;<>]+$/.test(argument) ? argument : `'${argument.replaceAll("'", `'"'"'`)}'`;
}
