import { find } from "../../lib/dom.js";
import { html, render } from "../../lib/lit.js";
import { clamp } from "../../lib/numbers.js";
import { drawTable, shadeKey } from "../../widgets/table.js";
import { drawTraces, swatch, WINDOW_S } from "../../widgets/trace.js";
import { timeAxis } from "./axis.js";
import { readOut, showCell } from "./probe.js";
import { isAsInPaper, paperSwitch, settingsForm, summaryOf } from "./settings.js";

/** @import { Lane } from "./lane.js" */
/** @import { Tape } from "./tape.js" */

const FATES_S = 2.5; // for which a reported or dropped candidate stays in the list
const SHARES_EVERY_MS = 400;

/** Draws one lane: its controls, traces, candidates and tables. */
export class Panel {
  /** @type {Legend | undefined} */
  #legend;
  /** @type {View[]} The views in the window that is on screen. */
  #views = [];
  /** @type {Column[][]} Each table's columns in that window. */
  #tables = [];
  /** Whether the traces are drawn relative to the threshold. */
  #level = false;
  /** When the shares of blank cells were last shown. */
  #sharesAt = 0;
  /** @type {Method[]} */
  #methods = [];
  #lane;
  #tape;

  /**
   * @param {Lane} lane
   * @param {Tape} tape
   * @param {string} label
   */
  constructor(lane, tape, label) {
    this.element = Object.assign(document.createElement("section"), { className: "card lane", ariaLabel: label });
    this.#lane = lane;
    this.#tape = tape;
  }

  /**
   * Draws the controls, and returns the panel's element. What changes with every frame is left to `paint`.
   * @param {Method[]} methods
   */
  view(methods) {
    this.#methods = methods;
    this.#render();
    return this.element;
  }

  /** Draws the traces, tables and candidates for the moment at which the tape stands. */
  paint() {
    const { element } = this;
    const tape = this.#tape;
    const { legend, views = [] } = this.#lane.viewsFor(tape) ?? {};
    if (legend !== this.#legend) {
      this.#legend = legend;
      this.#render();
    }
    if (!legend) return;
    // A little more than the window, since a column lasts until the next one.
    this.#views = views.filter(({ t }) => tape.now - WINDOW_S - 1 < t && t <= tape.now);
    this.#tables = legend.tables.map((_, table) => this.#views.flatMap((view) => view.tables[table]));
    const [trace, ...canvases] = element.querySelectorAll("canvas");
    const names = legend.tables.map(({ gesture }) => gesture);
    drawTraces(trace, this.#views, legend, tape.now, { level: this.#level, names });
    for (const axis of element.querySelectorAll("div.axis"))
      render(timeAxis(tape.now), /** @type {HTMLElement} */ (axis));
    this.#tables.forEach((columns, table) => {
      const matches = this.#views.flatMap((view) => view.matches[table] ?? []);
      const now = { t: tape.now, threshold: this.#views.at(-1)?.threshold ?? 0 };
      drawTable(canvases[table], columns, matches, now, legend.shades);
    });
    render(this.#candidates(), find(".candidates", HTMLElement, element));
    if (!tape.playing || performance.now() - this.#sharesAt > SHARES_EVERY_MS) this.#showShares();
  }

  /** Writes beside each table how much of it is blank. */
  #showShares() {
    this.#sharesAt = performance.now();
    const wordForBlank = this.#legend?.blank;
    this.element.querySelectorAll(".share").forEach((share, table) => {
      const cells = this.#tables[table].flatMap(({ cost }) => cost);
      const blank = cells.filter((cost) => cost === null).length;
      const percent = Math.round((100 * blank) / cells.length);
      share.textContent = cells.length && wordForBlank ? `${percent}% ${wordForBlank}` : "";
    });
  }

  /** Returns the list's items: the candidates that are waiting, and those that were lately reported or dropped. */
  #candidates() {
    const recent = this.#views.filter(({ t }) => t > this.#tape.now - FATES_S).reverse();
    const reported = recent.flatMap(({ detections, fired }) =>
      detections.map(({ gesture }) => this.#reported(gesture, fired)),
    );
    const fates = recent.flatMap(({ dropped, near_miss }) => {
      const reasons = dropped.map(({ gesture, reason }) => `${gesture} ${reason}`);
      return near_miss ? [near_miss, ...reasons] : reasons;
    });
    const waiting = this.#views.at(-1)?.waiting ?? [];
    if (!waiting.length && !fates.length && !reported.length) return html`<li class="quiet">No candidates.</li>`;
    return html`${waiting.map(({ gesture, reason }) => html`<li><strong>${gesture} ${reason}</strong></li>`)}
    ${reported} ${[...new Set(fates)].map((fate) => html`<li>${fate}</li>`)}`;
  }

  /**
   * Returns the item for a reported gesture. It names the take that has fired, since the table may be another take's.
   * @param {string} gesture
   * @param {View["fired"]} fired
   */
  #reported(gesture, fired) {
    const { choice = 0, label = "" } = fired.find((one) => one.gesture === gesture) ?? {};
    const { models } = this.#lane;
    const hasTable = label && this.#legend?.tables.some((table) => table.gesture === gesture);
    const showsOtherTake = hasTable && choice !== (models.get(gesture) ?? 0);
    const button = html`<button @click=${() => models.set(gesture, choice)}>Show its table</button>`;
    return html`<li>${gesture} reported${label ? `, by take ${label}` : ""}
      ${showsOtherTake ? button : ""}</li>`;
  }

