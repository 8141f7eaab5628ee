import { Signal } from "../lib/events.js";
import { proof } from "../lib/proof.js";

/** The page's end of the worker that talks to the server. */
class Link {
  /** @type {Signal<Result>} */
  results = new Signal();
  /** @type {Signal<number>} The capture time of each frame that has been answered, in epoch milliseconds. */
  answered = new Signal();
  /** @type {Signal<"up" | "down" | "refused" | "full" | "blocked">} */
  connection = new Signal();
  /** @type {Signal<string>} What went wrong with a frame. */
  trouble = new Signal();
  /** A vocabulary may have changed: in this tab or another, or while the server was away. */
  changed = new Signal();
  /** @type {Signal<{ event: string, data: any }>} Whatever the server announces. */
  news = new Signal();
  ticks = new Signal();

  #worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, (answer: any) => void>} */
  #waiting = new Map();
  #calls = 0;
  #run = 0;
  #wasDown = false;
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
    return this.#ask({ type: "call", event, data: event === "open" ? { ...data, proof: proof() } : data });
  }

  /**
   * Sends a frame that mustn't be dropped, and waits for its result.
   * @param {{ picture: ImageBitmap, t: number, mirrored: boolean }} frame
   */
  async frame(frame) {
    const { results } = await this.#ask({ type: "frame", ...frame }, [frame.picture]);
    if (!results) throw new Error("the server isn't answering");
  }

  /**
   * @param {object} message
   * @param {Transferable[]} transfer
   */
  async #ask(message, transfer = []) {
    const id = ++this.#calls;
    this.post({ ...message, id }, transfer);
    const answer = await new Promise((resolve) => this.#waiting.set(id, resolve));
    if (answer.error) throw new Error(answer.error);
    return answer;
  }

  /**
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
    if (message.type === "tick") this.ticks.tell();
    if (message.type === "news") this.news.tell(message);
    // A change may be announced twice, or late.
    if (message.type === "news" && message.event === "changed" && message.data > this.#revision) {
      this.#revision = message.data;
      this.changed.tell();
    }
    if (message.type === "connection") {
      this.#revision = 0;
      if (message.reason) this.trouble.tell(message.reason);
      this.connection.tell(message.state);
      if (this.#wasDown && message.state === "up") this.changed.tell();
      this.#wasDown = message.state !== "up";
    }
    if (message.type !== "answer") return;
    const { id, answer, run, captured } = message;
    if (run === this.#run) {
      for (const result of answer.results ?? []) this.results.tell(result);
      if (captured && answer.results) this.answered.tell(captured);
      if (!id && !answer.results && (answer.error || answer.offline)) {
        this.trouble.tell(answer.error ?? "The server isn't answering.");
      }
    }
    this.#waiting.get(id)?.(answer);
    this.#waiting.delete(id);
  }
}

export const link = new Link();
