// The commands that work the slides: which gesture or key gives which, and what each does.

import { clamp } from "../../lib/numbers.js";

/**
 * Where a talk is.
 * @typedef {object} Place
 * @property {number} number the slide's, from 1
 * @property {"" | "blank" | "quit"} cover the command that has covered the screen, if one has
 * @property {number} pages how many the PDF has, or 0 in the tutorial
 */

/** @type {[Command, string][]} */
export const COMMAND_TITLES = [
  ["next", "next slide"],
  ["previous", "previous slide"],
  ["first", "first slide"],
  ["last", "last slide"],
  ["blank", "black screen"],
  ["quit", "end the talk"],
  ["nothing", "nothing"],
];
const TITLE_OF = new Map(COMMAND_TITLES);

/** @type {Map<string, Command>} What gestures of these names do, until the user chooses. */
const USUAL = new Map([
  ...COMMAND_TITLES.map(([command]) => /** @type {const} */ ([command, command])),
  ["swipe_right", "next"],
  ["swipe_left", "previous"],
  ["thumbs_up", "next"],
  ["thumbs_down", "previous"],
]);

/** @type {Record<string, Command>} Clickers send these keys too. */
const KEYS = {
  ArrowRight: "next",
  ArrowDown: "next",
  PageDown: "next",
  " ": "next",
  Enter: "next",
  ArrowLeft: "previous",
  ArrowUp: "previous",
  PageUp: "previous",
  Backspace: "previous",
  b: "blank",
  B: "blank",
  ".": "blank",
  Home: "first",
  End: "last",
};

/**
 * Returns a gesture's command: the one that the user has chosen, or else the one that its name suggests.
 * @param {Gesture} gesture
 */
export const commandOf = ({ name, command }) => command ?? USUAL.get(name.toLowerCase()) ?? "nothing";

/** @param {Command} command */
export const commandTitle = (command) => TITLE_OF.get(command);

/**
 * Returns the command of a pressed key, unless it is part of a shortcut, or the control with the focus needs it.
 * @param {KeyboardEvent} event
 * @param {string} [control] the tag name of that control
 */
export function commandOfKey({ key, ctrlKey, metaKey, altKey }, control) {
  if (!Object.hasOwn(KEYS, key) || ctrlKey || metaKey || altKey) return undefined;
  if (control && (key === " " || key === "Enter")) return undefined;
  if (control === "select" && !key.startsWith("Page")) return undefined;
  return KEYS[key];
}

/**
 * Returns where a talk is after a command. While the screen is covered, any command only uncovers it.
 * @param {Place} place
 * @param {Command} command
 * @param {number} count how many slides there are
 * @returns {Place}
 */
export function placeAfter(place, command, count) {
  if (place.cover) return { ...place, cover: "" };
  if (command === "blank" || command === "quit") return { ...place, cover: command };
  const { number } = place;
  const targets = { next: number + 1, previous: number - 1, first: 1, last: count, nothing: number };
  return { ...place, number: clamp(targets[command], 1, count) };
}

/**
 * Returns why a gesture's command isn't carried out, or "" if it is.
 * @param {Command} command
 * @param {number} hand the one that made the gesture
 * @param {Result} result of the frame in which it was spotted
 * @param {{ source: string, arming: { on: boolean, isOnlyWoken: boolean }, cover: Place["cover"] }} state
 */
export function objectionTo(command, hand, { may_fire: mayFire, behind, woken }, { source, arming, cover }) {
  if (source === "file") return "a video turns no slides";
  if (command === "nothing") return "does nothing; choose what it does under the slides";
  if (!arming.on) return "disarmed";
  if (source === "camera" && !mayFire) return "paused in this tab";
  if (woken && !woken.includes(hand) && arming.isOnlyWoken) return "not made by the one who woke the gestures";
  if (behind?.includes(hand)) return "made by someone further back";
  if (cover === "quit" && command !== "quit") return "the talk has ended";
  return "";
}
