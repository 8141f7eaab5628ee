import { api } from "../api.js";
import { attempt, find } from "../dom.js";
import { Signal } from "../events.js";

/** @import { Link } from "../stream/link.js" */

/** The page's vocabulary: chosen in the header, named in the address, and reloaded whenever it changes. */
export class Chooser {
  /** @type {VocabularyEntry[]} */
  entries = [];
  /** @type {VocabularyEntry & { gestures: Gesture[] }} */
  current = { key: "", name: "", starter: true, gestures: [] };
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
    const { key } = await api("POST", "/vocabularies", { name, copy_of: copy ? this.current.key : null });
    await this.choose(key);
    return /** @type {string} */ (key);
  }

  /** The key of a vocabulary that can be changed. A starter is copied first. */
  async editable() {
    if (!this.current.starter) return this.current.key;
    const taken = new Set(this.entries.map(({ name }) => name));
    let name = `my ${this.current.name}`;
    for (let number = 2; taken.has(name); number++) name = `my ${this.current.name} ${number}`;
    return this.create(name, true);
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
    this.#key = entry.key;
    this.entries = entries;
    this.current = { ...entry, ...content };
    this.#select.replaceChildren(...entries.map(({ name, key }) => new Option(name, key, false, key === entry.key)));
    if (wanted) remember(entry.name);
    this.loaded.tell();
    if (name && !wanted) throw new Error(`There is no vocabulary named “${name}”, so this is “${entry.name}”.`);
  }
}

/**
 * Puts the vocabulary's name in this page's address, and in the links to the others.
 * @param {string} name
 */
function remember(name) {
  const address = new URL(location.href);
  address.searchParams.set("vocabulary", name);
  history.replaceState(null, "", address);
  for (const link of document.querySelectorAll("nav a")) {
    /** @type {HTMLAnchorElement} */ (link).search = String(new URLSearchParams({ vocabulary: name }));
  }
}
