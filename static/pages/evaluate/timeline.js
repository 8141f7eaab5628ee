import { api } from "../../lib/api.js";
import { darkTheme, polyline, sheet } from "../../lib/canvas.js";
import { changes, clicks, saved } from "../../lib/controls.js";
import { latest } from "../../lib/events.js";
import { downloadLabels, downloadTrack } from "../../lib/files.js";
import { html } from "../../lib/lit.js";
import { complain } from "../../lib/problem.js";
import { byHand } from "../../lib/rows.js";
import { drawn, redraw, refresh } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { picture } from "../../widgets/picture.js";
import { sketchOf } from "../../widgets/sketch.js";

const SPAN_S = 30; // on screen at once
const TICK_S = 5;
const GRIP_PX = 8;
const SHORTEST_S = 0.05;

const names = () => chooser.current.gestures.map(({ name }) => name);

/**
 * @param {Label[]} labels
 * @param {Label[]} others each of which takes one that is like it away
 */
function without(labels, others) {
  const left = Map.groupBy(others, String);
  return labels.filter((label) => !left.get(String(label))?.pop());
}

const differ = (/** @type {Label[]} */ some, /** @type {Label[]} */ others) =>
  some.length !== others.length || without(some, others).length > 0;

/** Corrects a recording's labels: drag an edge, drag in a gap to add one, or type. Every change is saved. */
export class Timeline {
  /** @type {Recording & { samples: Row[] }} */
  #recording = { id: 0, name: "", seconds: 0, labels: [], samples: [] };
  /** @type {Label | undefined} */
  #chosen;
  #from = 0;
  /** @type {Label[]} As the server has them. */
  #saved = [];
  #isSaving = false;

  constructor() {
    addEventListener("resize", () => this.paint());
  }

  get id() {
    return this.#recording.id;
  }

  /** @param {number} id */
  async open(id) {
    this.#recording = await api("GET", `/recordings/${id}`);
    this.#saved = structuredClone(this.#recording.labels);
    this.#from = this.#recording.samples[0][0];
    this.#choose(this.#recording.labels[0]);
    await drawn();
    document.querySelector("#timeline")?.scrollIntoView({ block: "nearest" });
  }

