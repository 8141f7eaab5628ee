// The names by which the server knows keys, such as "ctrl+shift+t", and the titles that the user sees.

/** The keys that are offered in a list: each one's title, by its name. */
export const KEY_TITLES = new Map(
  Object.entries({
    right: "Right arrow",
    left: "Left arrow",
    up: "Up arrow",
    down: "Down arrow",
    page_down: "Page Down",
    page_up: "Page Up",
    home: "Home",
    end: "End",
    space: "Space",
    enter: "Enter",
    tab: "Tab",
    esc: "Escape",
    f5: "F5",
    media_play_pause: "Play or pause",
    media_next: "Next track",
    media_previous: "Previous track",
    media_volume_up: "Volume up",
    media_volume_down: "Volume down",
    media_volume_mute: "Mute",
  }),
);

/** Our names for the keys that browsers call otherwise. The server reads the rest, such as “pagedown”. */
const NAMES = new Map(
  Object.entries({
    " ": "space",
    "+": "plus",
    MediaPlayPause: "media_play_pause",
    MediaTrackNext: "media_next",
    MediaTrackPrevious: "media_previous",
    AudioVolumeUp: "media_volume_up",
    AudioVolumeDown: "media_volume_down",
    AudioVolumeMute: "media_volume_mute",
  }),
);

/**
 * Returns the title of a key that is in the list, and any other name as it is.
 * @param {string} keys
 */
export const keyTitle = (keys) => KEY_TITLES.get(keys) ?? keys;

/**
 * Returns the name of a pressed key, with the modifiers that were held.
 * @param {KeyboardEvent} event
 */
export function keyName({ key, code, ctrlKey, altKey, shiftKey, metaKey }) {
  // On a Mac, Option changes the character, so then a letter or digit is told by its place on the keyboard.
  const [, letterOrDigit] = /^(?:Key|Digit)(.)$/.exec(code) ?? [];
  const plain = altKey && letterOrDigit ? letterOrDigit : key;
  // In a sign such as "?", Shift has done its work already.
  const hasCase = plain.toLowerCase() !== plain.toUpperCase();
  const isSign = plain === key && plain.length === 1 && plain !== " " && !hasCase;
  const parts = [];
  if (ctrlKey) parts.push("ctrl");
  if (altKey) parts.push("alt");
  if (shiftKey && !isSign) parts.push("shift");
  if (metaKey) parts.push("cmd");
  parts.push(NAMES.get(plain) ?? plain.toLowerCase().replace(/^arrow/, ""));
  return parts.join("+");
}
