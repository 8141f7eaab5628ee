import { html } from "../../lib/lit.js";
import { chooser } from "../../shell/chooser.js";
import { log } from "../../shell/log.js";
import { rows } from "./bindings.js";
import { homeAssistant } from "./brokers.js";
import { cameras, forgetCameraForm } from "./cameras.js";
import { form } from "./form.js";
import { nextStep } from "./next-step.js";
import { oscFeed } from "./osc-feed.js";
import { permissionSwitches } from "./permissions.js";
import { readyMade } from "./ready-made.js";
import { tokens } from "./tokens.js";

/** @type {Page} */
export const actions = {
  title: "Actions",
  starter: "basics",
  firesActions: true,
  leave() {
    form.forget();
    forgetCameraForm();
  },
  beside: () => html`<section class="card"><h2>Detections</h2>${log()}</section>`,
  view: () => html`${chooser.current.key ? [nextStep(), readyMade()] : ""}
    ${chooser.loaded ? [rows(), homeAssistant()] : ""}
    ${cameras()} ${oscFeed()}
    <section class="card">${tokens()}</section>
    <section class="card" aria-label="Permissions">${permissionSwitches()}</section>`,
};
