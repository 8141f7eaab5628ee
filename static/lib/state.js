// Every page is one function of the server's state. It asks for what it shows while it is drawn, and is drawn again
// when an answer comes, when the user does something, and when their data has changed.

import { ApiError, api } from "./api.js";

const SLOW_AFTER_MS = 500; // a slow query waits this long, so that the server reopens the cameras' spotters first

/** One GET of the API. It keeps the last answer's value until the next one comes. */
class Query {
  busy = true;
  /** @type {Error | undefined} */
  problem;
  /** It is aborted once the answer is out of date, or no longer wanted. */
  outdate = new AbortController();

  /**
   * @param {string} path
   * @param {boolean} slow
   * @param {any} value
   */
  constructor(path, slow, value) {
    this.slow = slow;
    this.value = value;
    this.answered = this.#fetch(path);
  }

  /** @param {string} path */
  async #fetch(path) {
    const { signal } = this.outdate;
    if (this.slow) await new Promise((resolve) => setTimeout(resolve, SLOW_AFTER_MS));
    try {
      this.value = await api("GET", path, undefined, signal);
    } catch (error) {
      this.problem = /** @type {Error} */ (error);
    }
    this.busy = false;
    if (!signal.aborted) redraw();
  }
}

/** @type {Map<string, Query>} The latest query of each path. */
const queries = new Map();
/** @type {Set<string>} The paths that have been asked for in the current drawing. */
const asked = new Set();
let view = () => {};
let due = false; // a drawing has been scheduled

/**
 * Returns the query for a path of the API, and starts it if need be. Call it while drawing: a query that a drawing no
 * longer asks for is given up.
 * @param {string} path
 * @param {boolean} slow whether it takes seconds, so that no control should wait for it
 */
export function ask(path, slow = false) {
  let query = queries.get(path);
  if (!query || query.outdate.signal.aborted) query = new Query(path, slow, query?.value);
  queries.set(path, query);
  asked.add(path);
  return query;
}

/**
 * Returns the first error with which the server has answered a quick query, if any. What has just been deleted, or a
 * server that is gone, shows elsewhere and doesn't count.
 */
export function queryError() {
  for (const { slow, problem } of queries.values()) {
    if (!slow && problem instanceof ApiError && problem.status !== 404) return problem;
  }
  return undefined;
}

/**
 * Sets the function that draws everything, and has it called now and after each of the user's inputs.
 * @param {() => void} drawAll
 */
export function drawWith(drawAll) {
  view = drawAll;
  for (const type of ["click", "input", "change", "submit"]) addEventListener(type, redraw);
  redraw();
}

/** Schedules a drawing. It runs in a microtask, since a hidden page gets no repaints. */
export function redraw() {
  if (due) return;
  due = true;
  queueMicrotask(() => {
    if (due) draw();
  });
}

/** Draws everything, and gives up the queries that weren't asked for. */
function draw() {
  due = false;
  asked.clear();
  view();
  for (const [path, query] of queries) {
    if (asked.has(path)) continue;
    query.outdate.abort();
    queries.delete(path);
  }
}

/** Draws everything, and resolves once the page shows the answers to all its quick queries. */
export async function whenDrawn() {
  for (;;) {
    draw();
    const open = [...queries.values()].filter(({ busy, slow }) => busy && !slow);
    if (!open.length) return;
    await Promise.all(open.map(({ answered }) => answered));
  }
}

/**
 * Asks again for the paths with these endings, or for all if none is given. Resolves once the page shows the answers.
 * @param {string[]} endings
 */
export function refresh(...endings) {
  for (const [path, query] of queries) {
    if (!endings.length || endings.some((ending) => path.endsWith(ending))) query.outdate.abort();
  }
  return whenDrawn();
}
