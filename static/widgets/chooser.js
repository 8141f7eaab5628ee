import { api } from "../lib/api.js";
import { attempt, find } from "../lib/dom.js";
import { Signal } from "../lib/events.js";
import { freeName } from "./controls.js";
import { sketchOf } from "./stroke.js";
import { edit } from "./undo.js";

/** The page's vocabulary: chosen in the header, named in the address, and reloaded whenever it changes. */
export class Chooser {
  /** @type {VocabularyEntry[]} */
  entries = [];
  /** @type {VocabularyEntry & { gestures: Gesture[], setup: Setup }} */
  current = {
    key: "",
    name: "",
    starter: true,
    gestures: [],
    setup: { method: "shape", sensitivity: 0, tracking: { tracker: "hand", point: "tip", colours: [] } },
  };
  /** @type {() => Partial<Setup>} What the page has set up for a starter, which its copy keeps. */
  unsaved = () => ({});
  loaded = new Signal();

  #select = find("#vocabulary", HTMLSelectElement);
  #key = "";
  #loads = 0;
  #fallback;

  /**
   * @param {Link} link
   * @param {string} fallback the starter for an address that names none
   */
  constructor(link, fallback) {
    this.#fallback = fallback;
    this.#select.addEventListener(
      "change",
      attempt(() => this.choose(this.#select.value)),
    );
    link.changed.listen(attempt(() => this.#load()));
    attempt(() => this.#load(new URLSearchParams(location.search).get("vocabulary")))();
  }

  /** @param {string} key */
  choose(key) {
    this.#key = key;
    return this.#load();
  }

  /**
   * Saves a new vocabulary and chooses it.
   * @param {string} name
   * @param {boolean} copy whether it starts as a copy of the current one
   */
  async create(name, copy) {
    const { key: from, starter } = this.current;
    const body = { name, copy_of: copy ? from : null };
    const key = String(
      await edit(`Made “${name}”.`, ["POST", "/vocabularies", body], { afterUndo: () => this.choose(from) }),
    );
    if (copy && starter) await api("PATCH", `/vocabularies/${key}`, this.unsaved());
    await this.choose(key);
    return key;
  }

  /**
   * Keeps motion from firing again.
   * @param {string} said
   * @param {Row[]} samples
   */
  async addNegative(said, samples) {
    const { method } = { ...this.current.setup, ...this.unsaved() };
    if (method !== "shape")
      throw new Error(`Only shape can learn what not to fire on. With ${method}, lower the sensitivity.`);
    await edit(said, ["POST", `/vocabularies/${await this.editable()}/negatives`, { samples }], {
      sketch: sketchOf(samples),
    });
  }

  /** The key of a vocabulary that can be changed. A starter is copied first. */
  async editable() {
    const { key, name, starter } = this.current;
    return starter ? this.create(freeName(`my ${name}`, this.entries), true) : key;
  }

  /** The socket's "open" message for this vocabulary. */
  opening({ method, sensitivity, tracking } = this.current.setup, mask = false) {
    return { vocabulary: this.current.key, lanes: [{ method, settings: { sensitivity } }], tracking, mask };
  }

  /** @param {string | null} [name] */
  async #load(name) {
    const mine = ++this.#loads;
    /** @type {VocabularyEntry[]} */
    const entries = await api("GET", "/vocabularies");
    const wanted = entries.find((entry) => (name ? entry.name === name : entry.key === this.#key));
    const entry = wanted ?? entries.find(({ key }) => key === this.#fallback) ?? entries[0];
    const content = await api("GET", `/vocabularies/${entry.key}`);
    if (mine !== this.#loads) return;
    this.entries = entries;
    this.current = { ...entry, ...content };
    this.#select.replaceChildren(...entries.map(({ name, key }) => new Option(name, key, false, key === entry.key)));
    if (wanted || this.#key) remember(this.current);
    this.#key = entry.key;
    this.loaded.tell();
    if (name && !wanted) throw new Error(`There is no vocabulary named “${name}”, so this is “${entry.name}”.`);
  }
}

/**
 * Puts the vocabulary's name in this page's address, and in the links to the others.
 * @param {Chooser["current"]} vocabulary
 */
function remember({ name, gestures }) {
  const address = new URL(location.href);
  address.searchParams.set("vocabulary", name);
  history.replaceState(null, "", address);
  const turnsSlides = gestures.some((gesture) => gesture.name.toLowerCase() === "next");
  for (const link of find("nav", HTMLElement).querySelectorAll("a")) {
    link.search = link.pathname === "/present" && !turnsSlides ? "" : String(new URLSearchParams({ vocabulary: name }));
  }
}
