// The switch that sends every gesture by OSC.

import { api } from "../../lib/api.js";
import { checkbox, onChange, saved } from "../../lib/controls.js";
import { html } from "../../lib/lit.js";
import { ask, refresh } from "../../lib/state.js";

/** @returns {Schemas["ShownFeed"] | undefined} */
export const feed = () => ask("/osc-feed").value;

/** @param {object} fields */
async function change(fields) {
  await api("PATCH", "/osc-feed", fields);
  await refresh();
}

export function oscFeed() {
  const { on = false, host = "", port = 0, hands = false, problem = "" } = feed() ?? {};
  const about = "It sends /handspot/gesture with the name, the score, the side, x and y, for every vocabulary.";
  return html`<section class="card" aria-label="OSC feed">
    <label class="inline switch"><input type="checkbox" role="switch" .checked=${saved(on)}
      @change=${onChange(({ checked }) => change({ on: checked }))}>Send every gesture by OSC</label>
    ${
      on
        ? html`<div class="row small">
          <label class="inline">To <input aria-label="The feed's host" size="14" spellcheck="false" .value=${saved(host)}
            @change=${onChange(({ value }) => change({ host: value.trim() }))}></label>
          <label class="inline">port <input aria-label="The feed's port" size="5" inputmode="numeric"
            .value=${saved(String(port))} @change=${onChange(({ value }) => change({ port: value.trim() }))}></label>
          ${checkbox("And the hands, in every frame", hands, (checked) => change({ hands: checked }))}
        </div>
        <p class="quiet ${problem ? "bad" : ""}" role="status">${problem || about}</p>`
        : ""
    }
  </section>`;
}
