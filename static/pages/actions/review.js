// A program that is switched off may be a stranger's, so its whole command is shown before it can run.

import { onClick } from "../../lib/controls.js";
import { html } from "../../lib/lit.js";
import { redraw } from "../../lib/state.js";

/** @type {number | undefined} The id of the binding that is under review. */
let reviewed;

/** @param {Binding} binding */
export const needsReview = ({ action, enabled }) => action.kind === "program" && !enabled;

/**
 * Opens the review of a binding, or with none closes it.
 * @param {Binding | undefined} binding
 */
export function review(binding) {
  reviewed = binding?.id;
  redraw();
}

/**
 * Returns the binding's whole command and the choice to trust it, if it is under review.
 * @param {Binding} binding
 * @param {() => unknown} switchOn
 */
export function reviewOf(binding, switchOn) {
  if (binding.id !== reviewed || !needsReview(binding)) return "";
  const [program, ...rest] = /** @type {string[]} */ (binding.action.arguments);
  const trust = async () => {
    await switchOn();
    review(undefined);
  };
  return html`<div class="binder stack review" role="group" aria-label="The whole command">
    <p>It runs <code>${program}</code> with all your rights${rest.length ? ", and these arguments:" : "."}</p>
    <ol ?hidden=${!rest.length}>${rest.map((argument) => html`<li><code>${argument}</code></li>`)}</ol>
    <div class="row">
      <button class="primary" @click=${onClick(trust)}>
        I trust it: switch it on</button>
      <button @click=${() => review(undefined)}>Leave it off</button>
    </div>
  </div>`;
}
