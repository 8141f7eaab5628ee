import { api } from "../../lib/api.js";
import { attempt, submits } from "../../lib/dom.js";
import { picked } from "../../lib/files.js";
import { keyed } from "../../vendor/lit-html/directives/keyed.js";
import { live } from "../../vendor/lit-html/directives/live.js";
import { html, render } from "../../vendor/lit-html/lit-html.js";
import { changes, freeName, nameField } from "../../widgets/controls.js";
import { stroke } from "../../widgets/stroke.js";
import { edit } from "../../widgets/undo.js";

const KINDS = {
  pose: "A pose: it fires when it is held for a moment, with either hand.",
  motion: "A motion of the fingers or the wrist: it fires as it ends.",
  wave: "A wave: it fires once for each bout, from either side.",
  stroke: "A stroke: it fires as its path ends.",
};

/** The gestures, and the takes of the one that is open. */
export class Editor {
  /** @type {Gesture | undefined} */
  #open;
  /** @type {Take[]} */
  #takes = [];
  #loads = 0;
  #parts;

  /**
   * @param {{ element: HTMLElement, chooser: Chooser, record: (gesture: string) => void,
   *   readTrack: (file: File) => Promise<Row[]> }} parts
   */
  constructor(parts) {
    this.#parts = parts;
    parts.chooser.loaded.listen(() => {
      const { gestures } = parts.chooser.current;
      const same = gestures.find(({ id }) => id !== null && id === this.#open?.id);
      this.open(same?.name ?? this.#open?.name ?? "");
    });
  }

  open = attempt(async (/** @type {string} */ name) => {
    const [{ key, gestures }, mine] = [this.#parts.chooser.current, ++this.#loads];
    const gesture = gestures.find((gesture) => gesture.name === name) ?? gestures[0];
    const query = new URLSearchParams({ gesture: gesture?.name });
    // It fails if another tab has just renamed the gesture, and then another load follows.
    const takes = gesture ? await api("GET", `/vocabularies/${key}/takes?${query}`).catch(() => []) : [];
    if (mine !== this.#loads) return;
    [this.#open, this.#takes] = [gesture, takes];
    this.#render();
  });

  #render() {
    const { gestures, starter } = this.#parts.chooser.current;
    const tiles = gestures.map(
      (gesture) => html`<li><button aria-pressed=${gesture.name === this.#open?.name} aria-label=${gesture.name}
        @click=${() => this.open(gesture.name)}>
        ${gesture.stroke ? stroke(gesture.stroke, `How to make ${gesture.name}`) : html`<span class="stroke quiet">no takes</span>`}
        ${gesture.name}</button></li>`,
    );
    const panel = (/** @type {Gesture} */ gesture) =>
      html`<ul class="gestures" aria-label="Gestures">${tiles}</ul>
        <fieldset ?disabled=${starter} aria-label="The open gesture">${keyed(gesture.id, this.#gesture(gesture))}</fieldset>`;
    const empty = html`<p class="quiet">No gestures yet. Name one beside the camera, and show it.</p>`;
    render(this.#open ? panel(this.#open) : empty, this.#parts.element);
  }

  /** @param {Gesture} gesture */
  #gesture({ id, name, sensitivity, kind, chosen_kind, waves }) {
    const { chooser, record, readTrack } = this.#parts;
    const path = `/vocabularies/${chooser.current.key}`;
    const change = (/** @type {string} */ said, /** @type {object} */ fields) =>
      edit(said, ["PATCH", `/gestures/${id}`, fields]);
    const copy = attempt(() => {
      const body = { name: freeName(name, chooser.current.gestures), copy_of: id };
      return edit(`Copied “${name}”.`, ["POST", `${path}/gestures`, body]);
    });
    const addFiles = attempt(async (/** @type {File[]} */ files) => {
      for (const file of files) {
        const body = { gesture: name, samples: await readTrack(file), cut: true };
        await edit(`Added ${file.name} to “${name}”.`, ["POST", `${path}/takes`, body]);
      }
    });
    return html`<div class="row">
        ${nameField("Name of the gesture", name, (to) => change(`Renamed “${name}”.`, { name: to }))}
        <button @click=${copy}>Copy gesture</button>
        <button @click=${attempt(() => change(`Deleted “${name}”.`, { deleted: true }))}>Delete gesture</button>
      </div>
      <div class="row">
        <p class="grow quiet" role="status" aria-label="Kind">${kind && KINDS[waves ? "wave" : kind]}</p>
        <label class="inline">Treat it as
          <select .value=${live(chosen_kind ?? "")}
            @change=${changes((select) => change(`Changed the kind of “${name}”.`, { kind: select.value || null }))}>
            <option value="">its takes say</option>
            <option value="pose">a pose</option>
            <option value="motion">a motion</option>
            <option value="stroke">a stroke</option>
          </select>
        </label>
      </div>
      <div class="row">
        <label class="inline grow">Its own sensitivity
          <input type="range" min="-1" max="1" step="0.1" .value=${live(String(sensitivity))}
            @change=${changes((slider) => change(`Changed the sensitivity of “${name}”.`, { sensitivity: slider.valueAsNumber }))}>
        </label>
        <button class="primary" @click=${() => record(name)}>Record more takes</button>
        <label class="button">Add takes from files<input type="file" multiple class="unseen" @change=${picked(addFiles)}></label>
      </div>
      <ul class="plain">${this.#takes.map((take) => keyed(take.id, this.#take(take)))}</ul>`;
  }

  /** @param {Take} take */
  #take({ id, name, enabled, mirrored, trim, span, stroke: sketch }) {
    const change = (/** @type {string} */ verb, /** @type {object} */ fields) =>
      edit(`${verb} take ${name}.`, ["PATCH", `/takes/${id}`, fields]);
    const ends = trim ?? span;
    /** @param {number} end */
    const trimmer = (end) => {
      const cut = changes((slider) =>
        change("Trimmed", { trim: ends.with(end, span[0] + (slider.valueAsNumber / 100) * (span[1] - span[0])) }).catch(
          (error) => {
            slider.value = share;
            throw error;
          },
        ),
      );
      const share = String(Math.round((100 * (ends[end] - span[0])) / (span[1] - span[0])));
      return html`<label class="inline grow">${end ? "End" : "Start"} <input type="range" .value=${live(share)} @change=${cut}></label>`;
    };
    const others = this.#parts.chooser.current.gestures.filter((gesture) => gesture.id !== this.#open?.id);
    const move = submits((typed) => change("Moved", { gesture_id: Number(typed.get("to")) }));
    return html`<li class="take small ${enabled ? "" : "off"}" aria-label="Take ${name}">
      ${stroke(sketch, `Take ${name}`)}
      <div class="row">
        ${nameField("Name of the take", name, (to) => change("Renamed", { name: to }))}
        <label class="inline"><input type="checkbox" .checked=${live(enabled)}
          @change=${changes((box) => change(box.checked ? "Switched on" : "Switched off", { enabled: box.checked }))}>On</label>
        <label class="inline"><input type="checkbox" .checked=${live(mirrored)}
          @change=${changes((box) => change("Mirrored", { mirrored: box.checked }))}>Mirrored</label>
        <button @click=${attempt(() => edit(`Copied take ${name}.`, ["POST", `/takes/${id}/copies`]))}>Copy</button>
        <button @click=${attempt(() => change("Deleted", { deleted: true }))}>Delete</button>
      </div>
      <form class="row" @submit=${move}>
        ${trimmer(0)} ${trimmer(1)}
        <button ?hidden=${!others.length}>Move to</button>
        <select name="to" aria-label="Another gesture" ?hidden=${!others.length}>
          ${others.map((other) => html`<option value=${other.id}>${other.name}</option>`)}
        </select>
      </form>
    </li>`;
  }
}
