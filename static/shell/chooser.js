import { api } from "../lib/api.js";
import { changes, options } from "../lib/controls.js";
import { Signal } from "../lib/events.js";
import { html } from "../lib/lit.js";
import { recall, remember } from "../lib/memory.js";
import { complain } from "../lib/problem.js";
import { ask, drawn, refresh } from "../lib/state.js";
import { edit, say, undoWithin } from "./undo.js";
import { mayLeave } from "./unsaved.js";

/** @type {Schemas["Shown"]} */
const NOT_LOADED = {
  gestures: [],
  negatives: 0,
  revision: -1,
  setup: { method: "shape", sensitivity: 0, tracking: { tracker: "hand", point: "tip", colours: [] } },
};

/**
 * Of the user's copy of a starter, or of what someone shares.
 * @param {string} name
 */
export const copyName = (name) => [...`my ${name}`].slice(0, 60).join("").trim();

/** The vocabulary: chosen in the header or by the address, and remembered by the browser. */
class Chooser {
  /** @type {VocabularyEntry[]} */
  entries = [];
  /** @type {Vocabulary} */
  current = { key: "", name: "", starter: true, bound: false, shared: false, ...NOT_LOADED };
  /** Another has been chosen. Going from a starter to its copy doesn't count. */
  switched = new Signal();
  /** @type {Signal<{ from: string, to: string }>} A change to a starter goes into its copy. These are their keys. */
  copied = new Signal();

  /** @type {Record<string, string>} This tab's key for each shelf: Present has one, and the other pages share one. */
  #keys = {};
  #shelf = "";
  /** @type {string | null} */
  #named = null;
  /** @type {Promise<string> | undefined} */
  #copying;

  get loaded() {
    return this.current.revision >= 0;
  }

  /** It differs once another is chosen, or any of the user's data has changed. */
  get version() {
    return `${this.current.key} ${this.current.revision}`;
  }

  /** The API's, for this vocabulary. */
  get path() {
    return `/vocabularies/${this.current.key}`;
  }

  /** The user's copy of the current starter, if they have one. */
  get copy() {
    return this.#copyOf(this.current);
  }

  /**
   * The user's copy of a starter, or else the starter.
   * @param {string} starter
   */
  ownOr(starter) {
    return this.#find(copyName(starter)) ?? this.#find(starter);
  }

  /** Call it when a link or the user has led to an address. */
  readAddress() {
    this.#named = new URLSearchParams(location.search).get("vocabulary");
  }

