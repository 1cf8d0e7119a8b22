// The engine, at arm's length. It runs only in workers, so no rules can freeze the page.

import { unpack } from "./packing.js";

/** A request that is this much later than its own time limit is given up. */
const PATIENCE_SECONDS = 10;
/** How long work that is no longer wanted has to end by itself. */
const GRACE_MILLISECONDS = 400;
/** A worker never gives memory back, so after a search that took this much it is replaced. */
const MOST_IDLE_BYTES = 200 << 20;

export const packedEngine = () => document.getElementById("engine")?.textContent ?? "";

const script = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
const compiled = unpack(packedEngine()).then(async (blob) => WebAssembly.compile(await blob.arrayBuffer()));

/** @param {unknown} error */
export const isAbort = (error) => error instanceof DOMException && error.name === "AbortError";

/**
 * @typedef {object} Watch
 * @property {AbortSignal} [signal] A search then ends with the best that it has. Other work is rejected.
 * @property {(progress: Progress) => void} [onprogress]
 */

/** One worker, which takes requests in turn. */
export class Engine {
  /** @type {Worker | undefined} */
  #worker;
  #bytes = 0;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  #latest = new AbortController();

  /**
   * @template {keyof Requests} K
   * @param {K} kind
   * @param {Requests[K][0]} details
   * @param {Watch} watch
   * @returns {Promise<Requests[K][1]>}
   */
  ask(kind, details, watch = {}) {
    const turn = this.#queue.then(() => this.#run(kind, details, watch));
    this.#queue = turn.catch(() => {});
    return turn;
  }

  /**
   * As `ask`, but rejected with an abort if another such request follows before it is answered.
   * @template {keyof Requests} K
   * @param {K} kind
   * @param {Requests[K][0]} details
   * @param {Watch["onprogress"]} [onprogress]
   */
  askInstead(kind, details, onprogress) {
    this.forget();
    const { signal } = this.#latest;
    const answer = this.ask(kind, details, { signal, onprogress: (it) => signal.aborted || onprogress?.(it) });
    return answer.finally(() => signal.throwIfAborted());
  }

  /** Starts the worker, so that the first request need not wait for that. */
  prepare() {
    compiled.then((module) => this.#started(module));
  }

  /** @param {WebAssembly.Module} module */
  #started(module) {
    if (!this.#worker) (this.#worker = new Worker(script)).postMessage(module);
    return this.#worker;
  }

  /** Gives up the last request of `askInstead`. */
  forget() {
    this.#latest.abort();
    this.#latest = new AbortController();
  }

  /** @type {(kind: string, details: object, watch: Watch) => Promise<any>} */
  async #run(kind, details, watch) {
    const module = await compiled;
    watch.signal?.throwIfAborted();
    const seconds = PATIENCE_SECONDS + ("seconds" in details ? Number(details.seconds) : 0);
    let answer = await this.#send(module, { [kind]: details }, seconds, watch);
    while (answer?.progress) {
      watch.onprogress?.(answer.progress);
      answer = await this.#send(module, watch.signal?.aborted ? { stop: {} } : { advance: {} }, seconds, watch);
    }
    if ("seconds" in details && this.#bytes > MOST_IDLE_BYTES) this.#discard();
    return answer;
  }

  #discard() {
    this.#worker?.terminate();
    this.#worker = undefined;
  }

  /** @type {(module: WebAssembly.Module, request: object, seconds: number, watch: Watch) => Promise<any>} */
  #send(module, request, seconds, { signal, onprogress }) {
    const worker = this.#started(module);
    /** @type {number[]} */
    const timers = [];
    let hurry = () => {};
    return new Promise((resolve, reject) => {
      /** @param {unknown} reason */
      const giveUp = (reason) => {
        this.#discard();
        reject(reason);
      };
      timers.push(setTimeout(giveUp, 1000 * seconds, new Error(`these rules took more than ${seconds} s to answer`)));
      hurry = () => timers.push(setTimeout(giveUp, GRACE_MILLISECONDS, signal?.reason));
      signal?.addEventListener("abort", hurry);
      worker.onerror = () => giveUp(new Error("the engine could not be started"));
      worker.onmessage = ({ data }) => {
        if (data.progress) onprogress?.(JSON.parse(data.progress));
        else if (data.failure) (data.hasCrashed ? giveUp : reject)(new Error(data.failure));
        else {
          this.#bytes = data.bytes;
          resolve(JSON.parse(data.answer));
        }
      };
      worker.postMessage(JSON.stringify(request));
    }).finally(() => {
      timers.forEach(clearTimeout);
      signal?.removeEventListener("abort", hurry);
    });
  }
}