  /** Only what has changed is sent, so that another tab's changes stand. One that is refused is taken back. */
  #save = latest(async () => {
    const recording = this.#recording;
    const sent = structuredClone(recording.labels);
    const change = { remove: without(this.#saved, sent), add: without(sent, this.#saved) };
    if (!change.remove.length && !change.add.length) return;
    this.#isSaving = true;
    try {
      await api("PATCH", `/recordings/${recording.id}`, change);
      if (recording === this.#recording) this.#saved = sent;
    } catch (error) {
      complain(error, document.querySelector("#timeline .row") ?? undefined);
      if (recording === this.#recording) this.#show(this.#saved);
    }
    await refresh("/recordings");
    this.#isSaving = false;
    redraw();
  });

  /**
   * Shows the labels as the server has them, unless the user is in the middle of a change.
   * @param {Label[]} labels
   */
  #follow(labels) {
    const isEditing = this.#isSaving || differ(this.#recording.labels, this.#saved);
    if (!isEditing && differ(labels, this.#saved)) this.#show(labels);
  }

  /** @param {Label[]} labels as they are saved */
  #show(labels) {
    const [, start, end] = this.#chosen ?? ["", 0, 0];
    const away = (/** @type {Label} */ label) => Math.min(Math.abs(label[1] - start), Math.abs(label[2] - end));
    this.#saved = structuredClone(labels);
    this.#recording.labels = structuredClone(labels);
    this.#choose(this.#recording.labels.toSorted((a, b) => away(a) - away(b))[0]); // an edit moves only one edge
  }

  get #span() {
    return Math.max(Math.min(SPAN_S, this.#recording.seconds), 0.1);
  }

  /** @param {Label | undefined} label */
  #choose(label) {
    this.#chosen = label;
    if (label && (label[2] < this.#from || label[1] > this.#from + this.#span)) this.#from = label[1] - 2;
    redraw();
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  #add(start, end) {
    /** @type {Label} */
    const label = [this.#chosen?.[0] ?? names()[0] ?? "ignore", start, end];
    this.#recording.labels.push(label);
    return label;
  }

  /** @param {PointerEvent} down */
  #drag(down) {
    const canvas = /** @type {HTMLCanvasElement} */ (down.target);
    const perPixel = this.#span / canvas.clientWidth;
    const timeOf = (/** @type {PointerEvent} */ event) =>
      this.#from + Math.max(0, Math.min(event.offsetX * perPixel, this.#span));
    const [t, grip] = [timeOf(down), GRIP_PX * perPixel];
    let label = this.#recording.labels.find(([, start, end]) => start - grip < t && t < end + grip);
    this.#choose(label ?? this.#chosen);
    if (label && t > label[1] + grip && t < label[2] - grip) return;
    const anchor = !label ? t : t - label[1] < label[2] - t ? label[2] : label[1];
    canvas.setPointerCapture(down.pointerId);
    canvas.onpointermove = (move) => {
      const [start, end] = [Math.min(anchor, timeOf(move)), Math.max(anchor, timeOf(move))];
      if (end - start < SHORTEST_S) return;
      label ??= this.#add(start, end);
      [label[1], label[2]] = [start, end];
      this.#choose(label);
    };
    canvas.onlostpointercapture = () => {
      canvas.onpointermove = canvas.onlostpointercapture = null;
      this.#save();
    };
  }

  /** @param {() => Label | undefined} change returns the label to choose */
  #edit(change) {
    return () => {
      this.#choose(change());
      this.#save();
    };
  }

  /** @param {Recording} listed the same one, as the server last told of it */
  view(listed) {
    this.#follow(listed.labels);
    const { name } = listed;
    const { samples, labels, seconds } = this.#recording;
    labels.sort((a, b) => a[1] - b[1]);
    const at = this.#chosen ? labels.indexOf(this.#chosen) : -1;
    const scroll = (/** @type {any} */ event) => (this.#from = samples[0][0] + event.target.valueAsNumber);
    const middle = () => this.#from + this.#span / 2;
    return html`<section id="timeline" class="card" aria-label="Labels">
        <h2>Labels of ${name} <span class="quiet">drag an edge, or drag in a gap to add one</span></h2>
        <canvas class="timeline" role="img" aria-label="The hand's x and y through time, with the labels"
          @pointerdown=${(/** @type {PointerEvent} */ event) => this.#drag(event)}></canvas>
        <input type="range" aria-label="Scroll the timeline" min="0" max=${seconds - this.#span} step="0.1"
          ?hidden=${seconds <= SPAN_S} .value=${this.#from - samples[0][0]} @input=${scroll}>
        <div class="row teaching">${this.#chosen && this.#fields(this.#chosen)}</div>
        <div class="row">
          <button ?disabled=${at < 1} @click=${() => this.#choose(labels[at - 1])}>Previous label</button>
          <button ?disabled=${at + 1 >= labels.length} @click=${() => this.#choose(labels[at + 1])}>Next label</button>
          <button @click=${this.#edit(() => this.#add(middle(), middle() + 1))}>Add a label</button>
          <button @click=${() => downloadTrack(`${name}.csv`, samples)}>Save track</button>
          <button @click=${() => downloadLabels(`${name}.labels.csv`, labels)}>Save labels</button>
        </div>
      </section>`;
  }

  /** @param {Label} label */
  #fields(label) {
    const { labels, samples } = this.#recording;
    const sketch = sketchOf(samples.filter(([t]) => label[1] <= t && t <= label[2]));
    const set = (/** @type {number} */ field, /** @type {string | number} */ value) =>
      this.#edit(() => Object.assign(label, { [field]: value }))();
    const time = (/** @type {string} */ title, /** @type {1 | 2} */ field) => {
      const typed = changes(({ valueAsNumber }) => {
        if (Number.isNaN(valueAsNumber)) throw new Error("give a time in seconds, such as 2.5");
        set(field, valueAsNumber);
      });
      return html`<label class="inline">${title}
        <input type="number" step="any" .value=${saved(label[field].toFixed(2))} @change=${typed}></label>`;
    };
    const remove = this.#edit(() => {
      const at = labels.indexOf(label);
      labels.splice(at, 1);
      return labels[at] ?? labels.at(-1);
    });
    const choices = [...new Set([...names(), "ignore", label[0]])];
    return html`${sketch.length ? picture(sketch, "The labelled motion", { plain: true }) : ""}
      <label class="inline">Gesture <select @change=${changes((select) => set(0, select.value))}>
        ${choices.map((name) => html`<option .selected=${name === label[0]} value=${name}>${name}</option>`)}
      </select></label>
      ${time("Start", 1)} ${time("End", 2)}
      <button @click=${clicks(remove)}>Remove label</button>`;
  }

  paint() {
    const canvas = document.querySelector("canvas.timeline");
    if (!(canvas instanceof HTMLCanvasElement)) return;
    const { pen, width, height } = sheet(canvas);
    const x = (/** @type {number} */ t) => ((t - this.#from) / this.#span) * width;
    pen.font = "600 13px system-ui";
    for (const label of this.#recording.labels) {
      pen.fillStyle = label === this.#chosen ? "#ffc85799" : "#ffc85738";
      pen.fillRect(x(label[1]), 0, x(label[2]) - x(label[1]), height);
      pen.fillStyle = darkTheme.matches ? "#fff" : "#000";
      pen.fillText(label[0], x(label[1]) + 4, 15);
    }
    const seen = this.#recording.samples.filter(([t, across]) => across !== null && x(t) >= 0 && x(t) <= width);
    const values = seen.flatMap(([, x, y]) => [Number(x), Number(y)]);
    const [low, high] = [Math.min(...values) - 0.1, Math.max(...values) + 0.03];
    for (const [axis, colour] of ["#2a9d94", "#8a7fd7"].entries()) {
      for (const hand of byHand(seen)) {
        const line = hand.map((point) => [x(point[0]), (height * (Number(point[axis + 1]) - low)) / (high - low)]);
        polyline(pen, line, colour, 1.5);
      }
      pen.fillStyle = colour;
      pen.fillText("xy"[axis], width - 28 + 14 * axis, 15);
    }
    pen.font = "11px system-ui";
    pen.fillStyle = getComputedStyle(canvas).color;
    for (let t = TICK_S * Math.ceil(this.#from / TICK_S); x(t) < width; t += TICK_S) {
      pen.fillRect(x(t), height - 12, 1, 12);
      pen.fillText(`${t} s`, x(t) + 3, height - 3);
    }
  }
}
