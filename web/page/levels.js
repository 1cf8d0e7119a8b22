// The menu of a file's levels.

import { enable, html, refill } from "../../src/render/html/assets/dom.js";
import { levelName } from "../../src/render/html/assets/numbers.js";
import { button } from "./widgets.js";

/** @param {(level: number) => void} onpick */
export function levelMenu(onpick) {
  const select = html("select", { id: "level", "aria-label": "Level", onchange: () => onpick(select.selectedIndex) });
  const back = button("‹", () => onpick(select.selectedIndex - 1), { "aria-label": "Previous level" });
  const on = button("›", () => onpick(select.selectedIndex + 1), { "aria-label": "Next level" });
  return {
    node: html("nav", {}, back, select, on),

    /** @type {(levels: { title: string | null }[], chosen: number, won?: number[]) => void} */
    show(levels, chosen, won = []) {
      const names = levels.map(({ title }, at) => levelName(/** @type {Result} */ ({ level: at + 1, title })) + (won.includes(at) ? " ✓" : ""));
      refill(select, names.map((name) => html("option", {}, name)));
      select.selectedIndex = chosen;
      enable(back, chosen > 0);
      enable(on, chosen < levels.length - 1);
    },
  };
}
