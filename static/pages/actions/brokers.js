// The saved MQTT brokers, and the switch that shows the vocabulary in Home Assistant.

import { api } from "../../lib/api.js";
import { onChange, onClick, onSubmit, options, saved } from "../../lib/controls.js";
import { html, keyed, repeat } from "../../lib/lit.js";
import { ask, refresh } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { inputs, kinds, valuesOf } from "./fields.js";

/** @typedef {Schemas["ShownBroker"]} Broker */

/**
 * The open form: of a saved broker, or of a new one.
 * @type {{ broker?: Broker, thenAnnounce?: boolean } | undefined}
 */
let open;

/** @returns {Broker[]} */
export const brokers = () => ask("/brokers").value ?? [];

/**
 * Returns through which broker the vocabulary is shown in Home Assistant, if it is, and how that last went.
 * @returns {Schemas["Announced"]}
 */
export function announced() {
  const state = chooser.loaded ? ask(`${chooser.path}/home-assistant`).value : undefined;
  return state ?? { broker: null };
}

/**
 * Shows the vocabulary in Home Assistant through this broker, or with null no longer.
 * @param {number | null} broker
 */
function announce(broker) {
  const description = broker ? "Switched Home Assistant on." : "Switched Home Assistant off.";
  return chooser.change(description, () => ["PUT", `${chooser.path}/home-assistant`, { broker }]);
}

/** @param {NonNullable<typeof open>} opened */
function form({ broker, thenAnnounce }) {
  const mqtt = kinds().find(({ broker }) => broker.length);
  const fields = mqtt?.fields.filter(([name]) => mqtt.broker.includes(name)) ?? [];
  const use = async (/** @type {number} */ id) => {
    await announce(id);
    open = undefined;
  };
  const save = onSubmit(async (typed) => {
    const values = valuesOf(fields, typed);
    const { id } = broker
      ? await api("PATCH", `/brokers/${broker.id}`, { fields: values })
      : await api("POST", "/brokers", values);
    if (thenAnnounce) await announce(id);
    else await refresh();
    open = undefined;
  });
  return html`<form class="binder stack" aria-label="Broker" novalidate @submit=${save}>
    <p ?hidden=${!thenAnnounce}>Which MQTT broker does Home Assistant use?</p>
    <div class="row" ?hidden=${!thenAnnounce || !brokers().length}>
      ${brokers().map(({ id, name }) => html`<button type="button" @click=${onClick(() => use(id))}>Use ${name}</button>`)}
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
  const remove = async () => {
    if (!confirm(`Delete the broker ${broker.name}, and any deleted actions that used it?${warning}`)) return;
    await api("DELETE", `/brokers/${broker.id}`);
    await refresh();
  };
  return html`<li class="row small" aria-label="Broker ${broker.name}">
    <span class="grow"><span class="quiet">Broker</span> ${broker.name} <span class="quiet">${warning}</span></span>
    <button @click=${() => (open = { broker })}>Edit</button> <button @click=${onClick(remove)}>Delete</button>
  </li>`;
}

export function homeAssistant() {
  const all = brokers();
  const { broker, tried_at, problem } = announced();
  const toggle = onChange(({ checked }) => {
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
        @change=${onChange((select) => announce(Number(select.value)))}>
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
