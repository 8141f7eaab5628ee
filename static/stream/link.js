import { Interruption } from "../lib/errors.js";
import { Signal } from "../lib/events.js";
import { proof } from "../lib/proof.js";

/** @import { ConnectionState } from "./connection.js" */

/** The page's end of the worker that talks to the server. */
class Link {
  /** @type {Signal<Result>} The result of each frame or sample. */
  results = new Signal();
  /** @type {Signal<number>} The capture time of each frame that has been answered, in epoch milliseconds. */
  answered = new Signal();
  /**
   * The state of the connection, whenever the worker reports it.
   * @type {Signal<ConnectionState>}
   */
  connection = new Signal();
  /** @type {Signal<string>} What went wrong with a frame. */
  trouble = new Signal();
  /** A vocabulary may have changed: in this tab or another, or while the server was away. */
  changed = new Signal();
  /** @type {Signal<{ event: string, data: any }>} Whatever the server announces. */
  news = new Signal();
  /** The worker's timer, in browsers where the page must take the camera's pictures itself. */
  ticks = new Signal();

  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, (answer: any) => void>} The promises that wait for an answer, by the id of their message. */
  #waiting = new Map();
  #lastId = 0;
  /** Counts the sources, as the worker does, so that the answers for a stopped one can be dropped. */
  #run = 0;
  #wasDown = false;
  /** The latest revision of the user's data that has been announced. */
  #revision = 0;

  constructor() {
    this.#worker.addEventListener("message", ({ data }) => this.#receive(data));
  }

  /**
   * Sends an event after all that were sent before it, and throws what the server says is wrong.
   * @param {string} event
   * @param {object} [data]
   * @returns {Promise<any>} the answer, which is `{ offline: true }` if there was none
   */
  call(event, data = {}) {
    const payload = event === "open" ? { ...data, proof: proof() } : data;
    return this.#ask({ type: "call", event, data: payload });
  }

  /**
   * Sends a frame that mustn't be dropped, and waits for its result.
   * @param {{ picture: ImageBitmap, t: number, mirrored: boolean }} frame
   */
  async frame(frame) {
    const { results } = await this.#ask({ type: "frame", ...frame }, [frame.picture]);
    if (!results) throw new Interruption("the server isn't answering");
  }

  /**
   * Posts a message to the worker, and returns the server's answer to it.
   * @param {object} message
   * @param {Transferable[]} transfer
   */
  async #ask(message, transfer = []) {
    const id = ++this.#lastId;
    this.post({ ...message, id }, transfer);
    const answer = await new Promise((resolve) => this.#waiting.set(id, resolve));
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  /**
   * Posts a message to the worker, without waiting for an answer.
   * @param {object} message
   * @param {Transferable[]} transfer
   */
  post(message, transfer = []) {
    this.#worker.postMessage(message, transfer);
  }

  /** Stops the frames. Whatever is still on its way back is dropped. */
  halt() {
    this.#run += 1;
    this.post({ type: "halt" });
  }

  /** @param {any} message */
  #receive(message) {
    if (message.type === "tick") this.ticks.emit();
    else if (message.type === "news") this.#onNews(message);
    else if (message.type === "connection") this.#onConnection(message);
    else if (message.type === "answer") this.#onAnswer(message);
  }

  /** @param {{ event: string, data: any }} message */
  #onNews(message) {
    this.news.emit(message);
    // A change may be announced twice, or late.
    if (message.event === "changed" && message.data > this.#revision) {
      this.#revision = message.data;
      this.changed.emit();
    }
  }

  /** @param {{ state: ConnectionState, reason?: string }} message */
  #onConnection({ state, reason }) {
    this.#revision = 0;
    if (reason) this.trouble.emit(reason);
    this.connection.emit(state);
    if (this.#wasDown && state === "up") this.changed.emit();
    this.#wasDown = state !== "up";
  }

  /** @param {{ id: number, answer: any, run?: number, captured?: number }} message without an id if nothing waits */
  #onAnswer({ id, answer, run, captured }) {
    if (run === this.#run) {
      for (const result of answer.results ?? []) this.results.emit(result);
      if (captured && answer.results) this.answered.emit(captured);
      const hasFailed = !answer.results && (answer.error || answer.offline);
      if (hasFailed && !id) this.trouble.emit(answer.error ?? "The server isn't answering.");
    }
    this.#waiting.get(id)?.(answer);
    this.#waiting.delete(id);
  }
}

export const link = new Link();