  /**
   * Call it before a page is drawn.
   * @param {Page} page
   */
  follow({ shelf = "vocabulary", starter }) {
    const listed = ask("/vocabularies");
    [this.#shelf, this.entries] = [shelf, listed.value ?? []];
    if (listed.value && !listed.busy) this.#settle(starter);
    const entry = this.#entry(this.#keys[shelf]);
    if (!entry) return;
    if (entry.key !== this.current.key && !this.#copying) {
      this.current = { ...entry, ...NOT_LOADED };
      this.switched.tell();
    }
    const { value } = ask(`/vocabularies/${entry.key}`);
    if (value) this.current = { ...entry, ...value };
    undoWithin(entry.key);
    if (!this.#named) this.#writeAddress(entry);
  }

  /** @param {string} key */
  choose(key, shelf = this.#shelf) {
    this.#keys[shelf] = key;
    remember(shelf, key);
    this.#noteChoice(this.#entry(key), shelf);
    return drawn();
  }

  /** A function that chooses the current one again, for this page. */
  bookmark() {
    const [{ key }, shelf] = [this.current, this.#shelf];
    return () => this.choose(key, shelf);
  }

  /**
   * Makes a vocabulary, and chooses it.
   * @param {string} said
   * @param {Call} call
   */
  make(said, call) {
    const shelf = this.#shelf;
    const show = (/** @type {{ id?: number }} */ { id }) => id && this.choose(String(id), shelf); // a download has many
    return edit(said, call, this.bookmark(), show);
  }

  /**
   * Edits the vocabulary. The first change to a starter makes the user's copy, and later ones go there too.
   * @param {string} said
   * @param {() => Call | Promise<Call>} call is asked once the copy is the current one
   */
  async change(said, call) {
    if (this.current.starter) this.#copying ??= this.#goToCopy().finally(() => (this.#copying = undefined));
    const notice = await this.#copying;
    const { id } = await edit(notice ? `${said} ${notice}` : said, await call());
    return /** @type {number} */ (id);
  }

  /**
   * @param {string} said
   * @param {string} name
   * @param {object} fields
   */
  changeGesture(said, name, fields) {
    return this.change(said, () => ["PATCH", `/gestures/${this.gesture(name).id}`, fields]);
  }

  /** @param {string} name */
  gesture(name) {
    const gesture = this.current.gestures.find((gesture) => gesture.name === name);
    if (!gesture) throw new Error(`“${this.current.name}” has no gesture named “${name}”.`);
    return gesture;
  }

  /**
   * A function that gives a gesture's name, also after it has been changed. Call that while drawing.
   * @param {string} name
   */
  nameOf(name) {
    /** @type {{ id: number | null, name: string }} A starter's gestures, and one that is yet to be made, have no id. */
    let known = { id: null, name };
    const follow = () => {
      const { gestures } = this.current;
      known =
        gestures.find(({ id }) => id && id === known.id) ?? gestures.find(({ name }) => name === known.name) ?? known;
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
      <select @change=${changes((select) => mayLeave() && this.choose(select.value))}>
        ${group("Yours", ({ starter }) => !starter)}
        ${group("Shared with you", ({ starter, shared }) => starter && shared)}
        ${group("Starters", ({ starter, shared }) => starter && !shared)}
      </select></label>`;
  }

  async #goToCopy() {
    const [{ key, name, shared }, shelf] = [this.current, this.#shelf];
    const body = { name: copyName(name), copy_of: key };
    const copy = this.copy?.key ?? String((await api("POST", "/vocabularies", body)).id);
    await refresh();
    await this.choose(copy, shelf);
    this.copied.tell({ from: key, to: copy });
    const notice = `“${name}” is ${shared ? "someone else's" : "a starter"}, so your changes go into your copy, “${body.name}”.`;
    say(notice);
    return notice;
  }

  /**
   * The address comes first, then this tab's choice, then the browser's.
   * @param {string} starter
   */
  #settle(starter) {
    const [name, shelf] = [this.#named, this.#shelf];
    const named = name ? this.#find(name) : undefined;
    const last = this.#entry(this.#keys[shelf]) ?? this.#entry(recall(shelf));
    const entry = named ?? (last && this.#newCopyOr(last, shelf)) ?? this.#usual(starter);
    if (named) this.#noteChoice(named, shelf);
    else if (last && entry !== last) remember(shelf, entry.key);
    [this.#keys[shelf], this.#named] = [entry.key, null];
    if (named) remember(shelf, named.key);
    else if (name) complain(`There is no vocabulary named “${name}”, so this is “${entry.name}”.`);
  }

  /**
   * A starter gives way to the user's copy, on whichever page that was made, unless it has been chosen since.
   * @param {VocabularyEntry} entry
   * @param {string} shelf
   */
  #newCopyOr(entry, shelf) {
    const copy = this.#copyOf(entry);
    return copy && recall(`${shelf} passed over`) !== copy.key ? copy : entry;
  }

  /**
   * @param {VocabularyEntry | undefined} entry
   * @param {string} shelf
   */
  #noteChoice(entry, shelf) {
    const copy = entry && this.#copyOf(entry);
    if (copy) remember(`${shelf} passed over`, copy.key);
  }

  /** @param {VocabularyEntry} entry */
  #copyOf({ starter, name }) {
    return starter ? this.#find(copyName(name)) : undefined;
  }

  /**
   * In a browser that remembers none, the user's bindings and changes must not look lost.
   * @param {string} starter
   */
  #usual(starter) {
    const isNew = this.#shelf === "vocabulary" && !this.#keys[this.#shelf] && !recall(this.#shelf);
    const bound = isNew ? this.entries.find(({ bound }) => bound) : undefined;
    return bound ?? this.ownOr(starter) ?? this.entries[0];
  }

  /** @param {VocabularyEntry} entry */
  #writeAddress({ key, name }) {
    const address = new URL(location.href);
    if (key === recall(this.#shelf) || address.searchParams.has("vocabulary"))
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
