// Drawing a level. Each stroke is an edit of the text, so the editor's undo takes it back.

import { html, quiet, refill } from "../../src/render/html/assets/dom.js";
import { Engine, isAbort } from "./engine.js";
import { surface, wayOf } from "./surface.js";
import { WAYS, button, statusLine } from "./widgets.js";

/** In pixels. A quick stroke is filled in at this spacing. */
const STROKE_STEP = 8;

/**
 * @param {object} host
 * @param {() => string} host.text What the editor holds.
 * @param {(text: string) => void} host.replace
 * @param {(level: string) => void} host.add
 * @param {() => void} host.undo
 * @returns {Panel}
 */
export function drawPanel({ text, replace, add, undo }) {
  const engine = new Engine();
  const board = surface("The level. Arrow keys move, and Enter or a glyph paints.", true);
  const status = statusLine("draw-status");
  const palette = html("div", { class: "row palette", role: "radiogroup", "aria-label": "Brush" });
  /** @type {Canvas | undefined} */
  let canvas;
  /** The glyph to paint, or null for fences. @type {string | null | undefined} */
  let brush;
  /** @type {Edit[]} */
  const pending = [];
  let [level, cursor, isBusy, brushes, shown] = [0, 0, false, "", ""];

  const mark = () => board.mark({ slot: canvas?.cells ?? [], cursor: [cursor] });

  /** @param {Canvas} now */
  function fillPalette(now) {
    if (brush === null ? !now.fences : !now.brushes.some(({ glyph }) => glyph === brush)) {
      brush = (now.brushes[1] ?? now.brushes[0])?.glyph;
    }
    // Made again, it would lose the focus.
    const described = JSON.stringify([now.brushes, now.fences]);
    if (described === brushes) return;
    brushes = described;
    /** @type {(glyph: string | null, name: string, markup: string) => HTMLElement} */
    const swatch = (glyph, name, markup) => {
      const title = glyph?.trim() ? `${name} ${glyph}` : name;
      const radio = html("input", { type: "radio", name: "brush", "aria-label": title, onchange: () => (brush = glyph) });
      radio.checked = glyph === brush;
      const picture = html("span", {});
      // The engine escapes the text in what it draws.
      picture.innerHTML = markup;
      return html("label", { title }, radio, picture, html("small", {}, now.brushes.length > 9 && glyph?.trim() ? glyph : name));
    };
    const fence = now.fences && swatch(null, "fence", '<svg viewBox="0 0 48 48"><path class="fence" d="M24 6v36"/></svg>');
    refill(palette, now.brushes.map(({ glyph, name, svg }) => swatch(glyph, name, svg)), fence);
  }

  /** @param {At} at */
  async function show(at) {
    [level, shown] = [at.level, at.text];
    try {
      canvas = await engine.askInstead("sketch", { at });
      if (!canvas.cells.includes(cursor)) cursor = canvas.cells[0];
      board.show(canvas);
      fillPalette(canvas);
      mark();
      status.say("");
    } catch (error) {
      if (isAbort(error)) return;
      canvas = undefined;
      board.clear();
      status.fail(error);
    }
  }

  /** @param {Edit} wanted */
  async function edit(wanted) {
    pending.push(wanted);
    if (isBusy) return;
    for (isBusy = true; pending.length > 0; ) {
      const at = { text: text(), level };
      try {
        const edited = await engine.ask("edit", { at, edits: pending.splice(0) });
        if (text() !== at.text) continue;
        replace(edited);
        await show({ text: edited, level });
      } catch (error) {
        status.fail(error);
      }
    }
    isBusy = false;
  }

  /** @type {{ x: number, y: number, glyph: string | null, done: Set<string> } | undefined} */
  let stroke;

  /** @type {(clientX: number, clientY: number) => void} */
  function dab(clientX, clientY) {
    const spot = board.locate({ clientX, clientY });
    if (!stroke || !spot || spot.cell === null || stroke.done.has(`${spot.cell}`)) return;
    stroke.done.add(`${(cursor = spot.cell)}`);
    edit(stroke.glyph === null ? { fence: [cursor, wayOf(spot.offset, false)] } : { paint: [cursor, stroke.glyph] });
  }

  board.node.addEventListener("contextmenu", (event) => event.preventDefault());
  board.node.addEventListener("pointerdown", (event) => {
    const glyph = event.button === 0 ? brush : canvas?.brushes[0]?.glyph;
    if (glyph === undefined) return;
    board.node.setPointerCapture(event.pointerId);
    stroke = { x: event.clientX, y: event.clientY, glyph, done: new Set() };
    dab(stroke.x, stroke.y);
  });
  board.node.addEventListener("pointermove", ({ clientX: x, clientY: y }) => {
    if (!stroke || stroke.glyph === null) return;
    const steps = Math.ceil(Math.hypot(x - stroke.x, y - stroke.y) / STROKE_STEP);
    for (let step = 1; step <= steps; step++) dab(stroke.x + ((x - stroke.x) * step) / steps, stroke.y + ((y - stroke.y) * step) / steps);
    Object.assign(stroke, { x, y });
  });
  for (const ending of ["pointerup", "pointercancel"]) board.node.addEventListener(ending, () => (stroke = undefined));

  /** @type {(way: Way, cells: CellIndex[], columns: number) => void} */
  function moveCursor(way, cells, columns) {
    const rows = way.startsWith("up") ? -1 : way.startsWith("down") ? 1 : 0;
    const across = way.endsWith("left") ? -1 : way.endsWith("right") ? 1 : 0;
    const [row, column] = [Math.floor(cursor / columns) + rows, cursor % columns];
    // Hexagons stand two columns apart, in staggered rows.
    const near = across ? [column + across, column + 2 * across] : [column, column + 1, column - 1];
    const places = near.filter((it) => it >= 0 && it < columns).map((it) => row * columns + it);
    cursor = places.find((cell) => cells.includes(cell)) ?? cursor;
    mark();
  }

  /** @type {(label: string, less: Way, more: Way) => HTMLElement} */
  const sizer = (label, less, more) =>
    html(
      "span",
      { class: "sizer" },
      button("−", () => edit({ edge: less }), { "aria-label": `Fewer ${label}` }),
      label,
      button("+", () => edit({ edge: more }), { "aria-label": `More ${label}` }),
    );
  const copyLevel = () => (text() === shown ? canvas?.copy && add(canvas.copy) : status.say("Mend the rules first.", "unsolvable"));
  const copy = button("Copy as a new level", copyLevel, { id: "copy-level" });
  const controls = html("div", { class: "row controls" }, sizer("rows", "up", "down"), sizer("columns", "left", "right"), button("Undo", undo), copy);
  const help = quiet("Drag to paint; the right button erases. By keyboard: arrows, then Enter or a glyph; Shift and an arrow for a fence.");
  help.classList.add("keys");

  return {
    node: html("div", { class: "stack" }, palette, board.node, status.node, controls, help),
    // While strokes are being applied, this panel is ahead of the page.
    show: (at) => void (isBusy || show(at)),
    key({ key, shiftKey, ctrlKey, metaKey }) {
      const [way, stage] = [WAYS[key], board.stage()];
      const glyph = key === "Enter" || key === " " ? brush : canvas?.brushes.find((it) => it.glyph === key)?.glyph;
      if (ctrlKey || metaKey) undo();
      else if (!canvas || !stage) return false;
      else if (way && shiftKey && key.startsWith("Arrow")) edit({ fence: [cursor, way] });
      else if (way) moveCursor(way, canvas.cells, stage.columns);
      else if (typeof glyph === "string") edit({ paint: [cursor, glyph] });
      else return false;
      return true;
    },
  };
}
