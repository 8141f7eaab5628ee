// The tokens with which programs listen to the event stream.

import { api } from "../../lib/api.js";
import { onClick, onSubmit } from "../../lib/controls.js";
import { html, repeat } from "../../lib/lit.js";
import { ask, refresh } from "../../lib/state.js";
import { freshToken } from "./snippets.js";

/** @typedef {Schemas["ShownToken"]} Token */

/** @type {Token | undefined} The token that has just been made. Its secret is known only this once. */
let fresh;

const make = onSubmit(async (typed, form) => {
  fresh = await api("POST", "/tokens", { name: typed.get("program") });
  form.reset();
  await refresh();
});

/** @param {Token} token */
function row({ id, name }) {
  const revoke = async () => {
    await api("DELETE", `/tokens/${id}`);
    if (id === fresh?.id) fresh = undefined;
    await refresh();
  };
  return html`<li class="row small" aria-label=${name}>
    <span class="grow">${name}</span>
    <button @click=${onClick(revoke)}>Revoke</button>
    ${id === fresh?.id ? freshToken(String(fresh.token)) : ""}
  </li>`;
}

export function tokens() {
  /** @type {Token[]} */
  const all = ask("/tokens").value ?? [];
  return html`<div id="tokens" class="stack">
    <h2>Event stream <span class="quiet">for your own pages and programs;
      <a href="/manual/listening.md" target="_blank">the manual</a> has more</span></h2>
    <ul class="plain" ?hidden=${!all.length}>${repeat(all, ({ id }) => id, row)}</ul>
    <form class="row small" @submit=${make}>
      <input name="program" class="grow" aria-label="Name of the program" placeholder="Name of the program"
        required maxlength="60" autocomplete="off">
      <button>Make a token</button>
    </form>
  </div>`;
}
