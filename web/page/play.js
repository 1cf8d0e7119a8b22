// A level in play, by keys, mouse or touch.

import { stillView } from "../../src/render/html/assets/board.js";
import { enable, html, quiet, refill } from "../../src/render/html/assets/dom.js";
import { counted } from "../../src/render/html/assets/numbers.js";
import { Engine, isAbort } from "./engine.js";
import { surface, wayOf } from "./surface.js";
import { WAYS, button, introduction, sentence, statusLine } from "./widgets.js";

/** A shorter stroke is a tap. In the units of the picture, where a cell is 40 across. */
const SHORTEST_DRAG = 18;
/** Keys that follow each other this closely spell one glyph, such as 12. */
const SPELLING_MILLISECONDS = 900;

/** @type {Record<string, Action | undefined>} */
const ACTIONS = { Enter: "confirm", " ": "confirm", Escape: "cancel", u: "undo", z: "undo", Backspace: "undo", r: "restart" };

/** @param {View} view */
function score({ moves, cost, value, keypad }) {
  if (keypad) return "";
  const figures = [counted(moves.length, "move"), cost !== moves.length && `cost ${cost}`, value !== null && `value ${value}`];
  return figures.filter(Boolean).join(", ");
}

/** @param {View} view */
function keyHelp({ keypad, hex }) {
  const moving = `Arrows${hex ? ", Home, PgUp, End and PgDn" : ""} move, and Enter takes hold of a piece or acts.`;
  return `${keypad ? "Arrows choose a cell, a glyph or Enter fills it, and Backspace erases." : moving} U undoes, and R restarts.`;
}

/**
 * @param {object} host
 * @param {import("./advisor.js").Advisor} [host.advisor] Without one there is no hint, and no word of a lost game.
 * @param {(view: View) => void} host.onmove
 * @param {() => (() => void) | undefined} host.next What leads to the next level, if there is one.
 * @returns {Panel & { focus(): void }}
 */
