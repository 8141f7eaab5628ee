// The saved MQTT brokers, and the switch that shows the vocabulary in Home Assistant.

import { api } from "../../lib/api.js";
import { changes, clicks, options, saved, submits } from "../../lib/controls.js";
import { html, keyed, repeat } from "../../lib/lit.js";
import { ask, refresh } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { inputs, kinds, valuesOf } from "./fields.js";

/** @typedef {Schemas["ShownBroker"]} Broker */

/** @type {{ broker?: Broker, thenAnnounce?: boolean } | undefined} The one whose form is open, or a new one. */
let open;

/** @returns {Broker[]} */
export const brokers = () => ask("/brokers").value ?? [];

/** @returns {Schemas["Announced"]} */
export const announced = () => (chooser.loaded && ask(`${chooser.path}/home-assistant`).value) || { broker: null };

/** @param {number | null} broker */
function announce(broker) {
  const said = broker ? "Switched Home Assistant on." : "Switched Home Assistant off.";
  return chooser.change(said, () => ["PUT", `${chooser.path}/home-assistant`, { broker }]);
}

/** @param {NonNullable<typeof open>} opened */
function form({ broker, thenAnnounce }) {
  const mqtt = kinds().find(({ broker }) => broker.length);
  const fields = mqtt?.fields.filter(([name]) => mqtt.broker.includes(name)) ?? [];
  const use = (/** @type {number} */ id) => announce(id).then(() => (open = undefined));
  const save = submits(async (typed) => {
    const values = valuesOf(fields, typed);
    const { id } = await (broker
      ? api("PATCH", `/brokers/${broker.id}`, { fields: values })
      : api("POST", "/brokers", values));
    await (thenAnnounce ? announce(id) : refresh());
    open = undefined;
  });
  return html`<form class="binder stack" aria-label="Broker" novalidate @submit=${save}>
    <p ?hidden=${!thenAnnounce}>Which MQTT broker does Home Assistant use?</p>
    <div class="row" ?hidden=${!thenAnnounce || !brokers().length}>
      ${brokers().map(({ id, name }) => html`<button type="button" @click=${clicks(() => use(id))}>Use ${name}</button>`)}
      <span class="quiet">or another:</span>
    </div>
    <div class="fields">${inputs(fields, broker?.fields, broker?.has_password)}</div>
    <div class="row">
      <button class="primary">Save broker</button> <button type="button" @click=${() => (open = undefined)}>Cancel</button>
    </div>
  </form>`;
}

/** @param {Broker} broker */
function row(broker) {
  const warning = broker.unremoved ? " It has yet to be told to remove an entity from Home Assistant." : "";
  const remove = () =>
    confirm(`Delete the broker ${broker.name}, and any deleted actions that used it?${warning}`) &&
    api("DELETE", `/brokers/${broker.id}`).then(() => refresh());
  return html`<li class="row small" aria-label="Broker ${broker.name}">
    <span class="grow"><span class="quiet">Broker</span> ${broker.name} <span class="quiet">${warning}</span></span>
    <button @click=${() => (open = { broker })}>Edit</button> <button @click=${clicks(remove)}>Delete</button>
  </li>`;
}

export function homeAssistant() {
  const [all, { broker, tried_at, problem }] = [brokers(), announced()];
  const toggle = changes(({ checked }) => {
    if (checked) open = { thenAnnounce: true };
    else return announce(null);
  });
  const outcome = tried_at
    ? problem || "The broker has it. It is an event entity of the MQTT integration."
    : "Telling the broker…";
  return html`<section class="card">
    <div class="row small">
      <label class="inline switch"><input type="checkbox" role="switch" .checked=${saved(Boolean(broker))} @change=${toggle}>
        Show in Home Assistant</label>
      <select aria-label="Home Assistant's broker" ?hidden=${!broker || all.length < 2}
        @change=${changes((select) => announce(Number(select.value)))}>
        ${options(
          all.map(({ id, name }) => [String(id), name]),
          String(broker),
        )}
      </select>
      <p class="quiet grow ${problem ? "bad" : ""}" role="status" aria-label="Home Assistant">${broker ? outcome : ""}</p>
      <button @click=${() => (open = {})}>Add a broker</button>
    </div>
    <ul class="plain" ?hidden=${!all.length}>${repeat(all, ({ id }) => id, row)}</ul>
    ${open ? keyed(open, form(open)) : ""}
  </section>`;
}
