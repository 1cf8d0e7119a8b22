// Hints, and word that a game is lost, from a search that runs while the player thinks.

import { Engine, isAbort } from "./engine.js";

/** After each move, and when a hint is asked for. */
const [IDLE_SECONDS, HINT_SECONDS] = [3, 15];

/** @typedef {{ isLost?: boolean, offer?: Offer | null, remark?: string }} Advice */

const REMARKS = {
  forced: "this entry is forced",
  free: "no entry is forced, and some solution has this one",
  mistake: "this entry is in the way of every solution",
  finished: "the board is finished",
  unsolvable: "this level has no solution",
};

export class Advisor {
  #engine = new Engine();
  /**
   * By the key of a board. A whole solution is kept, so hints never lead round in a circle.
   * @type {Map<string, Advice>}
   */
  #known = new Map();

  reset() {
    this.#engine.forget();
    this.#known.clear();
  }

  /** @type {(before: View, after: View) => void} */
  noteMove(before, after) {
    if (this.#known.get(before.key)?.isLost) this.#known.set(after.key, { isLost: true });
  }

  /**
   * Gives undefined if it is asked about another board first.
   * @type {(at: At, view: View, wantsHint: boolean) => Promise<Advice | undefined>}
   */
  async advise(at, view, wantsHint) {
    this.#engine.forget();
    const known = this.#known.get(view.key);
    if (known || view.won || (view.keypad && !wantsHint)) return known ?? {};
    const question = { at: { ...at, moves: view.moves }, seconds: wantsHint ? HINT_SECONDS : IDLE_SECONDS };
    try {
      if (view.keypad) {
        const { kind, offer } = await this.#engine.askInstead("hint", question);
        return { offer, remark: REMARKS[kind] };
      }
      const { status, plan } = await this.#engine.askInstead("solve", { ...question, aim: "plan" });
      for (const [key, offer] of plan) this.#known.set(key, { offer });
      if (status === "unsolvable") this.#known.set(view.key, { isLost: true });
      const remark = status === "solved" ? "no move does better than stopping here" : "a short search found no solution";
      return this.#known.get(view.key) ?? { remark };
    } catch (error) {
      return isAbort(error) ? undefined : { remark: /** @type {Error} */ (error).message };
    }
  }
}