  /**
   * Returns the time under the pointer on a chart, and how far up the chart it is, from 0 to just under 1.
   * @param {MouseEvent} event
   */
  #pointed(event) {
    const box = /** @type {Element} */ (event.target).getBoundingClientRect();
    const t = this.#tape.now - (WINDOW_S * (box.right - event.clientX)) / box.width;
    return { t, up: clamp((box.bottom - event.clientY) / box.height, 0, 0.999) };
  }

  /**
   * Shows the cell of a table that is under the pointer.
   * @param {MouseEvent} event
   * @param {number} table
   */
  #probeTable(event, table) {
    const { t, up } = this.#pointed(event);
    const column = this.#tables[table]?.findLast((column) => column.t <= t);
    if (!column || !this.#legend) return;
    showCell(this.#tape.rows, column, this.#legend.tables[table], Math.floor(up * column.cost.length));
  }

  /**
   * Shows the traces' values at the time that is under the pointer.
   * @param {MouseEvent} event
   */
  #probeTrace(event) {
    const { t } = this.#pointed(event);
    const view = this.#views.findLast((view) => view.t <= t);
    if (!view || !this.#legend) return;
    const values = this.#legend.tables.flatMap(({ gesture }, n) =>
      view.traces[n] === null ? [] : [`${gesture}: ${view.traces[n].toFixed(3)}`],
    );
    readOut(`At ${view.t.toFixed(2)} s, ${[`threshold: ${view.threshold.toFixed(3)}`, ...values].join(" · ")}`);
  }

  #render() {
    const lane = this.#lane;
    const methods = this.#methods;
    const method = methods.find(({ name }) => name === lane.method) ?? methods[0];
    /** @param {Partial<Lane>} change */
    const tune = (change) => Object.assign(lane, change);
    const choose = (/** @type {any} */ { target }) => {
      // A method that is as in its paper gives way to the next one as that is in its own.
      const { paper } = methods[target.selectedIndex].presets;
      const settings = paper && isAsInPaper(method, lane.values) ? paper : {};
      tune({ method: target.value, settings, models: new Map() });
    };
    const level = (/** @type {any} */ event) => {
      this.#level = event.target.checked;
      this.paint();
    };
    const legend = this.#legend;
    const side = legend?.fires_above ? "above" : "below";
    render(
      html`<select aria-label="Method" @change=${choose}>
          ${methods.map(({ name, title }) => html`<option value=${name} .selected=${name === lane.method}>${name}: ${title}</option>`)}
        </select>
        ${paperSwitch(method, lane.values, (settings) => tune({ settings }))}
        ${settingsForm(method, lane.values, (settings) => tune({ settings }))}
        <p class="quiet summary">${summaryOf(method, lane.values)}</p>
        <div class="chart">
          <label><input type="checkbox" @change=${level}> level the threshold</label>
          <canvas class="table trace" role="img" aria-label="Traces"
            @pointermove=${(/** @type {MouseEvent} */ event) => this.#probeTrace(event)}></canvas>
          <span class="quiet">seconds</span><div class="axis"></div>
          <span></span>
          <p class="quiet">${legend && `Traces of ${legend.trace}. A gesture fires ${side} the dashed threshold.`}
            A band is a detection, and ▾ its report.</p>
        </div>
        <ul class="candidates small" aria-label="Candidates" tabindex="0"></ul>
        <div class="chart">
          <span></span>
          <p class="quiet">Each table has the model's ${legend?.rows} upwards, and time across.</p>
          <span></span>${legend && shadeKey(legend)}
        </div>
        ${legend?.tables.map((table, index) => this.#table(table, index))}
        <div class="chart"><span class="quiet">seconds</span><div class="axis"></div></div>`,
      this.element,
    );
  }

  /**
   * @param {Legend["tables"][0]} table
   * @param {number} index
   */
  #table({ gesture, choices, supergestures }, index) {
    const lane = this.#lane;
    const choose = (/** @type {any} */ event) => lane.models.set(gesture, event.target.selectedIndex);
    const chosen = lane.models.get(gesture) ?? 0;
    return html`<div class="chart">
      <div>
        ${swatch(index)}<strong>${gesture}</strong>${supergestures.length ? ` in ${supergestures.join(", ")}` : ""}
        <select aria-label="Take of ${gesture}" ?hidden=${choices.length < 2} @change=${choose}>
          ${choices.map((choice, n) => html`<option .selected=${n === chosen}>take ${choice}</option>`)}
        </select>
        <div class="share"></div>
      </div>
      <canvas class="table" role="img" aria-label="Table of ${gesture}"
        @pointermove=${(/** @type {MouseEvent} */ event) => this.#probeTable(event, index)}></canvas>
    </div>`;
  }
}
