// The saved cameras, which the server watches with no page open; and starting the server at login.

import { api } from "../../lib/api.js";
import { checkbox, onChange, onClick, onSubmit, options, saved } from "../../lib/controls.js";
import { html, keyed, repeat } from "../../lib/lit.js";
import { ask, refresh } from "../../lib/state.js";
import { chooser } from "../../shell/chooser.js";
import { armCamera, changeCamera, savedCameras, showCamera } from "../../shell/saved-cameras.js";
import { stage } from "../../shell/stage.js";
import { askBeforeLeaving } from "../../shell/unsaved.js";
import { inputs, valuesOf } from "./fields.js";

/** @import { Field } from "./fields.js" */

// A camera's place is on the network, or else the number under which it is plugged into the server.
const ON_NETWORK = "";
const OWN_CAMERAS = ["0", "1", "2", "3"];

/**
 * Returns a field as the server would describe it, so that fields.js can draw it.
 * @param {string} name
 * @param {string} title
 * @param {Partial<Setting>} rest
 * @returns {Field}
 */
const field = (name, title, rest = {}) => [name, { title, type: "string", description: "", default: "", ...rest }];

const NAME = field("name", "Name of the camera", { examples: ["kitchen"] });
const NETWORK_FIELDS = [
  field("address", "RTSP or MJPEG address", { examples: ["rtsp://192.168.1.30/stream"] }),
  field("username", "User name"),
  field("password", "Password"),
  field("trusted", "Accept a self-signed certificate", { type: "boolean" }),
];

/** @type {{ camera?: SavedCamera, place: string, typed?: boolean } | undefined} The form that is open. */
let open;

askBeforeLeaving(() => open?.typed);
export const forgetCameraForm = () => (open = undefined);

/** @returns {Schemas["Autostart"] | undefined} */
const autostart = () => ask("/autostart").value;

const isPluggedIn = (/** @type {SavedCamera} */ { address }) => /^\d+$/.test(address);

/** @param {SavedCamera} [camera] the one to edit, or none for a new one */
function openForm(camera) {
  open = { camera, place: camera && isPluggedIn(camera) ? camera.address : ON_NETWORK };
}

/** @param {NonNullable<typeof open>} opened */
function form(opened) {
  const { camera, place } = opened;
  const save = onSubmit(async (typed) => {
    const settings = place === ON_NETWORK ? valuesOf(NETWORK_FIELDS, typed) : { address: place };
    if (settings.address === camera?.address) delete settings.address; // a part of it may be hidden
    const body = { name: typed.get("name"), settings };
    if (camera) await changeCamera(camera.id, body);
    else {
      const made = await api("POST", "/cameras", { ...body, vocabulary: chooser.current.key });
      await refresh();
      stage.showSaved(made);
    }
    open = undefined;
  });
  /** @type {[string, string][]} */
  const places = [[ON_NETWORK, "on the network"]];
  for (const number of OWN_CAMERAS) places.push([number, `plugged into the server, number ${number}`]);
  const shown = camera && !isPluggedIn(camera) ? camera : undefined;
  return html`<form class="binder stack" aria-label="Saved camera" novalidate @submit=${save}
    @input=${() => (opened.typed = true)}>
    <div class="fields">
      ${inputs([NAME], camera)}
      <div class="field" ?hidden=${!autostart()?.offered}><label>It is
        <select @change=${onChange((select) => (opened.place = select.value))}>${options(places, place)}</select></label></div>
    </div>
    <div class="fields" ?hidden=${place !== ON_NETWORK}>${inputs(NETWORK_FIELDS, shown, shown?.has_password)}</div>
    <div class="row">
      <button class="primary">Save camera</button> <button type="button" @click=${forgetCameraForm}>Cancel</button>
    </div>
  </form>`;
}

/** @param {SavedCamera} camera */
function row(camera) {
  const { id, name, vocabulary, enabled, armed, state } = camera;
  const arm = onChange(({ checked }) => armCamera(id, checked));
  const remove = async () => {
    if (!confirm(`Delete the camera “${name}” for good?`)) return;
    if (stage.savedId === id) stage.stop();
    await api("DELETE", `/cameras/${id}`);
    await refresh();
  };
  /** @type {[string, string][]} */
  const vocabularies = chooser.entries.map(({ key, name }) => [key, name]);
  if (!vocabularies.some(([key]) => key === vocabulary)) vocabularies.unshift([vocabulary, "(gone)"]);
  return html`<li class="stack small saved-camera" aria-label="Camera ${name}">
    <div class="row">
      <p class="grow"><strong>${name}</strong> <span class="quiet" role="status">${state}</span></p>
      <label class="inline switch arming"><input type="checkbox" role="switch" aria-label="Arm ${name}"
        .checked=${saved(armed)} @change=${arm}>${armed ? "Armed: its gestures fire" : "Disarmed"}</label>
    </div>
    <div class="row">
      <label class="inline grow">Spots <select @change=${onChange(({ value }) => changeCamera(id, { vocabulary: value }))}>
        ${options(vocabularies, vocabulary)}</select></label>
      ${checkbox("Watch it", enabled, (on) => changeCamera(id, { enabled: on }))}
      <button ?disabled=${!enabled} aria-pressed=${stage.savedId === id} @click=${onClick(() => showCamera(camera))}>Show</button>
      <button @click=${() => openForm(camera)}>Edit</button>
      <button @click=${onClick(remove)}>Delete</button>
    </div>
  </li>`;
}

function startAtLogin() {
  const { on = false, offered = false } = autostart() ?? {};
  const change = onChange(async ({ checked }) => {
    await api("PUT", "/autostart", { on: checked });
    await refresh();
  });
  return html`<div class="row" ?hidden=${!offered}>
    <label class="inline switch"><input type="checkbox" role="switch" .checked=${saved(on)} @change=${change}>
      Start handspot when I log in</label>
    <p class="quiet grow" ?hidden=${!on}>If a browser then asks for its address, run <code>handspot open</code>.</p>
  </div>`;
}

export function cameras() {
  const all = savedCameras();
  return html`<section id="cameras" class="card" aria-label="Saved cameras">
    <div class="row small">
      <h2 class="grow">Saved cameras <span class="quiet">which the server watches, with no page open</span></h2>
      <button @click=${() => openForm()}>Add a camera</button>
    </div>
    <ul class="plain" ?hidden=${!all.length}>${repeat(all, ({ id }) => id, row)}</ul>
    ${open ? keyed(open, form(open)) : ""} ${startAtLogin()}
  </section>`;
}
