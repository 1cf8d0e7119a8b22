// What a visitor does to the playground, in a few short words.

import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { deflateSync } from "node:zlib";

export const PLAYGROUND = new URL("../dist/index.html", import.meta.url).href;

/** The fragment of a link, made as the manual says. */
export const fragment = (text, level = 1) => `#v1.${level}.${deflateSync(text).toString("base64url")}`;

export class Visitor {
  constructor(tab) {
    this.tab = tab;
    this.page = tab.page;
  }

  /** Waits until something is true, and fails with what it last was. */
  async until(read, isRight) {
    const deadline = Date.now() + 60_000;
    for (let found; ; await setTimeout(100)) {
      if (isRight((found = await read()))) return found;
      assert.ok(Date.now() < deadline, `${isRight} is never true of ${JSON.stringify(found)}`);
    }
  }

  /** Waits for an element's text to match. */
  sees(selector, pattern) {
    const matches = (text) => pattern.test(text);
    matches.toString = () => `${selector} ${pattern}`;
    return this.until(async () => (await this.tab.texts(selector)).join("\n"), matches);
  }

  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async click(selector) {
    await (await this.page.waitForSelector(selector, { visible: true })).click();
  }

  /** The lines that the editor has in view. */
  async rules() {
    return (await this.tab.texts(".cm-line")).join("\n");
  }

  /** Types at the start or the end of the rules. */
  async type(text, key = "End") {
    await this.page.focus(".cm-content");
    await this.page.keyboard.down("Control");
    await this.keys(key);
    await this.page.keyboard.up("Control");
    await this.page.keyboard.type(text);
  }

  /** The middle of a cell of the board in view, found by the labels of its row and column. */
  async cell(row, column) {
    await this.page.waitForSelector("#play:not([hidden]) [aria-busy=false] .row-label, #draw:not([hidden]) .row-label");
    return this.page.evaluate(
      (row, column) => {
        const board = [...document.querySelectorAll(".surface")].find((it) => it.offsetParent);
        const label = (name, line) => [...board.querySelectorAll(name)].find((it) => it.textContent === `${line}`);
        const [across, down] = [label(".column-label", column), label(".row-label", row)].map((it) => it.getBoundingClientRect());
        return [across.x + across.width / 2, down.y + down.height / 2].map(Math.round);
      },
      row,
      column,
    );
  }

  async tap(row, column) {
    await this.page.mouse.click(...(await this.cell(row, column)));
  }

  async drag(from, to) {
    const [start, end] = [await this.cell(...from), await this.cell(...to)];
    await this.page.mouse.move(...start);
    await this.page.mouse.down();
    await this.page.mouse.move(...end);
    await this.page.mouse.up();
  }

  /** The text of the file that a button offers. */
  async download(selector) {
    await this.page.evaluate(() => {
      const create = URL.createObjectURL;
      window.offered = undefined;
      URL.createObjectURL = (blob) => create((window.offered = blob));
      HTMLAnchorElement.prototype.click = () => {};
    });
    await this.click(selector);
    return this.until(() => this.page.evaluate(() => window.offered?.text()), Boolean);
  }
}
