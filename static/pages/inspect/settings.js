import { checkbox } from "../../lib/controls.js";
import { html } from "../../lib/lit.js";

/** @typedef {Setting["default"]} Value */

/** The parameters that the papers leave open, so that any value counts as theirs. */
const LEFT_OPEN = ["sensitivity", "threshold", "p_tm", "report", "time_out", "wait", "still"];

/**
 * Returns a control for each of a method's parameters.
 * @param {Method} method
 * @param {Record<string, Value>} values those that differ from the defaults
 * @param {(values: Record<string, Value>) => void} change
 */
export function settingsForm(method, values, change) {
  return html`<details>
    <summary>Parameters</summary>
    <div class="settings">
      ${method.settings.map(([name, setting]) =>
        control(setting, values[name] ?? setting.default, (value) => change({ ...values, [name]: value })),
      )}
    </div>
    <div class="row"><button @click=${() => change({})}>Defaults</button></div>
  </details>`;
}

/**
 * Returns a sentence that names the parameters that differ from the defaults.
 * @param {Method} method
 * @param {Record<string, Value>} values
 */
export function summaryOf({ settings }, values) {
  const changed = settings.filter(([name, setting]) => (values[name] ?? setting.default) !== setting.default);
  const shown = (/** @type {Value} */ value) => (typeof value === "number" ? Number(value.toPrecision(5)) : value);
  const words = changed.map(([name]) => `${name} = ${shown(values[name])}`).join(", ");
  return words ? `With ${words}.` : "With its default parameters.";
}

/**
 * Returns a switch for the method as its paper has it, if it comes from one.
 * @param {Method} method
 * @param {Record<string, Value>} values
 * @param {(values: Record<string, Value>) => void} change
 */
export function paperSwitch(method, values, change) {
  const { paper } = method.presets;
  return paper ? checkbox("As in the paper", isAsInPaper(method, values), (on) => change(on ? paper : {})) : "";
}

/**
 * Returns whether every parameter that the method's paper fixes has the paper's value.
 * @param {Method} method
 * @param {Record<string, Value>} values
 */
export function isAsInPaper({ settings, presets: { paper } }, values) {
  if (!paper) return false;
  const fixed = settings.filter(([name]) => !LEFT_OPEN.includes(name));
  return fixed.every(([name, setting]) => (values[name] ?? setting.default) === (paper[name] ?? setting.default));
}

/**
 * @param {Setting} setting
 * @param {Value} value
 * @param {(value: Value) => void} set
 */
function control(setting, value, set) {
  const shown = typeof value === "number" ? Number(value.toPrecision(5)) : "";
  return html`<label>
    <span>${setting.title} <strong aria-hidden="true">${shown}</strong></span>
    ${input(setting, value, set)}
    <small>${setting.description}</small>
  </label>`;
}

/**
 * @param {Setting} setting
 * @param {Value} value
 * @param {(value: Value) => void} set
 */
function input({ type, enum: choices, minimum, maximum }, value, set) {
  const on = (/** @type {(input: HTMLInputElement) => Value} */ read) => (/** @type {Event} */ event) =>
    set(read(/** @type {HTMLInputElement} */ (event.target)));
  if (type === "boolean") return html`<input type="checkbox" .checked=${value} @change=${on((box) => box.checked)}>`;
  if (choices) {
    return html`<select @change=${on((select) => select.value)}>
      ${choices.map((choice) => html`<option .selected=${choice === value}>${choice}</option>`)}
    </select>`;
  }
  if (minimum === undefined || maximum === undefined) {
    // A probability, of which both ends matter: the slider is in decimal log odds.
    const probability = Number(value);
    const logOdds = Math.log10(probability / (1 - probability));
    return html`<input type="range" min="-10" max="5" step="0.25" .value=${logOdds}
      @input=${on((slider) => 1 / (1 + 10 ** -slider.valueAsNumber))}>`;
  }
  const roundStep = 10 ** Math.floor(Math.log10((maximum - minimum) / 20)); // a power of ten that gives 20 or more
  const step = type === "integer" ? 1 : roundStep;
  return html`<input type="range" min=${minimum} max=${maximum} step=${step} .value=${value}
    @input=${on((slider) => slider.valueAsNumber)}>`;
}
