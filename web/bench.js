// The first 50 levels of Microban, proven by the page in each browser and by the command on one thread.
//
// GRIDRULE_DATA names the folder with microban.xsb, and GRIDRULE the binary, by default the release build.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";

import puppeteer from "puppeteer-core";

import { BROWSERS, Tab } from "../tests/pages/support.js";
import { PLAYGROUND, Visitor, fragment } from "./tests/visitor.js";

const [LEVELS, ROUNDS] = [50, 5];
/** For the browser to finish with the page, or with optimising what has just run. */
const SETTLING_MILLISECONDS = 1000;
const binary = process.env.GRIDRULE ?? join(import.meta.dirname, "../target/release/gridrule");
const data = process.env.GRIDRULE_DATA ?? assert.fail("GRIDRULE_DATA is not set");
const pictures = readFileSync(join(data, "microban.xsb"), "utf8").match(/(^ *#.*\r?\n)+/gm).slice(0, LEVELS);
const folder = mkdtempSync(join(tmpdir(), "gridrule-"));

function natively(text) {
  const file = join(folder, "microban.rules");
  writeFileSync(file, text);
  const began = performance.now();
  const output = execFileSync(binary, ["solve", file, "--optimal", "--threads", "1", "--json"], { encoding: "utf8" });
  const time = performance.now() - began;
  const results = output.trim().split("\n").map((line) => JSON.parse(line));
  assert.equal(results.filter(({ optimal }) => optimal).length, LEVELS);
  return { time, verdicts: results.map(({ cost }) => `Solvable: cost ${cost}, proven optimal`) };
}

/** From the click on "Solve all levels" to its last word, in a page that has just been opened, and once more. */
async function inBrowser(browser, text) {
  const visitor = new Visitor(new Tab(await browser.newPage()));
  await visitor.page.goto(PLAYGROUND + fragment(text));
  await visitor.sees("#verdict", /^Solvable/);
  await visitor.click("#solve-tab");
  await setTimeout(SETTLING_MILLISECONDS);
  const solveAll = () => visitor.page.evaluate(() => {
    const [status, began] = [document.getElementById("solve-status"), performance.now()];
    document.querySelector("#solve .primary + button").click();
    return new Promise((resolve) => {
      const look = () => status.ariaBusy === "false" && resolve(performance.now() - began);
      new MutationObserver(look).observe(status, { attributes: true });
    });
  });
  const times = [await solveAll()];
  await setTimeout(SETTLING_MILLISECONDS);
  times.push(await solveAll());
  const verdicts = await visitor.tab.texts("#solve td:last-child");
  await visitor.page.close();
  return { times, verdicts };
}

console.log("| Rules | Browser | Native | First run | Second run |\n|---|---|---|---|---|");
for (const [name, options] of Object.entries(BROWSERS)) {
  const browser = await puppeteer.launch(options());
  try {
    for (const rules of ["sokoban", "sokoban-pushes"]) {
      const source = readFileSync(join(import.meta.dirname, `../rules/${rules}.rules`), "utf8");
      const text = `${source.split("\n---\n")[0]}\n---\n${pictures.join("\n")}`;
      let [page, native] = [[Infinity, Infinity], Infinity];
      for (let round = 0; round < ROUNDS; round++) {
        const [ours, theirs] = [await inBrowser(browser, text), natively(text)];
        assert.deepEqual(ours.verdicts, theirs.verdicts);
        [page, native] = [page.map((best, run) => Math.min(best, ours.times[run])), Math.min(native, theirs.time)];
      }
      const seconds = (time) => `${(time / 1000).toFixed(2)} s`;
      const runs = page.map((time) => `${seconds(time)}, **${(time / native).toFixed(1)}×**`);
      console.log(`| \`${rules}\` | ${name} | ${seconds(native)} | ${runs.join(" | ")} |`);
    }
  } finally {
    await browser.close();
  }
}
rmSync(folder, { recursive: true });
