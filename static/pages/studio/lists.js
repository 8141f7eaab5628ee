import { attempt, submits } from "../../lib/dom.js";
import { html } from "../../vendor/lit-html/lit-html.js";
import { stroke } from "../../widgets/stroke.js";
import { edit } from "../../widgets/undo.js";
import { graph } from "./graph.js";

/** @typedef {Schemas["ShownPair"]} Pair */

/**
 * The supergesture lists, and the controls that change them.
 * @param {Schemas["Lists"]} lists
 * @param {Chooser["current"]} vocabulary
 */
export function lists({ pairs, more }, { key, starter, gestures }) {
  const path = `/vocabularies/${key}/supergestures`;
  /**
   * @param {string} verb
   * @param {{ inner: unknown, outer: unknown, listed: boolean | null }} pair
   */
  const choose = (verb, pair) =>
    edit(`${verb} “${pair.inner}” inside “${pair.outer}”.`, ["PATCH", path, { pairs: [pair] }]);
  const add = submits((typed) => {
    return choose("Added", { inner: typed.get("inner"), outer: typed.get("outer"), listed: true });
  });
  const graffiti = attempt(() => edit("Took the paper's lists.", ["PATCH", path, { graffiti: true }]));

  /** @param {Pair} pair */
  const entry = ({ inner, outer, chosen, stroke: sketch, part, wait }) => {
    const listed = chosen === false ? null : false;
    const cost = wait === null ? "" : wait < 0.05 ? " · costs no delay" : ` · ${inner} waits ${wait.toFixed(1)} s`;
    return html`<li class="pair small" aria-label="${inner} inside ${outer}">
      ${stroke(sketch, `${outer}, with ${inner} marked`, part ?? undefined)}
      <p><strong>${inner}</strong> inside <strong>${outer}</strong><br>
        <span class="quiet">${chosen === null ? "learned" : chosen ? "added by you" : "removed by you"}${cost}</span></p>
      <button @click=${attempt(() => choose(listed === null ? "Restored" : "Removed", { inner, outer, listed }))}>
        ${listed === null ? "Restore" : "Remove"}
      </button>
    </li>`;
  };
  const [standing, removed] = [true, false].map((wanted) =>
    pairs.filter(({ chosen }) => (chosen !== false) === wanted),
  );
  const options = gestures.map(({ name }) => html`<option value=${name}>${name}</option>`);
  const digits = [..."0123456789"].every((digit) => gestures.some(({ name }) => name === digit));
  return html`${standing.length ? graph(standing) : html`<p>No gesture lies inside another, so none has to wait.</p>`}
    <fieldset ?disabled=${starter} aria-label="Pairs">
      <ul class="plain pairs">${standing.map(entry)}</ul>
      <p class="quiet" ?hidden=${!more}>And ${more} more; handspot check lists them all.</p>
      <details ?hidden=${!removed.length}>
        <summary>${removed.length} removed</summary>
        <ul class="plain pairs">${removed.map(entry)}</ul>
      </details>
      <form class="row" @submit=${add} ?hidden=${gestures.length < 2}>
        <select name="inner" aria-label="Inner gesture">${options}</select> lies inside
        <select name="outer" aria-label="Outer gesture">${options}</select>
        <button>Add pair</button>
        <button type="button" ?hidden=${!digits} @click=${graffiti}>Use the paper's lists for Graffiti</button>
      </form>
    </fieldset>`;
}
