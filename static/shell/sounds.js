import { onChange, saved } from "../lib/controls.js";
import { html } from "../lib/lit.js";
import { recall, remember } from "../lib/storage.js";

const TUNES = { tick: [520], go: [1040], spotted: [880, 1320], wake: [440, 554, 660] }; // in hertz
const NOTE_S = 0.09; // from one note's start to the next; each fades for twice as long
const LOUDNESS = 0.12;

/** @type {AudioContext | undefined} */
let speaker;

/**
 * Plays a short tune, for someone who is too far away to read the page.
 * @param {keyof TUNES} name
 */
export function sound(name) {
  if (recall("silent")) return;
  speaker ??= new AudioContext();
  speaker.resume();
  // A browser may keep it silent until the page is clicked, and would then play every note so far.
  if (speaker.state !== "running" && !navigator.userActivation.hasBeenActive) return;
  for (const [n, frequency] of TUNES[name].entries()) {
    const start = speaker.currentTime + n * NOTE_S;
    const note = new OscillatorNode(speaker, { frequency });
    const volume = new GainNode(speaker);
    volume.gain.setValueAtTime(LOUDNESS, start).exponentialRampToValueAtTime(0.001, start + 2 * NOTE_S);
    note.connect(volume).connect(speaker.destination);
    note.start(start);
    note.stop(start + 2 * NOTE_S);
  }
}

export function soundSwitch() {
  return html`<label class="inline switch"><input type="checkbox" role="switch" .checked=${saved(!recall("silent"))}
    @change=${onChange((box) => remember("silent", !box.checked))}>Sounds</label>`;
}
