import { Refusal } from "./api.js";
import { find } from "./dom.js";
import { sentence } from "./words.js";

const problem = Object.assign(document.createElement("p"), { id: "problem", role: "alert" });

/**
 * Says what went wrong, until the user next clicks or types: beside the control or its field, or else above the page.
 * @param {unknown} error
 * @param {Element} [control]
 */
export function complain(error, control) {
  const name = error instanceof Refusal && error.field;
  const field = name ? control?.querySelector(`[name="${CSS.escape(name)}"]`) : undefined;
  const place = control?.isConnected ? (field ?? control).closest(".field, .row, form") : null;
  problem.textContent = sentence(error instanceof Error ? error.message : String(error));
  if (place?.matches(".field, form")) place.append(problem);
  else if (place) place.after(problem);
  else find("main", HTMLElement).prepend(problem);
  if (field instanceof HTMLElement) field.focus();
  if (place) problem.scrollIntoView({ block: "nearest" });
}

/**
 * Wraps work that no control stands for, so that the page says why it failed.
 * @template {unknown[]} A
 * @param {(...args: A) => unknown} work
 * @returns {(...args: A) => Promise<void>}
 */
export function attempt(work) {
  return async (...args) => {
    try {
      await work(...args);
    } catch (error) {
      complain(error);
    }
  };
}

for (const type of ["click", "input", "submit"]) addEventListener(type, () => problem.remove(), { capture: true });
