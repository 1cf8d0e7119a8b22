// A board, with its rows and columns numbered as moves name them.

import { html, onWidth, refill, svg } from "./dom.js";
import { range, roundStep } from "./numbers.js";

/** The room that a label needs, in pixels, along the top and down the side. */
const LABEL_ROOM = [19, 14];
const LARGEST_ZOOM = 1.8;

/** @type {(stage: Stage, cell: CellIndex) => Point} */
export const centre = ({ columns, pitch }, cell) => [(cell % columns) * pitch[0], Math.floor(cell / columns) * pitch[1]];

/**
 * The labels are outside the picture, so that they keep their size. Where cells are small, some are skipped.
 * @param {Stage} stage
 * @param {number} pixels The width of the picture.
 */
function labels({ bounds, pitch, extent }, pixels) {
  return [extent[1], extent[0]].flatMap(([first, last], axis) => {
    const step = roundStep(LABEL_ROOM[axis] / ((pitch[axis] * pixels) / bounds[2]));
    const shown = range(first, last).filter((line) => line % step === 0);
    return (shown.length > 0 ? shown : [first]).map((line) => {
      const share = ((line - 1) * pitch[axis] - bounds[axis]) / bounds[axis + 2];
      const style = `${axis ? "top" : "left"}: ${100 * share}%`;
      return html("span", { class: axis ? "row-label" : "column-label", style }, `${line}`);
    });
  });
}

/**
 * @param {Stage} stage
 * @param {Placed[]} cast The figure of each sprite.
 */
export function boardView(stage, cast) {
  const [, , width, height] = stage.bounds;
  const picture = svg("svg", { viewBox: stage.bounds.join(" "), role: "img", "aria-label": "The board" });
  // The backdrop and the figures are the only markup in the data, and their text is escaped.
  picture.innerHTML = stage.backdrop;
  const layers = picture.querySelectorAll("g:empty");
  const sprites = cast.map(([figure]) => {
    const sprite = svg("g", { class: "sprite" });
    sprite.innerHTML = stage.figures[figure].svg;
    return layers[stage.figures[figure].layer].appendChild(sprite);
  });
  // Under the pieces, so as not to cut across a body.
  const marks = svg("g", {});
  layers[0].after(marks);
  const margin = html("div", { "aria-hidden": "true" });
  const style = `--shape: ${width / height}; --widest: ${width * LARGEST_ZOOM}px`;
  const frame = html("div", { class: "board", style }, picture, margin);
  onWidth(frame, (pixels) => refill(margin, labels(stage, pixels)));
  const counters = html("p", { class: "counters" });

  return {
    node: html("div", { class: "stack" }, html("div", { class: "board-room" }, frame), counters),

    /** @type {(poses: Pose[], values: Counters, slides: boolean) => void} */
    show(poses, values, slides) {
      picture.classList.toggle("sliding", slides);
      poses.forEach(([cell, isShown], index) => {
        const [x, y] = centre(stage, cell);
        sprites[index].style.transform = `translate(${x}px, ${y}px)`;
        sprites[index].style.opacity = `${isShown}`;
      });
      refill(counters, stage.counters.map((name, at) => `${name} ${values[at]}`).join("    "));
    },

    /** @param {CellIndex[]} cells */
    mark(cells) {
      /** @type {(name: string) => SVGElement[]} */
      const outlines = (name) =>
        cells.map((cell) => svg("path", { class: name, d: stage.tile, transform: `translate(${centre(stage, cell)})` }));
      refill(marks, outlines("halo"), outlines("marked"));
    },
  };
}

/** @type {(stage: Stage, still: Still) => HTMLElement} */
export function stillView(stage, { gone, added, counters, marked }) {
  const isGone = new Set(gone);
  const cast = [...stage.start.filter((_, index) => !isGone.has(index)), ...added];
  const board = boardView(stage, cast);
  board.show(cast.map(([, cell]) => [cell, 1]), counters, false);
  board.mark(marked);
  return board.node;
}
