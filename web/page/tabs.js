// Tabs, as the ARIA pattern has them: Tab enters the row, and the arrows move along it.

import { html } from "../../src/render/html/assets/dom.js";

/**
 * @param {Record<string, Panel>} panels By their labels.
 * @param {() => void} onchange
 */
export function tabs(panels, onchange) {
  const entries = Object.entries(panels).map(([label, panel], index) => {
    const id = label.toLowerCase();
    const tab = html("button", { id: `${id}-tab`, role: "tab", "aria-controls": id, onclick: () => choose(index) }, label);
    return { panel, tab, page: html("div", { id, role: "tabpanel", "aria-labelledby": tab.id }, panel.node) };
  });
  let chosen = 0;

  function update() {
    entries.forEach(({ tab, page }, index) => {
      tab.setAttribute("aria-selected", `${index === chosen}`);
      tab.tabIndex = index === chosen ? 0 : -1;
      page.hidden = index !== chosen;
    });
  }

  /** @param {number} index */
  function choose(index) {
    if (index === chosen) return;
    entries[chosen].panel.hide?.();
    chosen = index;
    update();
    onchange();
  }

  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const step = { ArrowLeft: entries.length - 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    choose((chosen + step) % entries.length);
    entries[chosen].tab.focus();
  }

  update();
  return {
    row: html("div", { role: "tablist", onkeydown }, entries.map(({ tab }) => tab)),
    pages: entries.map(({ page }) => page),
    current: () => entries[chosen].panel,
  };
}
