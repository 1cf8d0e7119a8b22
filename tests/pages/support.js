// Running gridrule, and opening what it writes in real browsers.
//
// GRIDRULE names the binary, CHROMIUM and FIREFOX the browsers. By default they are the debug build,
// and `chromium` and `firefox-esr` on the path.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, afterEach, before, describe } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

export const DESKTOP = { width: 1280, height: 900 };
export const PHONE = { width: 390, height: 740, hasTouch: true };

const BINARY = process.env.GRIDRULE ?? fileURLToPath(new URL("../../target/debug/gridrule", import.meta.url));
const QUIET = ["--disable-gpu", "--disable-quic", "--disable-component-update"];

/** @param {string} program */
function onPath(program) {
  const found = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program)).find(existsSync);
  return found ?? assert.fail(`${program} is not installed`);
}

/** @type {Record<string, () => import("puppeteer-core").LaunchOptions>} */
export const BROWSERS = {
  Chromium: () => ({
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    // As root it starts only without its sandbox.
    args: process.getuid?.() === 0 ? [...QUIET, "--no-sandbox"] : QUIET,
  }),
  Firefox: () => ({ browser: "firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr") }),
};

/** A page in a browser, with a few short words for what a reader does and sees. */
export class Tab {
  /** @param {import("puppeteer-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (nodes) => nodes.map((node) => node.textContent));
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.texts(selector))[0];
  }

  /** @param {string} selector */
  async count(selector) {
    return (await this.texts(selector)).length;
  }

  /**
   * Where each match is on the screen.
   * @param {string} selector
   * @returns {Promise<DOMRect[]>}
   */
  boxes(selector) {
    return this.page.$$eval(selector, (nodes) => nodes.map((node) => node.getBoundingClientRect().toJSON()));
  }

  /** @param {import("puppeteer-core").KeyInput} key */
  press(key) {
    return this.page.keyboard.press(key);
  }

  /**
   * The cells that matches lie on, as a reader would name them from the labels of the `board`.
   * @param {string} board
   * @param {string} selector
   */
  async cells(board, selector) {
    /** @type {(labels: string, middle: (box: DOMRect) => number) => Promise<(box: DOMRect) => string>} */
    const ruler = async (labels, middle) => {
      const [names, places] = [await this.texts(labels), (await this.boxes(labels)).map(middle)];
      return (box) => names[places.findIndex((place) => Math.abs(place - middle(box)) < 4)];
    };
    const row = await ruler(`${board} .row-label`, (box) => box.y + box.height / 2);
    const column = await ruler(`${board} .column-label`, (box) => box.x + box.width / 2);
    return (await this.boxes(`${board} ${selector}`)).map((box) => `r${row(box)}c${column(box)}`);
  }

  /** @param {string} within */
  shownSprites(within) {
    return this.page.$$eval(`${within} g.sprite`, (all) => all.filter((it) => it.style.opacity === "1").length);
  }
}

/**
 * @callback Open Runs gridrule in a folder with some files, and opens the file that its last word names.
 * @param {string} line
 * @param {Record<string, string>} [files]
 * @param {import("puppeteer-core").Viewport} [viewport]
 * @returns {Promise<Tab>}
 */

/**
 * @callback Visit
 * @param {string} url
 * @param {import("puppeteer-core").Viewport} [viewport]
 * @param {boolean} [isKept] Whether the page stays open for later tests.
 * @returns {Promise<Tab>}
 */

/**
 * Declares tests once for each browser. A test fails if its page throws, complains or fetches anything.
 * @param {(visit: Visit, folder: string, browser: string) => void} declare
 */
export function visitingInEachBrowser(declare) {
  for (const [name, options] of Object.entries(BROWSERS)) {
    describe(name, () => {
      const root = mkdtempSync(join(tmpdir(), "gridrule-"));
      /** @type {import("puppeteer-core").Browser} */
      let browser;
      /** @type {import("puppeteer-core").Page[]} */
      const pages = [];
      /** @type {string[]} */
      const complaints = [];
      before(async () => {
        browser = await puppeteer.launch({ ...options(), timeout: 180_000 });
      });
      after(async () => {
        await browser?.close();
        rmSync(root, { recursive: true });
      });
      afterEach(async () => {
        for (const page of pages.splice(0)) await page.close();
        assert.deepEqual(complaints.splice(0), []);
      });

      /** @type {Visit} */
      const visit = async (url, viewport = DESKTOP, isKept = false) => {
        const page = await browser.newPage();
        if (!isKept) pages.push(page);
        page.on("pageerror", (thrown) => complaints.push(`${thrown}`));
        page.on("console", (message) => complaints.push(message.text()));
        page.on("request", (sent) => /^(file|data|blob):/.test(sent.url()) || complaints.push(sent.url()));
        await page.setViewport(viewport);
        await page.goto(url);
        return new Tab(page);
      };
      declare(visit, root, name);
    });
  }
}

/**
 * As `visitingInEachBrowser`, for the pages that gridrule writes.
 * @param {(open: Open) => void} declare
 */
export function inEachBrowser(declare) {
  visitingInEachBrowser((visit, root) =>
    declare((line, files = {}, viewport = DESKTOP) => {
      const [cwd, words] = [mkdtempSync(join(root, "run-")), line.split(" ")];
      for (const [file, text] of Object.entries(files)) writeFileSync(join(cwd, file), text);
      const { status, stderr, error } = spawnSync(BINARY, words, { cwd, stdio: ["ignore", "ignore", "pipe"] });
      assert.ok([0, 1, 3].includes(status ?? -1), `${error ?? stderr}`);
      return visit(pathToFileURL(join(cwd, words[words.length - 1])).href, viewport);
    }),
  );
}

export const ODD_TITLE = "</script><script>document.body.id='run'</script>]]><!-- =1+1 \x1b[2J";

/** Rules whose title and glyphs look like markup. */
export const ODD_RULES = `puzzle "${ODD_TITLE}"
layout words
piece tile "<script>" "&lt;" "=1+1"
empty "."
move slide: [t:tile empty] -> [empty t]
goal any(empty & edge(left))
---
;; level ${ODD_TITLE}
<script> &lt; =1+1 .
`;
