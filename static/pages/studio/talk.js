import { api } from "../../lib/api.js";
import { fileButton, onClick } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { frameOf, timeOf } from "../../lib/rows.js";
import { redraw, refresh } from "../../lib/state.js";
import { times } from "../../lib/words.js";
import { addNegative } from "../../shell/negatives.js";
import { changeSetup } from "../../shell/settings.js";
import { stage } from "../../shell/stage.js";
import { askBeforeClosing, saveRecording } from "../../shell/unsaved.js";
import { picture } from "../../widgets/picture.js";
import { sketchOf } from "../../widgets/sketch.js";
import { talkReport } from "./health.js";

const MINUTE_S = 60;

/** Records the user's ordinary movement, and shows what would have fired in it. */
class Talk {
  /** @type {Row[] | undefined} The rows so far, while it is recording. */
  #rows;

  constructor() {
    stage.switched.listen(() => {
      if (this.#rows?.length) this.finish();
    });
    askBeforeClosing(() => this.#rows?.length);
  }

  /** @param {Result} result */
  onResult(result) {
    if (!this.#rows) return;
    this.#rows.push(...frameOf(result));
    const elapsed = timeOf(result.sample) - timeOf(this.#rows[0]);
    const left = Math.ceil(MINUTE_S - elapsed);
    stage.setStatus({ prompt: `Talk as usual: ${left}` });
    if (left <= 0) this.finish();
  }

  /** Stops recording, and saves what there is. */
  async finish() {
    const samples = this.#rows;
    if (!samples) return;
    this.#rows = undefined;
    stage.setStatus({ prompt: "" });
    redraw();
    if (samples.length) await save(samples);
  }

  view() {
    const { value, placeholder, busy } = talkReport();
    const report = value?.recordings.length ? value : undefined;
    const forget = async () => {
      if (!confirm("Delete your recordings of talk?")) return;
      for (const id of report?.recordings ?? []) await api("DELETE", `/recordings/${id}`);
      await refresh();
    };
    const invitation = html`<p class="quiet">${value || busy ? "Move as you do when you talk, to see what would fire by chance." : placeholder}</p>`;
    return html`<section id="talk" class="card" aria-busy=${busy}>
      <h2>Would it fire while you talk?</h2>
      ${report ? findings(report) : invitation}
      <div class="row small">
        <button ?hidden=${Boolean(this.#rows)} @click=${onClick(() => this.#start())}>Talk for a minute</button>
        <button ?hidden=${!this.#rows} class="primary" @click=${onClick(() => this.finish())}>Finish now</button>
        ${fileButton("Use a file", async ([file]) => save(await stage.readTrack(file)))}
        <button ?hidden=${!report} @click=${onClick(forget)}>Forget my talk</button>
      </div>
    </section>`;
  }

  async #start() {
    if (!stage.filming) await stage.startCamera();
    if (stage.filming) this.#rows = [];
  }
}

/** @param {Row[]} samples */
function save(samples) {
  return saveRecording({ name: `talk, ${new Date().toLocaleString()}`, samples, talk: true });
}

/**
 * Returns a motion that would have fired, with a button that makes it a negative example.
 * @param {Schemas["Moment"]} moment
 */
function alarm({ gesture, recording, start, samples }) {
  const query = new URLSearchParams({ recording: String(recording), t: String(start) });
  return html`<li class="pair small">
    ${picture(sketchOf(samples), `The motion that fired ${gesture}`, { plain: true })}
    <p><strong>${gesture}</strong> <a href="/inspect?${query}">replay</a></p>
    <button @click=${onClick(() => addNegative(samples))}>Never fire on this</button>
  </li>`;
}

/**
 * Returns what would have fired in the user's talk, and the sensitivity that would silence it.
 * @param {Schemas["Talk"]} report
 */
function findings({ seconds, counts, moments, silent_at }) {
  const length = `your ${Math.round(seconds)} s of talk`;
  if (!counts.length) return html`<p>Nothing would have fired in ${length}.</p>`;
  const quieter = () => changeSetup("sensitivity", { sensitivity: silent_at });
  return html`<p>In ${length}: ${counts.map(([gesture, count]) => `${gesture} would have fired ${times(count)}`).join(", ")}.</p>
    <ul class="plain scrolls">${repeat(moments, (moment) => moment, alarm)}</ul>
    <div class="row">${
      silent_at === null
        ? "No sensitivity silences this. Give those gestures a corner or a loop."
        : html`<button class="primary" @click=${onClick(quieter)}>Silence them: set the sensitivity to ${silent_at}</button>`
    }</div>`;
}

export const talk = new Talk();
