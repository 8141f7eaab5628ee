import { submits } from "../../lib/controls.js";
import { html, keyed } from "../../lib/lit.js";
import { ask, drawn } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { askBeforeLeaving } from "../../shell/unsaved.js";
import { keyField } from "./keys.js";

/** @typedef {{ kind: string, title: string, fields: [name: string, schema: Setting][] }} Kind */
/** @typedef {{ gesture: string, binding?: Binding, typed?: boolean }} Opened */

/** The form that makes or changes one binding. Its fields come from the schema of the action's kind. */
class Form {
  /** @type {Opened | undefined} */
  #open;
  #kind = "keys";
  /** @type {Element | null} */
  #cameFrom = null;

  constructor() {
    chooser.switched.listen(() => this.forget());
    askBeforeLeaving(() => this.#open?.typed);
  }

  /**
   * @param {string} gesture
   * @param {Binding} [binding]
   */
  async open(gesture, binding) {
    if (this.#open?.typed && !confirm("Throw away the action that you haven't saved?")) return;
    [this.#open, this.#kind, this.#cameFrom] = [
      { gesture, binding },
      String(binding?.action.kind ?? this.#kind),
      document.activeElement,
    ];
    await drawn();
    /** @type {HTMLElement | null} */ (document.querySelector(".binder select:enabled, .binder input"))?.focus();
  }

  forget() {
    this.#open = undefined;
  }

  /** @param {Binding} binding */
  edits({ id }) {
    return this.#open?.binding?.id === id;
  }

  /** @param {string} gesture */
  addsTo(gesture) {
    return this.#open?.gesture === gesture && !this.#open.binding;
  }

  view() {
    /** @type {Kind[]} */
    const kinds = ask("/action-kinds").value ?? [];
    const open = /** @type {Opened} */ (this.#open);
    const fields = kinds.find(({ kind }) => kind === this.#kind)?.fields ?? [];
    const choose = (/** @type {any} */ event) => (this.#kind = event.target.value);
    return html`<form class="binder stack" novalidate @submit=${submits((typed) => this.#save(open, fields, typed))}>
      <div class="field"><label>Do this <select ?disabled=${Boolean(open.binding)} @change=${choose}>
        ${kinds.map(({ kind, title }) => html`<option value=${kind} ?selected=${kind === this.#kind}>${title}</option>`)}
      </select></label></div>
      <div class="fields" @input=${() => (open.typed = true)}>
        ${keyed(
          this.#kind,
          fields.map((field) => html`<div class="field">${input(field, open.binding?.action)}</div>`),
        )}
      </div>
      <div class="row">
        <button class="primary">${open.binding ? "Save" : "Bind"}</button>
        <button type="button" @click=${() => this.#close()}>Cancel</button>
      </div>
    </form>`;
  }

  #close() {
    this.#open = undefined;
    if (this.#cameFrom instanceof HTMLElement) this.#cameFrom.focus();
  }

  /**
   * @param {Opened} open
   * @param {Kind["fields"]} fields
   * @param {FormData} typed
   */
  async #save({ gesture, binding }, fields, typed) {
    /** @type {Record<string, unknown>} */
    const action = { kind: this.#kind };
    for (const [name, { type, format }] of fields) {
      const text = String(typed.get(name) ?? "");
      if (type === "boolean") action[name] = typed.has(name);
      else if (format !== "password") action[name] = text.trim();
      else if (text) action[name] = text;
    }
    if (binding)
      await chooser.change(`Changed an action of “${gesture}”.`, () => ["PATCH", `/actions/${binding.id}`, { action }]);
    else await chooser.change(`Bound “${gesture}”.`, () => ["POST", `${chooser.path}/actions`, { gesture, action }]);
    this.#close();
  }
}

/**
 * @param {Kind["fields"][0]} field
 * @param {Binding["action"]} [saved]
 */
function input([name, { title, description, type, format, default: usual, examples: [hint] = [""] }], saved) {
  const [shown, secret] = [saved?.[name] ?? usual ?? "", format === "password"];
  if (format === "keys") return keyField(name, String(shown), hint);
  if (type === "boolean")
    return html`<label class="inline"><input type="checkbox" name=${name} ?checked=${shown}>${title}</label>`;
  if (format === "lines") {
    return html`<label>${title} <textarea name=${name} rows="1" placeholder=${hint} .value=${shown}></textarea></label>`;
  }
  return html`<label>${title} <input name=${name} type=${type === "string" ? (format ?? "text") : "number"}
    value=${shown} spellcheck="false" placeholder=${secret && saved ? "unchanged" : hint}
    autocomplete=${secret ? "new-password" : "off"}></label>
    <small class="quiet">${description}</small>`;
}

export const form = new Form();
