import { earlierOf } from "../../lib/bindings.js";
import { submits } from "../../lib/controls.js";
import { html, keyed, repeat } from "../../lib/lit.js";
import { drawn } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { askBeforeLeaving } from "../../shell/unsaved.js";
import { brokers } from "./brokers.js";
import { inputs, kinds, valuesOf } from "./fields.js";
import { sequenceField } from "./sequence.js";

/** @typedef {{ gesture: string, binding?: Binding, earlier: string[], typed?: boolean, broker?: number }} Opened */

const ANOTHER = 0; // in place of a saved broker's id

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
    this.#open = { gesture, binding, earlier: binding ? [...earlierOf(binding)] : [] };
    this.#kind = String(binding?.action.kind ?? this.#kind);
    this.#cameFrom = document.activeElement;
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
    const open = /** @type {Opened} */ (this.#open);
    const isPose = chooser.current.gestures.some(({ name, kind }) => name === open.gesture && kind === "pose");
    const offered = kinds().filter(({ needs_pose }) => isPose || !needs_pose || open.binding);
    const kind = offered.find(({ kind }) => kind === this.#kind) ?? offered[0];
    if (!kind) return "";
    const saved = kind.broker.length ? brokers() : [];
    const broker = saved.length ? (open.broker ?? open.binding?.broker ?? saved[0].id) : ANOTHER;
    const canHold = isPose || (open.binding?.action.when ?? "once") !== "once";
    const hidden = [
      ...(broker ? kind.broker : []),
      ...(canHold ? [] : ["when", "every"]),
      ...(open.earlier.length ? [] : ["within"]),
    ];
    const fields = kind.fields.filter(([name]) => !hidden.includes(name));
    const save = submits((typed) =>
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
          </select></label></div>
      </div>
      <div class="fields" @input=${() => (open.typed = true)}>
        ${keyed(
          kind.kind,
          repeat(
            fields,
            ([name]) => name,
            (field) =>
              field[1].format === "gestures"
                ? sequenceField(field, open.earlier)
                : inputs([field], open.binding?.action, open.binding?.has_password),
          ),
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
   * @param {{ action: object, broker: number | null }} body
   */
  async #save({ gesture, binding }, body) {
    if (binding)
      await chooser.change(`Changed an action of “${gesture}”.`, () => ["PATCH", `/actions/${binding.id}`, body]);
    else await chooser.change(`Bound “${gesture}”.`, () => ["POST", `${chooser.path}/actions`, { gesture, ...body }]);
    this.#close();
  }
}

export const form = new Form();
