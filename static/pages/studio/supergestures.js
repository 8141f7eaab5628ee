// The supergesture lists: which gestures lie inside others, and so must wait before they fire.

import { onClick, onSubmit } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { ask } from "../../lib/state.js";
import { sentence } from "../../lib/words.js";
import { chooser } from "../../shell/chooser.js";
import { picture } from "../../widgets/picture.js";
import { graph } from "./graph.js";

/** @typedef {Schemas["ShownPair"]} Pair */

const NOTICED_S = 0.05; // a shorter wait counts as none

/**
 * @param {string} description
 * @param {object} body
 */
const change = (description, body) =>
  chooser.change(description, () => ["PATCH", `${chooser.path}/supergestures`, body]);

/**
 * Puts a pair on the lists or takes it off; or with null, leaves that to what is learned.
 * @param {string} verb
 * @param {{ inner: unknown, outer: unknown }} pair
 * @param {boolean | null} listed
 */
const choose = (verb, { inner, outer }, listed) =>
  change(`${verb} “${inner}” inside “${outer}”.`, { pairs: [{ inner, outer, listed }] });

/**
 * Returns where a pair comes from: it is learned, unless the user has added or removed it.
 * @param {Pair} pair
 */
function originOf({ chosen }) {
  if (chosen === null) return "learned";
  return chosen ? "added by you" : "removed by you";
}

/**
 * Returns how long a pair makes its inner gesture wait, in words, if that is known.
 * @param {Pair} pair
 */
function costOf({ inner, wait }) {
  if (wait === null) return "";
  return wait < NOTICED_S ? " · costs no delay" : ` · ${inner} waits ${wait.toFixed(1)} s`;
}

const isRemoved = (/** @type {Pair} */ { chosen }) => chosen === false;

/** @param {Pair} pair */
function entry(pair) {
  const { inner, outer, learned, stroke, part } = pair;
  const toggle = () => {
    if (!isRemoved(pair)) return choose("Removed", pair, false);
    return choose("Restored", pair, learned ? null : true);
  };
  return html`<li class="pair small" aria-label="${inner} inside ${outer}">
    ${picture(stroke, `${outer}, with ${inner} marked`, { plain: true, marked: part })}
    <p><strong>${inner}</strong> inside <strong>${outer}</strong><br>
      <span class="quiet">${originOf(pair)}${costOf(pair)}</span></p>
    <button @click=${onClick(toggle)}>${isRemoved(pair) ? "Restore" : "Remove"}</button>
  </li>`;
}

/** @param {Pair[]} pairs */
function list(pairs) {
  const key = (/** @type {Pair} */ { inner, outer }) => JSON.stringify([inner, outer]);
  return html`<ul class="plain pairs" ?hidden=${!pairs.length}>${repeat(pairs, key, entry)}</ul>`;
}

/** Returns the form that adds a pair. */
function addPairForm() {
  const { gestures } = chooser.current;
  const add = onSubmit((typed) => choose("Added", { inner: typed.get("inner"), outer: typed.get("outer") }, true));
  const names = gestures.map(({ name }) => html`<option value=${name}>${name}</option>`);
  const digits = [..."0123456789"].every((digit) => gestures.some(({ name }) => name === digit));
  return html`<form class="row small" @submit=${add}>
    <select name="inner" aria-label="Inner gesture">${names}</select> lies inside
    <select name="outer" aria-label="Outer gesture">${names}</select>
    <button>Add pair</button>
    <button type="button" ?hidden=${!digits} @click=${onClick(() => change("Took the paper's lists.", { graffiti: true }))}>
      Use the paper's lists for Graffiti</button>
  </form>`;
}

/** Returns the card with the lists. The pairs that cost a wait, and the user's own, come first. */
export function supergestures() {
  if (chooser.current.gestures.length < 2) return "";
  const { value, busy, problem } = ask(`${chooser.path}/supergestures`, true);
  /** @type {Schemas["Lists"]} */
  const { pairs, more } = value ?? { pairs: [], more: 0 };
  const standing = pairs.filter((pair) => !isRemoved(pair)).sort((a, b) => (b.wait ?? 0) - (a.wait ?? 0));
  const first = standing.filter(({ chosen, wait }) => chosen || (wait ?? 0) >= NOTICED_S);
  const rest = standing.filter((pair) => !first.includes(pair));
  const removed = pairs.filter(isRemoved);
  const whenEmpty = value ? "No gesture has to wait for another." : "Working it out…";
  const note = problem ? sentence(problem.message) : whenEmpty;
  return html`<section id="supergestures" class="card" aria-busy=${busy}>
    <h2>Supergestures <span class="quiet">a gesture that lies inside another waits while that one is still possible</span></h2>
    <p class="quiet" ?hidden=${first.length > 0 && !problem}>${note}</p>
    ${list(first)}
    <details ?hidden=${!standing.length}>
      <summary>${rest.length ? `Pairs that cost no wait (${rest.length + more}), and the graph` : "The graph"}</summary>
      <div class="stack">
        ${list(rest)}
        <p class="quiet" ?hidden=${!more}>And ${more} more; handspot check lists them all.</p>
        ${standing.length ? graph(standing) : ""}
      </div>
    </details>
    <details ?hidden=${!removed.length}><summary>${removed.length} removed</summary>${list(removed)}</details>
    <details><summary>Add a pair</summary>${addPairForm()}</details>
  </section>`;
}