export function playPanel({ advisor, onmove, next }) {
  const engine = new Engine();
  const board = surface("The board. Arrow keys move, Enter acts, U undoes, R restarts.", false);
  const status = statusLine("play-status");
  const tally = html("span", { id: "tally", class: "quiet" });
  const [offers, keypad] = [html("div", { class: "row offers" }), html("div", { class: "row keypad" })];
  const [legal, goal, about] = [html("div", { class: "row offers" }), html("div", { class: "goal" }), quiet()];
  const help = html("p", { class: "quiet keys" });
  const undo = button("Undo", () => act("undo"), { id: "undo", title: "Key: U" });
  const restart = button("Restart", () => act("restart"), { id: "restart", title: "Key: R" });
  const hint = button("Hint", () => inTurn(takeHint), { id: "hint", title: "Key: H" });
  /** @type {At} */
  let at;
  /** @type {View | undefined} */
  let view;
  /** @type {import("./advisor.js").Advice | undefined} */
  let advice;
  /** The moves that a restart has just wiped, which an undo brings back. @type {string[]} */
  let wiped = [];
  let [wantsHint, typed, typedAt] = [false, "", 0];
  /** @type {Promise<unknown>} */
  let inputs = Promise.resolve();

  /** @param {CellIndex[]} [pointed] */
  function mark(pointed) {
    if (!view) return;
    board.mark({
      breach: view.breaches.flatMap(({ cells }) => cells),
      target: view.targets,
      held: view.held,
      hinted: pointed ?? (wantsHint ? advice?.offer?.cells : undefined) ?? [],
      [view.keypad ? "cursor always" : "cursor"]: view.cursor === null || view.won ? [] : [view.cursor],
    });
  }

  /** @param {View} now */
  function tell(now) {
    const offer = wantsHint && advice?.offer;
    hint.textContent = offer ? "Play hint" : "Hint";
    if (now.won) status.say(now.keypad ? "Solved!" : `${now.value === null ? "Solved" : "Finished"}: ${score(now)}.`, "solved");
    else if (now.options.length > 0) status.say("Which move?");
    else if (offer) status.say(sentence(`Hint: \`${offer.label}\`${advice?.remark ? `; ${advice.remark}` : ""}`));
    else if (now.stuck && !now.trouble) status.say("Lost: there is no move left. Undo, or restart.", "unsolvable");
    else if (advice?.isLost) status.say(now.moves.length > 0 ? "Lost: there is no solution from here. Undo, or restart." : "This level has no solution.", "unsolvable");
    else if (wantsHint) status.say(advice ? sentence(`No hint: ${advice.remark}`) : "Looking for a hint…", "quiet");
    else if (now.breaches.length > 0) status.say(`This breaks ${now.breaches[0].text}`, "unsolvable");
    else status.say(now.trouble ? sentence(`No move: ${now.trouble}`) : "", "quiet");
    mark();
  }

  /** @param {View} asked */
  async function consult(asked) {
    advice = undefined;
    const given = await advisor?.advise(at, asked, wantsHint);
    if (!given || view?.key !== asked.key) return;
    advice = given;
    tell(view);
  }

  function takeHint() {
    if (!view || !advisor || view.won) return;
    if (wantsHint && advice?.offer) return perform({ play: advice.offer.move });
    wantsHint = true;
    if (!advice?.offer && !advice?.isLost) consult(view);
    tell(view);
  }

  /** @param {Offer} offer */
  function offered({ move, label, cells }) {
    const point = { onpointerenter: () => mark(cells), onfocus: () => mark(cells), onpointerleave: () => mark() };
    return html("button", { ...point, onclick: () => act({ play: move }) }, label);
  }

  /** @param {View} now */
  function present(now) {
    const [isNew, hadFocus] = [now.key !== view?.key, node.contains(document.activeElement)];
    view = now;
    // A refusal leaves the last move to finish sliding.
    if (isNew) {
      [wantsHint, advice] = [false, undefined];
      board.show(now);
    }
    tally.textContent = score(now);
    enable(undo, now.moves.length + wiped.length > 0);
    enable(restart, now.moves.length > 0);
    enable(hint, !now.won);
    const onward = now.won && next();
    const choices = now.won ? [] : now.options.length > 0 ? now.options : now.bare;
    refill(offers, onward && button("Next level", onward, { id: "next-level", class: "primary" }), choices.map(offered));
    refill(legal, now.legal.map(offered));
    listing.hidden = now.legal.length === 0;
    const keys = (now.keypad ?? []).map(({ glyph, name, move, held }) =>
      button(glyph ?? name, () => held || act({ play: move }), { "aria-pressed": `${held}` }),
    );
    refill(keypad, keys);
    keypad.hidden = !now.keypad;
    help.textContent = keyHelp(now);
    tell(now);
    if (now.options.length > 0) offers.querySelector("button")?.focus();
    else if (hadFocus && !node.contains(document.activeElement)) board.node.focus({ preventScroll: true });
    if (isNew) consult(now);
  }

  /**
   * Each input waits for the last, so that a quick one is read against the board that it follows.
   * @param {() => unknown} input
   */
  function inTurn(input) {
    const asked = at;
    inputs = inputs.then(() => at === asked && input());
  }

  /** @param {Action} action */
  function act(action) {
    inTurn(() => perform(action));
  }

  /** @param {Action} action */
  async function perform(action) {
    const [before, asked] = [view, at];
    const goesBack = action === "undo" || action === "restart";
    if (!before) return;
    if (before.won && !goesBack) return action === "confirm" ? next()?.() : undefined;
    try {
      const restores = action === "undo" && before.moves.length === 0 && wiped.length > 0;
      const after = await (restores ? engine.ask("open", { at: { ...at, moves: wiped } }) : engine.ask("act", { action }));
      if (at !== asked || !view) return;
      if (after.moves.length > 0) wiped = [];
      else if (action === "restart" && before.moves.length > 0) wiped = before.moves;
      if (!goesBack) advisor?.noteMove(view, after);
      if (action === "cancel") wantsHint = false;
      present(after);
      onmove(after);
    } catch (error) {
      // The worker may have been replaced, and the game lost with it.
      if (at === asked) await open({ ...at, moves: before.moves });
      status.fail(error);
    }
  }

  /** @param {At} wanted */
  async function open(wanted) {
    [at, view, wiped] = [wanted, undefined, []];
    node.setAttribute("aria-busy", "true");
    advisor?.reset();
    refill(tally);
    refill(about, introduction(at.text));
    try {
      present(await engine.askInstead("open", { at }));
      const stage = board.stage();
      refill(goal, stage?.goal && [html("h3", {}, "Goal"), stillView(stage, stage.goal)]);
    } catch (error) {
      if (isAbort(error)) return;
      board.clear();
      for (const part of [offers, keypad, legal, goal]) refill(part);
      status.fail(error);
    }
    node.setAttribute("aria-busy", "false");
  }

  /**
   * The entry of a pencil puzzle that a key asks for.
   * @type {(keys: NonNullable<View["keypad"]>, event: KeyboardEvent) => (typeof keys)[0] | undefined}
   */
  function entryFor(keys, { key, timeStamp }) {
    if (key === "Backspace" || key === "Delete") return keys.findLast(({ glyph }) => glyph === null);
    const spellings = [...(timeStamp - typedAt < SPELLING_MILLISECONDS ? [typed + key] : []), key];
    const spelt = spellings.flatMap((it) => [it, it.toUpperCase()]).find((it) => keys.some(({ glyph }) => glyph === it));
    [typed, typedAt] = [spelt ?? key, timeStamp];
    return keys.find(({ glyph }) => glyph === spelt);
  }

  /** @type {import("./surface.js").Spot | undefined} */
  let pressed;
  board.node.addEventListener("pointerdown", (event) => {
    pressed = event.button === 0 ? board.locate(event) : undefined;
    board.node.setPointerCapture(event.pointerId);
  });
  board.node.addEventListener("pointerup", (event) => {
    const [from, to] = [pressed, board.locate(event)];
    pressed = undefined;
    if (!from || !to || !view) return;
    /** @type {Point} */
    const step = [to.point[0] - from.point[0], to.point[1] - from.point[1]];
    if (Math.hypot(...step) < SHORTEST_DRAG) act(from.cell === null ? "cancel" : { tap: from.cell });
    else act(from.cell === null ? { arrow: wayOf(step, view.hex) } : { drag: [from.cell, to.cell, wayOf(step, view.hex)] });
  });

  const listing = html("details", {}, html("summary", { class: "quiet" }, "Legal moves"), legal);
  const controls = html("div", { class: "row controls" }, undo, restart, advisor && hint, tally);
  const node = html("div", { class: "stack" }, board.node, status.node, offers, keypad, controls, goal, about, help, listing);

  return {
    node,
    show: open,
    focus: () => board.node.focus({ preventScroll: true }),
    hide: () => advisor?.reset(),
    key(event) {
      const [key, way] = [event.key.length === 1 ? event.key.toLowerCase() : event.key, WAYS[event.key]];
      const action = way ? { arrow: way } : ACTIONS[key];
      const mayWrite = Boolean(view?.keypad) && !event.ctrlKey && !event.metaKey && /^(\S|Backspace|Delete)$/u.test(key);
      inTurn(() => {
        const entry = mayWrite && view?.keypad && entryFor(view.keypad, event);
        if (entry) return entry.held || perform({ play: entry.move });
        if (key === "h") return takeHint();
        return action && !(mayWrite && key === "Backspace") && perform(action);
      });
      return Boolean(action) || mayWrite || key === "h";
    },
  };
}
