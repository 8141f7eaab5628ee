// The switches that let gestures act on this computer itself.

import { api } from "../../lib/api.js";
import { checkbox } from "../../lib/controls.js";
import { html } from "../../lib/lit.js";
import { ask, refresh } from "../../lib/state.js";

const ASK_AGAIN_MS = 2000; // while there is an obstacle, such as a desktop that is asking for consent

/** @type {Record<string, { label: string, about: string, why: string, button: string }>} */
export const PERMISSIONS = {
  keys: {
    label: "Let gestures press keys",
    about: "They go to whichever program is in front.",
    why: "These gestures press keys in the program that is in front.",
    button: "Allow keys",
  },
  mouse: {
    label: "Let gestures work the mouse",
    about: "Your own mouse goes on working.",
    why: "These gestures work the mouse, anywhere on the screen.",
    button: "Allow the mouse",
  },
  programs: {
    label: "Let gestures run programs",
    about: "They can do whatever you can.",
    why: "These gestures run programs on this computer.",
    button: "Allow programs",
  },
};

/** @type {Set<string>} The permissions whose state is about to be asked for again. */
const watched = new Set();

/**
 * Returns a permission's state. While it is on but meets an obstacle, it is asked for again and again.
 * @param {string} name
 * @returns {Schemas["ShownPermission"] | undefined}
 */
export function permission(name) {
  const state = ask(`/${name}`).value;
  if (state?.on && state.obstacle && !watched.has(name)) {
    watched.add(name);
    setTimeout(() => {
      watched.delete(name);
      refresh(`/${name}`);
    }, ASK_AGAIN_MS);
  }
  return state;
}

/**
 * Switches a permission on or off.
 * @param {string} name
 * @param {boolean} on
 */
export async function allow(name, on) {
  await api("PUT", `/${name}`, { on });
  await refresh();
}

export function permissionSwitches() {
  return Object.entries(PERMISSIONS).map(([name, { label, about }]) => {
    const { on = false, obstacle = "" } = permission(name) ?? {};
    return html`<div class="row">
      ${checkbox(label, on, (checked) => allow(name, checked))}
      <p class="quiet grow">${obstacle || about}</p>
    </div>`;
  });
}
