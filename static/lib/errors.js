import { ApiError } from "./api.js";
import { find } from "./dom.js";
import { sentence } from "./words.js";

const problem = Object.assign(document.createElement("p"), { id: "problem", role: "alert" });

/**
 * Says what went wrong, until the user next clicks or types: beside the control or its field, or else above the page.
 * @param {unknown} error
 * @param {Element} [control]
 */
export function showError(error, control) {
  const fieldName = error instanceof ApiError ? error.field : undefined;
  const field = fieldName ? control?.querySelector(`[name="${CSS.escape(fieldName)}"]`) : undefined;
  const place = control?.isConnected ? (field ?? control).closest(".field, .row, form") : null;
  problem.textContent = sentence(error instanceof Error ? error.message : String(error));
  if (place?.matches(".field, form")) place.append(problem);
  else if (place) place.after(problem);
  else find("main", HTMLElement).prepend(problem);
  if (field instanceof HTMLElement) field.focus();
  if (place) problem.scrollIntoView({ block: "nearest" });
}

/**
 * Wraps work that no control has started, so that an error in it is shown above the page.
 * @template {unknown[]} A
 * @param {(...args: A) => unknown} work
 * @returns {(...args: A) => Promise<void>}
 */
export function showingErrors(work) {
  return async (...args) => {
    try {
      await work(...args);
    } catch (error) {
      showError(error);
    }
  };
}

for (const type of ["click", "input", "submit"]) addEventListener(type, () => problem.remove(), { capture: true });

/** Reading a file has ended early, through no fault of that file. */
export class Interruption extends Error {}
