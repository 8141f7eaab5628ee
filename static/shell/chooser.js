import { api } from "../lib/api.js";
import { onChange, options } from "../lib/controls.js";
import { showError } from "../lib/errors.js";
import { Signal } from "../lib/events.js";
import { html } from "../lib/lit.js";
import { ask, refresh, whenDrawn } from "../lib/state.js";
import { recall, remember } from "../lib/storage.js";
import { edit, showNotice, undoWithin } from "./undo.js";
import { mayLeave } from "./unsaved.js";

/** @type {Schemas["Shown"]} What stands for a vocabulary's contents until they have come. */
const NOT_LOADED = {
  gestures: [],
  negatives: 0,
  revision: -1,
  setup: { method: "shape", sensitivity: 0, tracking: { tracker: "hand", point: "tip", colours: [] } },
};

/**
 * Returns the name of the user's copy of a starter, or of a vocabulary that someone shares.
 * @param {string} name
 */
export const copyName = (name) => [...`my ${name}`].slice(0, 60).join("").trim();

/** The current vocabulary: chosen in the header or by the address, and remembered by the browser. */
class Chooser {
  /** @type {VocabularyEntry[]} Every vocabulary that the user can choose. */
  entries = [];
  /** @type {Vocabulary} */
  current = { key: "", name: "", starter: true, bound: false, shared: false, ...NOT_LOADED };
  /** Another vocabulary has been chosen. Going from a starter to its copy doesn't count. */
  switched = new Signal();
  /** @type {Signal<{ from: string, to: string }>} A change has led from a starter to its copy, with these keys. */
  copied = new Signal();

  /**
   * This tab's chosen key for each storage key: Present has one, and the other pages share one.
   * @type {Record<string, string>}
   */
  #keys = {};
  /** The name under which the browser remembers the current page's vocabulary. */
  #storageKey = "";
  /** @type {string | null} The name that the address asks for, until it has been looked up. */
  #named = null;
  /** @type {Promise<string> | undefined} While a starter is being copied, the notice that will say so. */
  #copying;

  get loaded() {
    return this.current.revision >= 0;
  }

  /** A text that changes whenever another vocabulary is chosen, or any of the user's data has changed. */
  get version() {
    return `${this.current.key} ${this.current.revision}`;
  }

  /** The current vocabulary's path in the API. */
  get path() {
    return `/vocabularies/${this.current.key}`;
  }

  /** The user's copy of the current starter, if they have one. */
  get copy() {
    return this.#copyOf(this.current);
  }

  /**
   * Returns the user's copy of the starter with this name, or else the starter itself.
   * @param {string} starter
   */
  ownOr(starter) {
    return this.#find(copyName(starter)) ?? this.#find(starter);
  }

  /** Notes which vocabulary the address asks for. Call it when a link or the user has led to an address. */
  readAddress() {
    this.#named = new URLSearchParams(location.search).get("vocabulary");
  }

  /**
   * Brings `entries` and `current` up to date for a page. Call it before the page is drawn.
   * @param {Page} page
   */
  follow({ storageKey = "vocabulary", starter }) {
    const listed = ask("/vocabularies");
    this.#storageKey = storageKey;
    this.entries = listed.value ?? [];
    if (listed.value && !listed.busy) this.#settle(starter);
    const entry = this.#entry(this.#keys[storageKey]);
    if (!entry) return;
    if (entry.key !== this.current.key && !this.#copying) {
      this.current = { ...entry, ...NOT_LOADED };
      this.switched.emit();
    }
    const { value } = ask(`/vocabularies/${entry.key}`);
    if (value) this.current = { ...entry, ...value };
    undoWithin(entry.key);
    if (!this.#named) this.#writeAddress(entry);
  }

  /**
   * Chooses a vocabulary, and resolves once the page shows it.
   * @param {string} key
   */
  choose(key, storageKey = this.#storageKey) {
    this.#keys[storageKey] = key;
    remember(storageKey, key);
    this.#noteChoice(this.#entry(key), storageKey);
    return whenDrawn();
  }

  /** Returns a function that chooses the current vocabulary again, for this page. */
  bookmark() {
    const { key } = this.current;
    const storageKey = this.#storageKey;
    return () => this.choose(key, storageKey);
  }

  /**
   * Makes a vocabulary, and chooses it.
   * @param {string} description
   * @param {Call} call
   */
  make(description, call) {
    const storageKey = this.#storageKey;
    const chooseIt = (/** @type {{ id?: number }} */ { id }) => {
      // A restored download may hold many vocabularies, so its answer has no id.
      return id ? this.choose(String(id), storageKey) : undefined;
    };
    return edit(description, call, this.bookmark(), chooseIt);
  }

  /**
   * Edits the vocabulary. The first change to a starter makes the user's copy, and later ones go there too.
   * @param {string} description
   * @param {() => Call | Promise<Call>} call gives the request, once the copy is the current vocabulary
   * @returns {Promise<number>} the id of what was made or changed
   */
  async change(description, call) {
    if (this.current.starter) this.#copying ??= this.#goToCopy().finally(() => (this.#copying = undefined));
    const notice = await this.#copying;
    const message = notice ? `${description} ${notice}` : description;
    const { id } = await edit(message, await call());
    return id;
  }

  /**
   * Changes some fields of the gesture with this name.
   * @param {string} description
   * @param {string} name
   * @param {object} fields
   */
  changeGesture(description, name, fields) {
    return this.change(description, () => ["PATCH", `/gestures/${this.gesture(name).id}`, fields]);
  }

  /**
   * Returns the gesture with this name, and throws if there is none.
   * @param {string} name
   */
  gesture(name) {
    const gesture = this.current.gestures.find((gesture) => gesture.name === name);
    if (!gesture) throw new Error(`“${this.current.name}” has no gesture named “${name}”.`);
    return gesture;
  }

  /**
   * Returns a function that gives a gesture's name, also after it has been renamed. Call that function while drawing.
   * @param {string} name
   */
  nameOf(name) {
    /** @type {{ id: number | null, name: string }} A starter's gestures, and one that is yet to be made, have no id. */
    let known = { id: null, name };
    const follow = () => {
      const { gestures } = this.current;
      const byId = gestures.find(({ id }) => id && id === known.id);
      const byName = gestures.find(({ name }) => name === known.name);
      known = byId ?? byName ?? known;
      return known.name;
    };
    follow();
    return follow;
  }

  view() {
    const group = (/** @type {string} */ label, /** @type {(entry: VocabularyEntry) => boolean} */ belongs) => {
      const some = this.entries.filter(belongs);
      const choices = options(
        some.map(({ key, name }) => [key, name]),
        this.current.key,
      );
      return html`<optgroup label=${label} ?hidden=${!some.length}>${choices}</optgroup>`;
    };
    return html`<label class="inline"><span>Vocabulary</span>
      <select @change=${onChange((select) => mayLeave() && this.choose(select.value))}>
        ${group("Yours", ({ starter }) => !starter)}
        ${group("Shared with you", ({ starter, shared }) => starter && shared)}
        ${group("Starters", ({ starter, shared }) => starter && !shared)}
      </select></label>`;
  }

  /** Chooses the user's copy of the current starter, which it makes if need be. Returns the notice that says so. */
  async #goToCopy() {
    const { key, name, shared } = this.current;
    const storageKey = this.#storageKey;
    const body = { name: copyName(name), copy_of: key };
    let copy = this.copy?.key;
    if (copy === undefined) {
      const made = await api("POST", "/vocabularies", body);
      copy = String(made.id);
    }
    await refresh();
    await this.choose(copy, storageKey);
    this.copied.emit({ from: key, to: copy });
    const notice = `“${name}” is ${shared ? "someone else's" : "a starter"}, so your changes go into your copy, “${body.name}”.`;
    showNotice(notice);
    return notice;
  }

