// Controls that ask something of the server. Each is busy until it is answered, and a refusal stands beside it.

import { showError } from "./errors.js";
import { Directive, directive, html, noChange } from "./lit.js";
import { redraw } from "./state.js";

/** A click that follows another within this time and distance is the second half of a double click. */
const SECOND_CLICK = { ms: 600, pixels: 6 };

/** @type {WeakMap<Element, Promise<void>>} The last work that each control has begun. */
const working = new WeakMap();
/** @type {WeakSet<EventTarget>} The controls that the user is in the middle of changing. */
const touched = new WeakSet();
/** @type {MouseEvent | undefined} */
let lastClick;
/** @type {Element | undefined} The control on which the last click began. */
let clickedControl;

for (const type of /** @type {const} */ (["mousedown", "click"])) {
  addEventListener(type, keepSecondClickFromOtherControls, { capture: true });
}
addEventListener(
  "input",
  ({ target }) => {
    if (target) touched.add(target);
  },
  { capture: true },
);
addEventListener("click", (click) => {
  if (click.target instanceof HTMLInputElement && click.target.type === "checkbox") touched.add(click.target);
  if (!isSecondClick(click)) lastClick = click;
});
addEventListener("focusout", ({ target }) => {
  if (target instanceof Element && !target.ariaBusy) touched.delete(target);
});

/**
 * Does a control's work, after any that it began earlier. The control is busy meanwhile, and an error is shown beside
 * it.
 * @param {Element} control
 * @param {() => unknown} work
 */
async function run(control, work) {
  control.ariaBusy = "true";
  const surroundings = control.contains(document.activeElement) ? ancestorsOf(control) : [];
  const earlierWork = working.get(control) ?? Promise.resolve();
  const thisWork = earlierWork.then(work).then(
    () => {},
    (error) => showError(error, control),
  );
  working.set(control, thisWork);
  await thisWork;
  if (working.get(control) !== thisWork) return; // it stays busy until the later work is done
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
 * If a control has removed itself, as Delete does, moves the focus to the nearest of its ancestors that is left.
 * @param {Element[]} surroundings
 */
function keepFocusIn(surroundings) {
  const place = surroundings.find((element) => element.isConnected && element.checkVisibility());
  if (document.activeElement !== document.body || !(place instanceof HTMLElement)) return;
  if (!place.hasAttribute("tabindex")) place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

/**
 * Returns whether a click is the second of a double click. By then another control may lie under the pointer.
 * @param {MouseEvent} click
 */
function isSecondClick(click) {
  if (!click.detail || !lastClick) return false; // the keyboard's clicks have no place
  const distance = Math.hypot(click.x - lastClick.x, click.y - lastClick.y);
  return click.timeStamp - lastClick.timeStamp < SECOND_CLICK.ms && distance < SECOND_CLICK.pixels;
}

/**
 * Stops the second half of a double click if it meets another control than the first did, such as a switch that the
 * first has moved under the pointer.
 * @param {MouseEvent} click
 */
function keepSecondClickFromOtherControls(click) {
  const target = /** @type {Element} */ (click.target);
  const control = target.closest("label")?.control ?? target.closest("button, a") ?? target;
  if (!isSecondClick(click)) {
    clickedControl = control;
  } else if (control !== clickedControl) {
    click.preventDefault();
    click.stopPropagation();
  }
}

/**
 * Returns a button's listener, which runs `action` unless the button is busy or this is a double click's second half.
 * @param {() => unknown} action
 */
export function onClick(action) {
  return (/** @type {MouseEvent} */ click) => {
    const button = /** @type {Element} */ (click.currentTarget);
    if (button.ariaBusy || isSecondClick(click)) return;
    run(button, action);
  };
}

/**
 * Returns a form's listener, which hands what was typed to `action` unless the form is busy.
 * @param {(typed: FormData, form: HTMLFormElement) => unknown} action
 */
export function onSubmit(action) {
  return (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    const typed = new FormData(form, event.submitter);
    if (!form.ariaBusy) run(form, () => action(typed, form));
  };
}

/**
 * Returns a field's listener, which hands the field to `action`. A change that comes while it is busy waits its turn.
 * @param {(input: HTMLInputElement) => unknown} action
 */
export function onChange(action) {
  return (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    run(input, () => action(input));
  };
}

/** The lit-html directive behind `saved`. */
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
 * Returns the options of a select.
 * @param {(string | [value: string, title: string])[]} choices
 * @param {string} chosen
 */
export function options(choices, chosen) {
  return choices
    .map((choice) => (typeof choice === "string" ? [choice, choice] : choice))
    .map(([value, title]) => html`<option value=${value} .selected=${saved(value === chosen)}>${title}</option>`);
}

/**
 * Returns a labelled checkbox that shows a saved value.
 * @param {unknown} label
 * @param {boolean} on
 * @param {(on: boolean) => unknown} set
 */
export function checkbox(label, on, set) {
  return html`<label class="inline">
    <input type="checkbox" .checked=${saved(on)} @change=${onChange((box) => set(box.checked))}>${label}</label>`;
}

/**
 * Returns a slider for a sensitivity, from −1 to 1.
 * @param {string} label
 * @param {number} value
 * @param {(value: number) => unknown} set
 */
export function slider(label, value, set) {
  return html`<label class="inline grow">${label} <input type="range" min="-1" max="1" step="0.1"
    .value=${saved(String(value))} @change=${onChange((input) => set(input.valueAsNumber))}></label>`;
}

/**
 * Returns a field for a name, which is saved when the user leaves it or presses Enter.
 * @param {string} label
 * @param {string} name
 * @param {(name: string) => unknown} rename
 */
export function nameField(label, name, rename) {
  return html`<input class="name grow" aria-label=${label} maxlength="60" autocomplete="off" .value=${saved(name)}
    @change=${onChange((input) => rename(input.value))}>`;
}

/**
 * Returns a button that lets the user pick files, and hands them to `action`.
 * @param {string} label
 * @param {(files: File[]) => unknown} action
 */
export function fileButton(label, action, { accept = "", multiple = false, folder = false } = {}) {
  const pick = (/** @type {Event} */ event) => {
    const input = /** @type {HTMLInputElement} */ (event.target);
    const files = [...(input.files ?? [])];
    input.value = ""; // so that the same files can be picked again
    if (files.length) run(input, () => action(files));
  };
  return html`<label class="button">${label}<input type="file" class="unseen" accept=${accept} ?multiple=${multiple}
    ?webkitdirectory=${folder} @change=${pick}></label>`;
}
