// A board that can be pointed at. The report pages' scripts draw it.

import { centre } from "../../src/render/html/assets/board.js";
import { html, refill, svg } from "../../src/render/html/assets/dom.js";
import { playback } from "../../src/render/html/assets/stepper.js";
import { dataOf } from "./widgets.js";

/** From the centre of a cell to its corner, in the units of the picture. */
const REACH = 29;

/** @typedef {{ cell: CellIndex | null, point: Point, offset: Point }} Spot `offset` is from the cell's centre. */

/**
 * Makes room for cells that the game does not draw.
 * @type {(stage: Stage, cells: CellIndex[]) => void}
 */
function widen(stage, cells) {
  const [columns, rows] = [stage.columns, Math.floor(cells[cells.length - 1] / stage.columns) + 1];
  const [left, top, width, height] = stage.bounds;
  const [x, y] = [Math.min(left, -REACH), Math.min(top, -REACH)];
  const right = Math.max(left + width, (columns - 1) * stage.pitch[0] + REACH);
  const bottom = Math.max(top + height, (rows - 1) * stage.pitch[1] + REACH);
  stage.bounds = [x, y, right - x, bottom - y];
  stage.extent = [[1, rows], [1, columns]];
}

/**
 * @param {string} label
 * @param {boolean} showsAll
 */
export function surface(label, showsAll) {
  const node = html("div", { class: "surface", tabindex: 0, role: "application", "aria-label": label });
  const overlay = svg("g", {});
  /** @type {{ picture: Picture, stage: Stage, stop: () => void } | undefined} */
  let shown;

  return {
    node,
    stage: () => shown?.stage,

    /** @param {Picture} picture */
    show(picture) {
      if (picture.scene === shown?.picture.scene) return;
      shown?.stop();
      /** @type {{ stage: Stage, timeline: Timeline }} */
      const { stage, timeline } = dataOf(picture.scene);
      if (showsAll) widen(stage, picture.cells);
      // All its moves roll as one, and their cells are not marked, since marks here are advice.
      const player = playback(stage, { ...timeline, moves: timeline.moves.slice(-1).map(([end]) => [end, []]) }, () => {});
      shown = { picture, stage, stop: player.stop };
      refill(node, player.node);
      node.querySelector("svg")?.append(overlay);
      player.go(0);
      // Sprites slide only from where they have been laid out.
      node.getBoundingClientRect();
      if (timeline.moves.length > 0) player.go(1);
    },

    clear() {
      shown?.stop();
      shown = undefined;
      refill(node);
    },

    /** @param {Record<string, CellIndex[]>} marks The cells to outline, by class. */
    mark(marks) {
      const stage = shown?.stage;
      if (!stage) return;
      /** @type {(name: string, cell: CellIndex) => SVGElement} */
      const outline = (name, cell) => svg("path", { class: name, d: stage.tile, transform: `translate(${centre(stage, cell)})` });
      refill(overlay, Object.entries(marks).map(([name, cells]) => [...new Set(cells)].map((cell) => outline(name, cell))));
    },

    /** @type {(event: { clientX: number, clientY: number }) => Spot | undefined} */
    locate({ clientX, clientY }) {
      const matrix = overlay.getScreenCTM();
      if (!shown || !matrix) return;
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(matrix.inverse());
      /** @type {Spot} */
      let spot = { cell: null, point: [x, y], offset: [REACH, 0] };
      for (const cell of shown.picture.cells) {
        const [across, down] = centre(shown.stage, cell);
        if (Math.hypot(x - across, y - down) < Math.hypot(...spot.offset)) spot = { ...spot, cell, offset: [x - across, y - down] };
      }
      return spot;
    },
  };
}

/** @type {(step: Point, isHex: boolean) => Way} */
export function wayOf([x, y], isHex) {
  /** @type {Way[]} */
  const ways = isHex ? ["right", "downright", "downleft", "left", "upleft", "upright"] : ["right", "down", "left", "up"];
  return ways[Math.round((Math.atan2(y, x) / (2 * Math.PI) + 1) * ways.length) % ways.length];
}
