import { api } from "../../lib/api.js";
import { attempt, submits } from "../../lib/dom.js";
import { html, render } from "../../vendor/lit-html/lit-html.js";

/** @typedef {Schemas["ShownToken"]} Token */

/**
 * The tokens with which programs listen to the event stream.
 * @param {HTMLElement} element
 * @param {Link} link
 */
export function manageTokens(element, link) {
  /** @type {Token | undefined} */
  let fresh;

  const make = submits(async (typed, form) => {
    fresh = await api("POST", "/tokens", { name: typed.get("program") });
    form.reset();
    await show();
  });

  /** @param {Token} token */
  const row = ({ id, name }) => html`<li class="row small" aria-label=${name}>
    <span class="grow">${name}</span>
    <button @click=${attempt(() => api("DELETE", `/tokens/${id}`))}>Revoke</button>
    ${id === fresh?.id ? html`<p class="quiet">Copy it now; it isn't shown again: <code>${fresh.token}</code></p>` : ""}
  </li>`;

  const show = attempt(async () => {
    /** @type {Token[]} */
    const tokens = await api("GET", "/tokens");
    render(
      html`<ul class="plain" ?hidden=${!tokens.length}>${tokens.map(row)}</ul>
        <form class="row" @submit=${make}>
          <input name="program" class="grow" aria-label="Name of the program" placeholder="Name of the program"
            required maxlength="60" autocomplete="off">
          <button>Make a token</button>
        </form>`,
      element,
    );
  });
  link.changed.listen(show);
  show();
}
