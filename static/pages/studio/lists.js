import { clicks, submits } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { ask } from "../../lib/state.js";
import { sentence } from "../../lib/words.js";
import { chooser } from "../../shell/chooser.js";
import { picture } from "../../widgets/picture.js";
import { graph } from "./graph.js";

/** @typedef {Schemas["ShownPair"]} Pair */

const NOTICED_S = 0.05; // of a wait

/**
 * @param {string} said
 * @param {object} body
 */
const change = (said, body) => chooser.change(said, () => ["PATCH", `${chooser.path}/supergestures`, body]);

/**
 * @param {string} verb
 * @param {{ inner: unknown, outer: unknown }} pair
 * @param {boolean | null} listed
 */
const choose = (verb, { inner, outer }, listed) =>
  change(`${verb} “${inner}” inside “${outer}”.`, { pairs: [{ inner, outer, listed }] });

/** @param {Pair} pair */
function entry(pair) {
  const { inner, outer, chosen, learned, stroke, part, wait } = pair;
  const cost = wait === null ? "" : wait < NOTICED_S ? " · costs no delay" : ` · ${inner} waits ${wait.toFixed(1)} s`;
  const toggle = () =>
    chosen === false ? choose("Restored", pair, learned ? null : true) : choose("Removed", pair, false);
  return html`<li class="pair small" aria-label="${inner} inside ${outer}">
    ${picture(stroke, `${outer}, with ${inner} marked`, { plain: true, marked: part })}
    <p><strong>${inner}</strong> inside <strong>${outer}</strong><br>
      <span class="quiet">${chosen === null ? "learned" : chosen ? "added by you" : "removed by you"}${cost}</span></p>
    <button @click=${clicks(toggle)}>${chosen === false ? "Restore" : "Remove"}</button>
  </li>`;
}

/** @param {Pair[]} pairs */
function list(pairs) {
  const key = (/** @type {Pair} */ { inner, outer }) => JSON.stringify([inner, outer]);
  return html`<ul class="plain pairs" ?hidden=${!pairs.length}>${repeat(pairs, key, entry)}</ul>`;
}

function adder() {
  const { gestures } = chooser.current;
  const add = submits((typed) => choose("Added", { inner: typed.get("inner"), outer: typed.get("outer") }, true));
  const names = gestures.map(({ name }) => html`<option value=${name}>${name}</option>`);
  const digits = [..."0123456789"].every((digit) => gestures.some(({ name }) => name === digit));
  return html`<form class="row small" @submit=${add}>
    <select name="inner" aria-label="Inner gesture">${names}</select> lies inside
    <select name="outer" aria-label="Outer gesture">${names}</select>
    <button>Add pair</button>
    <button type="button" ?hidden=${!digits} @click=${clicks(() => change("Took the paper's lists.", { graffiti: true }))}>
      Use the paper's lists for Graffiti</button>
  </form>`;
}

/** The supergesture lists. The pairs that cost a wait, and the user's own, come first. */
export function lists() {
  if (chooser.current.gestures.length < 2) return "";
  const { value, busy, problem } = ask(`${chooser.path}/supergestures`, true);
  /** @type {Schemas["Lists"]} */
  const { pairs, more } = value ?? { pairs: [], more: 0 };
  const standing = pairs.filter(({ chosen }) => chosen !== false).sort((a, b) => (b.wait ?? 0) - (a.wait ?? 0));
  const first = standing.filter(({ chosen, wait }) => chosen || (wait ?? 0) >= NOTICED_S);
  const [rest, removed] = [
    standing.filter((pair) => !first.includes(pair)),
    pairs.filter(({ chosen }) => chosen === false),
  ];
  const none = problem ? sentence(problem.message) : value ? "No gesture has to wait for another." : "Working it out…";
  return html`<section id="supergestures" class="card" aria-busy=${busy}>
    <h2>Supergestures <span class="quiet">a gesture that lies inside another waits while that one is still possible</span></h2>
    <p class="quiet" ?hidden=${first.length > 0 && !problem}>${none}</p>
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
    <details><summary>Add a pair</summary>${adder()}</details>
  </section>`;
}
