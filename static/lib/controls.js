// Controls that ask something of the server. Each is busy until it is answered, and a refusal stands beside it.

import { Directive, directive, html, noChange } from "./lit.js";
import { complain } from "./problem.js";
import { redraw } from "./state.js";

const SECOND_CLICK = { ms: 600, pixels: 6 };

/** @type {WeakMap<Element, Promise<void>>} The last work that each control has begun. */
const working = new WeakMap();
/** @type {WeakSet<EventTarget>} Those that the user is changing. */
const touched = new WeakSet();
/** @type {MouseEvent | undefined} */
let lastClick;

addEventListener("input", ({ target }) => target && touched.add(target), { capture: true });
addEventListener("click", (click) => {
  if (click.target instanceof HTMLInputElement && click.target.type === "checkbox") touched.add(click.target);
  if (!isSecond(click)) lastClick = click;
});
addEventListener("focusout", ({ target }) => target instanceof Element && !target.ariaBusy && touched.delete(target));

/**
 * @param {Element} control
 * @param {() => unknown} work
 */
async function run(control, work) {
  control.ariaBusy = "true";
  const surroundings = control.contains(document.activeElement) ? ancestorsOf(control) : [];
  const mine = (working.get(control) ?? Promise.resolve()).then(work).then(
    () => {},
    (error) => complain(error, control),
  );
  working.set(control, mine);
  await mine;
  if (working.get(control) !== mine) return;
  control.ariaBusy = null;
  touched.delete(control);
  redraw();
  await Promise.resolve(); // by now the page is drawn
  keepFocusIn(surroundings);
}

/**
 * @param {Element} element
 * @returns {Element[]} the nearest first
 */
const ancestorsOf = ({ parentElement }) => (parentElement ? [parentElement, ...ancestorsOf(parentElement)] : []);

/**
 * A control that has removed itself, as Delete does, leaves the focus on what is left of its place.
 * @param {Element[]} surroundings
 */
function keepFocusIn(surroundings) {
  const place = surroundings.find((element) => element.isConnected && element.checkVisibility());
  if (document.activeElement !== document.body || !(place instanceof HTMLElement)) return;
  if (!place.hasAttribute("tabindex")) place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

/**
 * Whether it belongs to the click before it. By now another control may lie under the pointer.
 * @param {MouseEvent} click
 */
function isSecond(click) {
  if (!click.detail || !lastClick) return false; // the keyboard's clicks have no place
  const distance = Math.hypot(click.x - lastClick.x, click.y - lastClick.y);
  return click.timeStamp - lastClick.timeStamp < SECOND_CLICK.ms && distance < SECOND_CLICK.pixels;
}

/**
 * A button's listener.
 * @param {() => unknown} action
 */
export function clicks(action) {
  return (/** @type {MouseEvent} */ click) => {
    const button = /** @type {Element} */ (click.currentTarget);
    if (button.ariaBusy || isSecond(click)) return;
    run(button, action);
  };
}

/**
 * A form's listener, which hands what was typed to `action`.
 * @param {(typed: FormData, form: HTMLFormElement) => unknown} action
 */
export function submits(action) {
  return (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const typed = new FormData(form, event.submitter);
    if (!form.ariaBusy) run(form, () => action(typed, form));
  };
}

/**
 * A field's listener. A change that comes while it is busy waits its turn.
 * @param {(input: HTMLInputElement) => unknown} action
 */
export function changes(action) {
  return (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    run(input, () => action(input));
  };
}

class Saved extends Directive {
  /** @param {unknown} value */
  render(value) {
    return value;
  }

  /**
   * @param {any} part
   * @param {[unknown]} values
   */
  update({ element, name }, [value]) {
    const control = element.closest("select") ?? element;
    if (!touched.has(control) && !control.ariaBusy && element[name] !== value) element[name] = value;
    return noChange;
  }
}

/** Binds a field to what is saved, except while the user is changing it. So a refused change goes back. */
export const saved = directive(Saved);

/**
 * @param {(string | [value: string, title: string])[]} choices
 * @param {string} chosen
 */
export function options(choices, chosen) {
  return choices
    .map((choice) => (typeof choice === "string" ? [choice, choice] : choice))
    .map(([value, title]) => html`<option value=${value} .selected=${saved(value === chosen)}>${title}</option>`);
}

/**
 * @param {unknown} label
 * @param {boolean} on
 * @param {(on: boolean) => unknown} set
 */
export function checkbox(label, on, set) {
  return html`<label class="inline">
    <input type="checkbox" .checked=${saved(on)} @change=${changes((box) => set(box.checked))}>${label}</label>`;
}

/**
 * A sensitivity, from −1 to 1.
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => unknown} set
 */
export function slider(label, value, set) {
  return html`<label class="inline grow">${label} <input type="range" min="-1" max="1" step="0.1"
    .value=${saved(String(value))} @change=${changes((input) => set(input.valueAsNumber))}></label>`;
}

/**
 * A name that is saved when it is left or entered.
 * @param {string} label
 * @param {string} name
 * @param {(name: string) => unknown} rename
 */
export function nameField(label, name, rename) {
  return html`<input class="name grow" aria-label=${label} maxlength="60" autocomplete="off" .value=${saved(name)}
    @change=${changes((input) => rename(input.value))}>`;
}

/**
 * A button that opens files. The same ones can be picked again.
 * @param {string} label
 * @param {(files: File[]) => unknown} action
 */
export function fileButton(label, action, { accept = "", multiple = false, folder = false } = {}) {
  const pick = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const files = [...(input.files ?? [])];
    input.value = "";
    if (files.length) run(input, () => action(files));
  };
  return html`<label class="button">${label}<input type="file" class="unseen" accept=${accept} ?multiple=${multiple}
    ?webkitdirectory=${folder}     @change=${pick}></label>`;
}
