import { api } from "../../lib/api.js";
import { attempt } from "../../lib/dom.js";
import { picked } from "../../lib/files.js";
import { html, render } from "../../vendor/lit-html/lit-html.js";
import { sketchOf, stroke } from "../../widgets/stroke.js";
import { edit } from "../../widgets/undo.js";

/** @typedef {Schemas["Talk"]} Report */

const MINUTE_S = 60;

/** Records the user's ordinary movement, and shows what would have fired in it. */
export class Talk {
  /** @type {Row[] | undefined} While it records. */
  #rows;
  /** @type {Report | undefined} */
  #report;
  #parts;

  /**
   * @param {{ element: HTMLElement, link: Link, stage: Stage, chooser: Chooser,
   *   readTrack: (file: File) => Promise<Row[]> }} parts
   */
  constructor(parts) {
    this.#parts = parts;
    parts.link.results.listen(({ sample }) => {
      if (!this.#rows) return;
      this.#rows.push(sample);
      const left = Math.ceil(MINUTE_S - (sample[0] - this.#rows[0][0]));
      parts.stage.prompt(`Talk as usual: ${left}`);
      if (left <= 0) this.#finish();
    });
    parts.stage.switched.listen(() => this.#rows?.length && this.#finish());
    this.#render();
  }

  /** @param {Report} report */
  show(report) {
    this.#report = report;
    this.#render();
  }

  #start = attempt(async () => {
    const { stage } = this.#parts;
    if (!stage.source || stage.source === "pointer") await stage.startCamera();
    if (stage.source) this.#rows = [];
    this.#render();
  });

  #finish = attempt(async () => {
    const samples = this.#rows;
    this.#rows = undefined;
    this.#parts.stage.prompt("");
    this.#render();
    if (samples?.length) await save(samples);
  });

  #render() {
    const fromFile = attempt(async (/** @type {File[]} */ [file]) => save(await this.#parts.readTrack(file)));
    const report = this.#report?.recordings.length ? this.#report : undefined;
    const forget = attempt(async () => {
      if (!confirm("Delete your recordings of talk?")) return;
      for (const id of report?.recordings ?? []) await api("DELETE", `/recordings/${id}`);
    });
    render(
      html`${report ? this.#findings(report) : html`<p>Move as you do when you talk, to see what would fire by chance.</p>`}
        <div class="row">
          <button @click=${this.#rows ? this.#finish : this.#start}>${this.#rows ? "Finish now" : "Talk for a minute"}</button>
          <label class="button">Use a file<input type="file" class="unseen" @change=${picked(fromFile)}></label>
          <button ?hidden=${!report} @click=${forget}>Forget my talk</button>
        </div>`,
      this.#parts.element,
    );
  }

  /** @param {Report} report */
  #findings({ seconds, counts, moments, silent_at }) {
    const { chooser } = this.#parts;
    if (!counts.length) return html`<p>Nothing would have fired in your ${Math.round(seconds)} s of talk.</p>`;
    const items = moments.map(({ gesture, recording, start, samples }) => {
      const query = new URLSearchParams({
        vocabulary: chooser.current.name,
        recording: String(recording),
        t: String(start),
      });
      return html`<li class="pair small">
        ${stroke(sketchOf(samples), `The motion that fired ${gesture}`)}
        <p><strong>${gesture}</strong> <a href="/inspect?${query}">replay</a></p>
        <button @click=${attempt(() => chooser.addNegative("Added a negative example.", samples))}>Never fire on this</button>
      </li>`;
    });
    const quieter = attempt(async () =>
      edit("Changed the sensitivity.", [
        "PATCH",
        `/vocabularies/${await chooser.editable()}`,
        { sensitivity: silent_at },
      ]),
    );
    return html`<p>In your ${Math.round(seconds)} s of talk:
        ${counts.map(([gesture, count]) => `${gesture} would have fired ${count === 1 ? "once" : `${count} times`}`).join(", ")}.</p>
      <ul class="plain scrolls short">${items}</ul>
      <p>${
        silent_at === null
          ? "No sensitivity silences this. Give those gestures a corner or a loop."
          : html`<button class="primary" @click=${quieter}>Silence them: set the sensitivity to ${silent_at}</button>`
      }</p>`;
  }
}

/** @param {Row[]} samples */
function save(samples) {
  return api("POST", "/recordings", { name: `talk, ${new Date().toLocaleString()}`, samples, talk: true });
}
