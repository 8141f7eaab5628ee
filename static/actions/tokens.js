import { api } from "../api.js";
import { attempt } from "../dom.js";
import { html, render } from "../vendor/lit-html/lit-html.js";

/** @import { Link } from "../stream/link.js" */
/** @typedef {{ id: number, name: string, token?: string }} Token */

/**
 * The tokens with which programs listen to the event stream.
 * @param {HTMLElement} element
 * @param {Link} link
 */
export function manageTokens(element, link) {
  /** @type {Token | undefined} */
  let fresh;

  const make = attempt(async (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    const form = /** @type {HTMLFormElement} */ (event.target);
    fresh = await api("POST", "/tokens", { name: new FormData(form).get("program") });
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
