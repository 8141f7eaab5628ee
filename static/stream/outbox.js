/** @import { Connection } from "./connection.js" */
/** @import { FrameEncoder } from "./encoder.js" */

/**
 * @typedef {object} Frame
 * @property {VideoFrame | ImageBitmap} picture
 * @property {number} t its time in seconds, on its source's clock
 * @property {number} [captured] its time in epoch milliseconds, by which the lag is measured
 * @property {boolean} [mirrored] whether a phone has saved it as a mirror shows it
 * @property {number} [id] is there if the page waits for the answer
 */

/** @typedef {{ event: string, data: any, id?: number, captured?: number }} SocketCall An event for the server. */

const MOST_SAMPLES = 500; // in one call
const MOST_DROPPED = 10_000; // frames that one call may report

/**
 * What waits to be sent to the server. One message is in flight at a time. Calls wait in order and go first, but only
 * the newest frame waits, so a slow server costs frames and never builds up lag.
 */
export class Outbox {
  /** Counts the sources of frames, so that a stopped one's can be told from the next one's. */
  run = 0;
  /** Whether the gestures in the frames may fire actions. */
  mayFire = false;

  /** @type {SocketCall[]} */
  #calls = [];
  /** @type {Frame | undefined} */
  #newestFrame;
  /** How many frames a newer one has replaced since the last was sent. */
  #droppedFrames = 0;
  #isSending = false;
  #spotter = new SpotterState();

  #connection;
  #encoder;
  #toPage;

  /**
   * @param {Connection} connection
   * @param {FrameEncoder} encoder
   * @param {(message: object) => void} toPage
   */
  constructor(connection, encoder, toPage) {
    this.#connection = connection;
    this.#encoder = encoder;
    this.#toPage = toPage;
    connection.connected.listen(() => {
      this.#calls.unshift(...this.#spotter.afterConnecting());
      this.#sendAll();
    });
    connection.lost.listen(() => {
      for (const { id } of this.#calls.splice(0)) this.#giveUp(id);
      this.#discardFrame();
    });
  }

  /**
   * Queues a call. Samples join those at the end of the queue, so that a fast mouse needs few round trips.
   * @param {SocketCall} call
   */
  addCall(call) {
    if (call.event === "open") this.#spotter.lastOpen = call.data;
    const last = this.#calls.at(-1);
    const lastHasRoom = last?.event === "samples" && last.data.samples.length < MOST_SAMPLES / 2;
    if (call.event === "samples" && lastHasRoom) last.data.samples.push(...call.data.samples);
    else this.#calls.push(call);
    this.#sendAll();
  }

  /**
   * Queues a frame, in place of any that is waiting.
   * @param {Frame} frame
   */
  addFrame(frame) {
    if (this.#newestFrame && this.#connection.isUp && this.#spotter.isOpen) this.#droppedFrames += 1;
    this.#discardFrame();
    this.#newestFrame = frame;
    this.#sendAll();
  }

  /** Ends the current source. None of its frames is sent after this. */
  halt() {
    this.run += 1;
    this.mayFire = false;
    this.#discardFrame();
  }

  get #hasSomethingToSend() {
    return this.#calls.length > 0 || (this.#newestFrame !== undefined && this.#spotter.isOpen);
  }

  /** Sends whatever waits, each message once the one before it has been answered. */
  async #sendAll() {
    if (this.#isSending) return;
    this.#isSending = true;
    try {
      while (this.#connection.isUp && this.#hasSomethingToSend) {
        const { run } = this;
        const call = this.#calls.shift() ?? (await this.#encodeNewestFrame());
        if (!call) continue;
        const isOfStoppedSource = call.event === "frame" && run !== this.run;
        if (isOfStoppedSource) this.#giveUp(call.id);
        else if (this.#spotter.admit(call)) await this.#send(call, run);
      }
    } finally {
      this.#isSending = false;
    }
  }

  /**
   * Sends one call, and passes its answer on to the page.
   * @param {SocketCall} call
   * @param {number} run that of the source which was current when the call left the queue
   */
  async #send({ event, data, id, captured }, run) {
    const answer = await this.#connection.request(event, data);
    if (event === "open") this.#calls.unshift(...this.#spotter.afterOpening(answer));
    if (event === "frame") this.#encoder.wantsDetail = Boolean(answer.results?.[0].detail);
    if (answer.full) this.#connection.waitForRoom(answer.error);
    this.#toPage({ type: "answer", id, answer, run, captured });
  }

  /**
   * Takes the waiting frame out of the queue, and returns the call that carries it. A frame that can't be encoded is
   * answered with an error instead.
   * @returns {Promise<SocketCall | undefined>}
   */
  async #encodeNewestFrame() {
    const frame = /** @type {Frame} */ (this.#newestFrame);
    this.#newestFrame = undefined;
    const jpeg = await this.#encoder.encode(frame).catch(() => undefined);
    if (!jpeg) {
      this.#toPage({ type: "answer", id: frame.id, answer: { error: "this browser can't read one of its pictures" } });
      return undefined;
    }
    const data = { t: frame.t, jpeg, may_fire: this.mayFire, dropped: Math.min(this.#droppedFrames, MOST_DROPPED) };
    this.#droppedFrames = 0;
    return { event: "frame", data, captured: frame.captured, id: frame.id };
  }

  #discardFrame() {
    if (this.#newestFrame?.id) this.#giveUp(this.#newestFrame.id);
    this.#newestFrame?.picture.close();
    this.#newestFrame = undefined;
  }

  /**
   * Answers a message that won't be sent, since the page may be waiting for it.
   * @param {number | undefined} id
   */
  #giveUp(id) {
    this.#toPage({ type: "answer", id, answer: { offline: true } });
  }
}

/** Whether the server has a spotter for this stream, and what must be sent again when that changes. */
class SpotterState {
  isOpen = false;
  /** @type {unknown} The data of the latest "open". */
  lastOpen;
  /** @type {SocketCall | undefined} The latest "record" that came while there was no spotter. */
  #heldRecord;

  /**
   * Notes that a new connection has no spotter.
   * @returns {SocketCall[]} what to send first: the latest "open" again, as to a server that has restarted
   */
  afterConnecting() {
    this.isOpen = false;
    return this.lastOpen ? [{ event: "open", data: this.lastOpen }] : [];
  }

  /**
   * Notes the server's answer to an "open".
   * @param {{ lanes?: unknown }} answer
   * @returns {SocketCall[]} what to send first: the "record" that has waited for a spotter, if there is one now
   */
  afterOpening(answer) {
    this.isOpen = Boolean(answer.lanes);
    const record = this.#heldRecord;
    if (!this.isOpen || !record) return [];
    this.#heldRecord = undefined;
    return [record];
  }

  /**
   * Returns whether a call may be sent now. Without a spotter, samples are dropped and a "record" is kept for later,
   * unless the page waits for their answer.
   * @param {SocketCall} call
   */
  admit(call) {
    if (this.isOpen || call.id) return true;
    if (call.event === "record") this.#heldRecord = call;
    return call.event !== "record" && call.event !== "samples";
  }
}