  /**
   * Decides which vocabulary the page has: the address comes first, then this tab's choice, then the browser's.
   * @param {string} starter
   */
  #settle(starter) {
    const name = this.#named;
    const storageKey = this.#storageKey;
    this.#named = null;
    const named = name ? this.#find(name) : undefined;
    if (named) {
      this.#noteChoice(named, storageKey);
      this.#keys[storageKey] = named.key;
      remember(storageKey, named.key);
      return;
    }
    const last = this.#entry(this.#keys[storageKey]) ?? this.#entry(recall(storageKey));
    const hasGone = !last && this.current.shared && this.current.starter && this.current.key === this.#keys[storageKey];
    const entry = last ? this.#newCopyOr(last, storageKey) : this.#defaultEntry(starter);
    if (last && entry !== last) remember(storageKey, entry.key);
    this.#keys[storageKey] = entry.key;
    if (name) showError(`There is no vocabulary named “${name}”, so this is “${entry.name}”.`);
    else if (hasGone) showError(`“${this.current.name}” is no longer shared, so this is “${entry.name}”.`);
  }

  /**
   * Returns the user's copy of a starter, on whichever page that was made, unless they have chosen the starter since.
   * Otherwise it returns the entry itself.
   * @param {VocabularyEntry} entry
   * @param {string} storageKey
   */
  #newCopyOr(entry, storageKey) {
    const copy = this.#copyOf(entry);
    return copy && recall(`${storageKey} passed over`) !== copy.key ? copy : entry;
  }

  /**
   * Remembers if the user has chosen a starter although they have a copy, so that `#newCopyOr` leaves it chosen.
   * @param {VocabularyEntry | undefined} entry
   * @param {string} storageKey
   */
  #noteChoice(entry, storageKey) {
    const copy = entry && this.#copyOf(entry);
    if (copy) remember(`${storageKey} passed over`, copy.key);
  }

  /**
   * Returns the user's copy of an entry, if that is a starter and has one.
   * @param {VocabularyEntry} entry
   */
  #copyOf({ starter, name }) {
    return starter ? this.#find(copyName(name)) : undefined;
  }

  /**
   * Returns the vocabulary for a page that has no choice to go by. In a browser that remembers none, the user's
   * bindings and changes must not look lost, so a vocabulary with those comes before the starter.
   * @param {string} starter
   */
  #defaultEntry(starter) {
    const isNew = this.#storageKey === "vocabulary" && !this.#keys[this.#storageKey] && !recall(this.#storageKey);
    const bound = isNew ? this.entries.find(({ bound }) => bound) : undefined;
    return bound ?? this.ownOr(starter) ?? this.entries[0];
  }

  /**
   * Puts the vocabulary's name in the address, if the user has chosen it or the address names one already.
   * @param {VocabularyEntry} entry
   */
  #writeAddress({ key, name }) {
    const address = new URL(location.href);
    if (key === recall(this.#storageKey) || address.searchParams.has("vocabulary"))
      address.searchParams.set("vocabulary", name);
    if (address.href !== location.href) history.replaceState(null, "", address);
  }

  /** @param {string} key */
  #entry(key) {
    return this.entries.find((entry) => entry.key === key);
  }

  /** @param {string} name */
  #find(name) {
    return this.entries.find((entry) => entry.name === name);
  }
}

export const chooser = new Chooser();
