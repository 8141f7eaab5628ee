// The built-in slides, which teach the chosen vocabulary's gestures.

import { html } from "../../lib/lit.js";
import { chooser } from "../../shell/chooser.js";
import { picture } from "../../widgets/picture.js";
import { commandOf } from "./commands.js";

/** Each slide's title, its text, and the command whose gesture it shows. */
export const TUTORIAL = [
  ["Turn slides with your hand", "Make this gesture before the camera to go on.", "next"],
  ["Go back", "This one goes back. Then go on again.", "previous"],
  ["Talk as you always do", "Only your gestures count. Pause for a moment, make one, and hold still.", "next"],
  ["Jump to the end", "For when time is up. The keyboard and a clicker keep working too.", "last"],
  ["Jump to the start", "The dot in the corner is filled while your hand is seen.", "first"],
  ["Now bring your own", "Open a PDF; it never leaves this browser. This ends the talk, and can be undone.", "quit"],
];

/**
 * Returns one of the slides. Of several gestures for its command, it prefers one that the user has chosen for it.
 * @param {number} number
 */
export function tutorialSlide(number) {
  const [title, text, command] = TUTORIAL[number - 1];
  const able = chooser.current.gestures.filter((gesture) => gesture.stroke && commandOf(gesture) === command);
  const { name, stroke } = able.find((gesture) => gesture.command) ?? able[0] ?? {};
  return html`<div class="lesson">
    <div><h2>${title}</h2><p>${text}</p></div>
    <figure>${stroke ? html`${picture(stroke, `The gesture ${name}`)}${name}` : html`<p>No gesture does this yet.</p>`}</figure>
  </div>`;
}
