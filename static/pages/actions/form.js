import { earlierOf } from "../../lib/bindings.js";
import { onSubmit } from "../../lib/controls.js";
import { html, keyed, repeat } from "../../lib/lit.js";
import { whenDrawn } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { askBeforeLeaving } from "../../shell/unsaved.js";
import { brokers } from "./brokers.js";
import { inputs, kinds, valuesOf } from "./fields.js";
import { sequenceField } from "./sequence.js";

/** @import { Field, Kind } from "./fields.js" */

/**
 * @typedef {object} Opened
 * @property {string} gesture
 * @property {Binding} [binding] the one that is being changed; a new one has none
 * @property {string[]} earlier the gestures that must come before this one
 * @property {boolean} [typed] whether the user has changed a field, so that closing would lose something
 * @property {number} [broker] the id of the broker that the user has chosen
 */

const ANOTHER = 0; // in place of a saved broker's id

/** The form that makes or changes one binding. Its fields come from the schema of the action's kind. */
class Form {
  /** @type {Opened | undefined} */
  #open;
  /** The chosen kind of action, which the next new binding starts with too. */
  #kind = "keys";
  /** @type {Element | null} The element that gets the focus back when the form closes. */
  #cameFrom = null;

  constructor() {
    chooser.switched.listen(() => this.forget());
    askBeforeLeaving(() => this.#open?.typed);
  }

  /**
   * Opens the form, for a new binding of a gesture or for one that it has.
   * @param {string} gesture
   * @param {Binding} [binding]
   */
  async open(gesture, binding) {
    if (this.#open?.typed && !confirm("Throw away the action that you haven't saved?")) return;
    this.#open = { gesture, binding, earlier: binding ? [...earlierOf(binding)] : [] };
    this.#kind = String(binding?.action.kind ?? this.#kind);
    this.#cameFrom = document.activeElement;
    await whenDrawn();
    /** @type {HTMLElement | null} */ (document.querySelector(".binder select:enabled, .binder input"))?.focus();
  }

  forget() {
    this.#open = undefined;
  }

  /**
   * Returns whether the form is open on this binding.
   * @param {Binding} binding
   */
  edits({ id }) {
    return this.#open?.binding?.id === id;
  }

  /**
   * Returns whether the form is open for a new binding of this gesture.
   * @param {string} gesture
   */
  addsTo(gesture) {
    return this.#open?.gesture === gesture && !this.#open.binding;
  }

  view() {
    const open = /** @type {Opened} */ (this.#open);
    const isPose = chooser.current.gestures.some(({ name, kind }) => name === open.gesture && kind === "pose");
    const offered = kinds().filter(({ needs_pose }) => isPose || !needs_pose || open.binding);
    const kind = offered.find(({ kind }) => kind === this.#kind) ?? offered[0];
    if (!kind) return "";
    const saved = kind.broker.length ? brokers() : [];
    const broker = saved.length ? (open.broker ?? open.binding?.broker ?? saved[0].id) : ANOTHER;
    const fields = shownFields(kind, open, { isPose, hasSavedBroker: broker !== ANOTHER });
    const save = onSubmit((typed) =>
      this.#save(open, { action: { kind: kind.kind, ...valuesOf(fields, typed) }, broker: broker || null }),
    );
    return html`<form class="binder stack" novalidate @submit=${save}>
      <div class="fields">
        <div class="field"><label>Do this
          <select ?disabled=${Boolean(open.binding)} @change=${(/** @type {any} */ { target }) => (this.#kind = target.value)}>
            ${offered.map((one) => html`<option value=${one.kind} ?selected=${one === kind}>${one.title}</option>`)}
          </select></label></div>
        <div class="field" ?hidden=${!saved.length}><label>Broker
          <select @change=${(/** @type {any} */ { target }) => (open.broker = Number(target.value))}>
            ${saved.map(({ id, name }) => html`<option value=${id} ?selected=${id === broker}>${name}</option>`)}
            <option value=${ANOTHER} ?hidden=${Boolean(open.binding)}>another…</option>
          </select></label>
          <small class="quiet" ?hidden=${broker === ANOTHER}>Its host and password are edited in the list of brokers, further down.</small></div>
      </div>
      <div class="fields" @input=${() => (open.typed = true)}>
        ${keyed(kind.kind, controlsOf(fields, open))}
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
   * @param {{ action: object, broker: number | null }} body
   */
  async #save({ gesture, binding }, body) {
    if (binding)
      await chooser.change(`Changed an action of “${gesture}”.`, () => ["PATCH", `/actions/${binding.id}`, body]);
    else await chooser.change(`Bound “${gesture}”.`, () => ["POST", `${chooser.path}/actions`, { gesture, ...body }]);
    this.#close();
  }
}

/**
 * Returns those fields of a kind of action that mean something for this binding.
 * @param {Kind} kind
 * @param {Opened} open
 * @param {{ isPose: boolean, hasSavedBroker: boolean }} circumstances
 */
function shownFields(kind, { binding, earlier }, { isPose, hasSavedBroker }) {
  const canHold = isPose || (binding?.action.when ?? "once") !== "once";
  /** @type {string[]} */
  const hidden = [];
  if (hasSavedBroker) hidden.push(...kind.broker);
  if (!canHold) hidden.push("when", "every");
  if (!earlier.length) hidden.push("within");
  return kind.fields.filter(([name]) => !hidden.includes(name));
}

/**
 * Returns the fields' controls. They are keyed by name, so that what is typed stays when others come or go.
 * @param {Field[]} fields
 * @param {Opened} open
 */
function controlsOf(fields, { binding, earlier }) {
  /** @param {Field} field */
  const control = (field) => {
    const [, { format }] = field;
    if (format === "gestures") return sequenceField(field, earlier);
    return inputs([field], binding?.action, binding?.has_password);
  };
  return repeat(fields, ([name]) => name, control);
}

export const form = new Form();
