import { api } from "../../lib/api.js";
import { attempt, latest, submits } from "../../lib/dom.js";
import { keyed } from "../../vendor/lit-html/directives/keyed.js";
import { live } from "../../vendor/lit-html/directives/live.js";
import { html, render } from "../../vendor/lit-html/lit-html.js";
import { changes } from "../../widgets/controls.js";
import { edit } from "../../widgets/undo.js";

/** @typedef {Schemas["ShownBinding"]} Binding */
/** @typedef {{ kind: string, title: string, fields: [name: string, schema: Setting][] }} Kind */

const SWITCH_WINDOWS_S = 3; // before a key is tried

/** What the gestures are bound to, and the form that binds them. */
export class Bindings {
  /** @type {Binding[]} */
  #bindings = [];
  /** @type {Binding | undefined} */
  #editing;
  #kind = "keys";
  #counting = { id: 0, left: 0 };
  #parts;

  /** @param {{ list: HTMLElement, form: HTMLElement, link: Link, chooser: Chooser, kinds: Kind[] }} parts */
  constructor(parts) {
    this.#parts = parts;
    parts.chooser.loaded.listen(this.#load);
    parts.link.news.listen(({ event }) => event === "acted" && this.#load());
  }

  #load = attempt(
    latest(async () => {
      const { current } = this.#parts.chooser;
      this.#bindings = await api("GET", `/vocabularies/${current.key}/actions`).catch((error) => {
        if (current === this.#parts.chooser.current) throw error;
        return [];
      });
      this.#show(this.#bindings.some(({ id }) => id === this.#editing?.id) ? this.#editing : undefined);
    }),
  );

  /** @param {Binding | undefined} editing */
  #show(editing) {
    this.#editing = editing;
    this.#kind = String(editing?.action.kind ?? this.#kind);
    const rows = this.#bindings.map((binding) => keyed(binding.id, this.#row(binding)));
    const empty = html`<p class="quiet">No gesture does anything yet. Bind one below.</p>`;
    render(rows.length ? html`<ul class="plain">${rows}</ul>` : empty, this.#parts.list);
    render(keyed(editing?.id, this.#form()), this.#parts.form);
  }

  /** @param {Binding} binding */
  #row(binding) {
    const { id, gesture, enabled, summary, refusal, tried_at, problem } = binding;
    const change = (/** @type {string} */ verb, /** @type {object} */ fields) =>
      edit(`${verb} an action of “${gesture}”.`, ["PATCH", `/actions/${id}`, fields]);
    const last = tried_at
      ? `${new Date(1000 * tried_at).toLocaleTimeString()}: ${problem || "Sent."}`
      : "Not fired yet.";
    const countdown = id === this.#counting.id && `Bring the other program to the front: ${this.#counting.left}`;
    const open = () => {
      this.#show(binding);
      this.#parts.form.querySelector("input")?.focus();
    };
    return html`<li class="binding row small" aria-label="${gesture} ${summary}">
      <div class="grow">
        <p><strong>${gesture}</strong> ${summary}</p>
        <p class="quiet ${refusal || problem ? "bad" : ""}" role="status">${countdown || refusal || last}</p>
      </div>
      <label class="inline"><input type="checkbox" .checked=${live(enabled)}
        @change=${changes((box) => change(box.checked ? "Switched on" : "Switched off", { enabled: box.checked }))}>On</label>
      <button @click=${() => this.#try(binding)}>Try it</button>
      <button @click=${open}>Edit</button>
      <button @click=${attempt(() => change("Deleted", { deleted: true }))}>Delete</button>
    </li>`;
  }

  #try = attempt(async (/** @type {Binding} */ { id, action, refusal }) => {
    if (this.#counting.id) return;
    for (let left = action.kind === "keys" && !refusal ? SWITCH_WINDOWS_S : 0; left > 0; left--) {
      this.#counting = { id, left };
      this.#show(this.#editing);
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
    this.#counting = { id: 0, left: 0 };
    await api("POST", `/actions/${id}/try`);
  });

  get #fields() {
    return this.#parts.kinds.find(({ kind }) => kind === this.#kind)?.fields ?? [];
  }

  #form() {
    const editing = this.#editing;
    const choose = changes((select) => {
      this.#kind = select.value;
      this.#show(editing);
    });
    const fields = this.#fields.map((field) => input(field, editing?.action));
    return html`<form class="stack" @submit=${this.#save}>
      <div class="fields">
        <label>When I draw <select name="gesture" required ?disabled=${Boolean(editing)}>
          ${this.#parts.chooser.current.gestures.map(({ name }) => html`<option value=${name} ?selected=${name === editing?.gesture}>${name}</option>`)}
        </select></label>
        <label>Do this <select ?disabled=${Boolean(editing)} @change=${choose}>
          ${this.#parts.kinds.map(({ kind, title }) => html`<option value=${kind} ?selected=${kind === this.#kind}>${title}</option>`)}
        </select></label>
        ${keyed(this.#kind, fields)}
      </div>
      <div class="row">
        <button class="primary">${editing ? "Save" : "Bind"}</button>
        <button type="button" ?hidden=${!editing} @click=${() => this.#show(undefined)}>Cancel</button>
      </div>
    </form>`;
  }

  #save = submits(async (typed) => {
    /** @type {Record<string, unknown>} */
    const action = { kind: this.#kind };
    for (const [name, { type, format }] of this.#fields) {
      if (type === "boolean") action[name] = typed.has(name);
      else if (format !== "password" || typed.get(name)) action[name] = typed.get(name);
    }
    if (this.#editing) {
      await edit(`Changed an action of “${this.#editing.gesture}”.`, [
        "PATCH",
        `/actions/${this.#editing.id}`,
        { action },
      ]);
    } else {
      const [gesture, key] = [typed.get("gesture"), await this.#parts.chooser.editable()];
      await edit(`Bound “${gesture}”.`, ["POST", `/vocabularies/${key}/actions`, { gesture, action }]);
    }
    this.#show(undefined);
  });
}

/**
 * @param {Kind["fields"][0]} field
 * @param {Binding["action"]} [saved]
 */
function input([name, { title, type, format, default: usual, examples: [hint] = [""] }], saved) {
  const shown = saved?.[name] ?? usual ?? "";
  if (type === "boolean")
    return html`<label class="inline"><input type="checkbox" name=${name} ?checked=${shown}>${title}</label>`;
  if (format === "lines")
    return html`<label>${title} <textarea name=${name} rows="1" placeholder=${hint} .value=${shown}></textarea></label>`;
  const [secret, required] = [format === "password", usual === undefined || Boolean(usual && !hint)];
  return html`<label>${title} <input name=${name} type=${type === "string" ? (format ?? "text") : "number"}
    value=${shown} ?required=${required} spellcheck="false"
    placeholder=${secret && saved ? "unchanged" : hint} autocomplete=${secret ? "new-password" : "off"}></label>`;
}
