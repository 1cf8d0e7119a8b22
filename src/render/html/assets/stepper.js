// A solution on its board, with the controls that step through it.

import { boardView, stillView } from "./board.js";
import { card, enable, html, quiet, refill } from "./dom.js";
import { counted, number, range } from "./numbers.js";

const LINK_MILLISECONDS = 220;
/** A longer list shows this many moves before and after the current one. */
const LISTED_AROUND = 500;

/**
 * Plays a timeline on a board.
 * @param {Stage} stage
 * @param {Timeline} timeline
 * @param {(move: number, isPlaying: boolean) => void} onchange
 */
export function playback(stage, timeline, onchange) {
  const cast = [...stage.start, ...timeline.spare];
  const board = boardView(stage, cast);
  const ends = [0, ...timeline.moves.map(([end]) => end)];
  const last = timeline.moves.length;
  let [move, frame, timer, isPlaying] = [0, -1, 0, false];

  /** @type {(wanted: number, slides: boolean) => void} */
  function showFrame(wanted, slides) {
    /** @type {Pose[]} */
    const poses = cast.map(([, cell], sprite) => [cell, sprite < stage.start.length ? 1 : 0]);
    for (const [changes] of timeline.frames.slice(0, (frame = wanted))) {
      for (const [sprite, ...pose] of changes) poses[sprite] = pose;
    }
    board.show(poses, timeline.frames[frame - 1]?.[1] ?? timeline.counters, slides);
  }

  function roll() {
    if (frame !== ends[move]) {
      showFrame(frame + Math.sign(ends[move] - frame), true);
      timer = setTimeout(roll, LINK_MILLISECONDS);
    } else if (isPlaying) {
      timer = setTimeout(() => go(move + 1, true), LINK_MILLISECONDS / 2);
    }
  }

  /**
   * A step of one move is shown link by link. A longer one is a cut.
   * @param {number} wanted
   */
  function go(wanted, playsOn = false) {
    clearTimeout(timer);
    const target = Math.max(0, Math.min(wanted, last));
    const from = Math.abs(target - move) === 1 ? move : target;
    if (frame !== ends[from]) showFrame(ends[from], false);
    [move, isPlaying] = [target, playsOn && target < last];
    board.mark(timeline.moves[move - 1]?.[1] ?? []);
    onchange(move, isPlaying);
    roll();
  }

  return {
    node: board.node,
    go,
    /** @param {number} by */
    step: (by) => go(move + by),
    toggle: () => go(move === last ? 0 : move, !isPlaying),
    stop: () => clearTimeout(timer),
  };
}

/**
 * @param {string[]} moves
 * @param {number} drawn How many of them can be shown on the board.
 * @param {(move: number) => void} onpick
 */
function moveList(moves, drawn, onpick) {
  const node = html("ol", { class: "moves" });
  let [first, last] = [0, -1];

  /** @param {number} move */
  function row(move) {
    const attributes = { class: move > drawn ? "quiet" : "", onclick: () => onpick(move) };
    return html("li", attributes, html("span", { class: "quiet" }, `${move}`), moves[move - 1] ?? "start");
  }

  /** @param {number} move */
  function highlight(move) {
    if ((move <= first && first > 0) || (move >= last && last < moves.length)) {
      [first, last] = [Math.max(0, move - LISTED_AROUND), Math.min(moves.length, move + LISTED_AROUND)];
      refill(node, range(first, last).map(row));
    }
    node.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const current = node.querySelectorAll("li")[move - first];
    current.setAttribute("aria-current", "true");
    // `scrollIntoView` would scroll the whole page too.
    const lowest = current.offsetTop + current.offsetHeight - node.clientHeight;
    node.scrollTop = Math.min(current.offsetTop, Math.max(node.scrollTop, lowest));
  }

  return { node, highlight };
}

/** @type {(level: Level, moves: string[]) => { node: HTMLElement, keys: Record<string, () => void>, stop: () => void }} */
export function stepper({ stage, timeline }, moves) {
  const last = timeline.moves.length;
  const player = playback(stage, timeline, update);
  const list = moveList(moves, last, player.go);
  const keys = {
    Home: () => player.go(0),
    ArrowLeft: () => player.step(-1),
    " ": player.toggle,
    ArrowRight: () => player.step(1),
    End: () => player.go(last),
  };
  /** @type {(key: keyof keys, text: string, name: string) => HTMLButtonElement} */
  const button = (key, text, name) =>
    html("button", { class: name, "aria-label": name, title: name, onclick: keys[key] }, text);
  const back = [button("Home", "«", "first"), button("ArrowLeft", "‹", "back")];
  const on = [button("ArrowRight", "›", "forward"), button("End", "»", "last")];
  const play = html("button", { class: "play", onclick: player.toggle });
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Move" });
  slider.addEventListener("input", () => player.go(slider.valueAsNumber));
  const position = html("output", {});

  /** @type {(move: number, isPlaying: boolean) => void} */
  function update(move, isPlaying) {
    slider.valueAsNumber = move;
    position.textContent = `${move} / ${last}`;
    play.textContent = isPlaying ? "Pause" : "Play";
    back.forEach((control) => enable(control, move > 0));
    on.forEach((control) => enable(control, move < last));
    list.highlight(move);
  }

  player.go(0);
  const scrubber = html("div", { class: "scrubber" }, slider, position);
  const controls = last > 0 && html("div", { class: "row controls" }, back, play, on, scrubber);
  const cut = `The board follows ${number(last)} of ${counted(moves.length, "move")}, because ${timeline.stop}.`;
  const help = html("p", { class: "quiet keys" }, "← → step, Home and End jump, Space plays.");
  const side = [
    moves.length > 0 && html("section", { class: "card stack listing" }, html("h3", {}, "Moves"), list.node, help),
    stage.goal && card("Goal", stillView(stage, stage.goal)),
  ].filter(Boolean);
  const node = html(
    "div",
    { class: side.length > 0 ? "split solution" : "solution" },
    html("section", { class: "card stack stage" }, player.node, controls, timeline.stop && quiet(cut)),
    side.length > 0 && html("div", { class: "stack side" }, side),
  );
  return { node, keys: last > 0 ? keys : {}, stop: player.stop };
}
