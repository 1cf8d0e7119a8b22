// The board of a level, and the ways to step through its solution.

import assert from "node:assert/strict";
import { it } from "node:test";

import { inEachBrowser, ODD_RULES, ODD_TITLE, PHONE } from "./support.js";

const NUMBERED = `piece man
mark one "1"
mark two "2"
mark home "G"
legend "@" = man & two
move step: [(man & one) empty] -> [empty man]
move leap: [(man & two) _ empty] -> [empty _ man]
goal any(man & home)
---
@21G
`;

inEachBrowser((open) => {
  it("steps by keys, buttons, slider and list", async () => {
    const tab = await open("solve gameball pegs --strategy bfs --html p.html", { pegs: "*\n*\n.\n*\n.\n*\n.\n" });
    /** @type {(move: number, balls: number) => Promise<void>} */
    const isAt = async (move, balls) =>
      assert.deepEqual([await tab.text("output"), await tab.shownSprites(".stage")], [`${move} / 3`, balls]);
    assert.equal(await tab.text(".verdict"), "Solved: cost 3, proven optimal");
    await isAt(0, 4);
    await tab.press("End").then(() => isAt(3, 1));
    await tab.press("ArrowRight").then(() => isAt(3, 1));
    await tab.press("ArrowLeft").then(() => isAt(2, 2));
    await tab.page.click("button.first").then(() => isAt(0, 4));
    await tab.page.click("button.forward").then(() => isAt(1, 3));
    const [slider] = await tab.boxes("input");
    await tab.page.mouse.click(slider.right - 3, slider.y + slider.height / 2).then(() => isAt(3, 1));
    await tab.page.click(".moves li").then(() => isAt(0, 4));
    await tab.press(" ");
    await tab.page.waitForFunction(() => document.querySelector("output")?.value === "3 / 3");
  });

  it("plays on Space after a click on Next, but leaves Space to a button that Tab led to", async () => {
    const tab = await open("solve rush-hour --level 1-4 --html p.html");
    await tab.page.click("button.next");
    await tab.press(" ");
    await tab.page.waitForFunction(() => document.querySelector("output")?.value !== "0 / 8");
    assert.equal(await tab.text("h2"), "Level 2: School run");
    await tab.page.focus("select");
    await tab.press("Tab");
    await tab.press(" ");
    assert.equal(await tab.text("h2"), "Level 3: Roadworks");
    await tab.page.click("button.next");
    await tab.press("End");
    assert.equal(await tab.text("output"), "16 / 16", "keys work when Next has become disabled");
  });

  it("gives each level a link, and keeps the level through a reload", async () => {
    const tab = await open("solve rush-hour --level 2-4 --html p.html");
    await tab.press("n");
    await tab.page.reload();
    assert.equal(await tab.text("h2"), "Level 3: Roadworks");
    assert.equal(await tab.page.$eval("h2 a", (link) => link.hash), "#level-3");
    for (const [hash, level] of [["#level-4", "Level 4"], ["#level-99", "Level 2"]]) {
      await tab.page.evaluate((to) => void (location.hash = to), hash);
      await tab.page.waitForFunction((name) => document.querySelector("h2")?.textContent.startsWith(name), {}, level);
    }
  });

  it("shows the board and the verdict of a level with no solution", async () => {
    const two = ";; level big\n.***\n****\n****\n\n;; level full\n**\n";
    const tab = await open("solve gameball two --strategy bfs --max-nodes 5 --html p.html", { two });
    const look = async () => [await tab.text("h2"), await tab.text(".verdict"), await tab.shownSprites(".stage")];
    assert.deepEqual(await look(), ["Level 1: big", "Stopped with no solution yet", 11]);
    await tab.press("n");
    assert.deepEqual(await look(), ["Level 2: full", "Unsolvable", 2]);
  });

  it("labels rows and columns, and marks the cells of the current move", async () => {
    const tab = await open("solve sokoban level --html p.html", { level: "######\n#@ $.#\n######\n" });
    assert.deepEqual(await tab.texts(".stage .row-label"), ["1", "2", "3"]);
    assert.deepEqual(await tab.cells(".stage", ".marked"), []);
    await tab.press("End");
    assert.equal(await tab.text(".moves [aria-current]"), "2push right");
    assert.deepEqual(await tab.cells(".stage", ".marked"), ["r2c3", "r2c4", "r2c5"]);
  });

  it("marks what a move changes, if it names no cell", async () => {
    const tab = await open("solve tilt level --html p.html", { level: "o.x\n" });
    await tab.press("End");
    assert.deepEqual(await tab.cells(".stage", ".marked"), ["r1c1", "r1c3"]);
  });

  it("marks the whole way of a body", async () => {
    const tab = await open("solve rush-hour level --html p.html", { level: "AAoo\noooo\n" });
    await tab.press("End");
    assert.deepEqual(await tab.cells(".stage", ".marked"), ["r1c1", "r1c2", "r1c3", "r1c4"]);
  });

  it("keeps the labels of a wide board apart on a phone", async () => {
    const tab = await open("solve sokoban level --html p.html", { level: `@$.${"-".repeat(60)}\n` }, PHONE);
    const labels = await tab.boxes(".stage .column-label");
    assert.ok(labels.length > 3 && labels.every((box, at) => at === 0 || box.left > labels[at - 1].right));
  });

  it("keeps the numbers of numbered marks, even under a piece", async () => {
    const tab = await open("solve n.rules --html p.html", { "n.rules": NUMBERED });
    const seen = () =>
      tab.page.$$eval(".stage g.sprite", (sprites) =>
        sprites
          .filter((sprite) => sprite.style.opacity === "1" && sprite.textContent)
          .sort((a, b) => a.getBoundingClientRect().x - b.getBoundingClientRect().x)
          .map((sprite) => sprite.textContent),
      );
    assert.deepEqual(await seen(), ["2", "2", "1", "G"]);
    await tab.press("End");
    assert.deepEqual(await seen(), ["2", "2", "1", "G"]);
  });

  it("shows where the red car leaves", async () => {
    const tab = await open("solve rush-hour --level 1 --html p.html");
    assert.deepEqual(await tab.cells(".stage", ".destination"), ["r3c5", "r3c6"]);
    const [[exit], [, last], [board]] = await Promise.all(
      [".exit", ".destination", ".board"].map((part) => tab.boxes(`.stage ${part}`)),
    );
    assert.ok(exit.right > last.right + 10 && exit.right <= board.right && Math.abs(exit.y - last.y) < 4);
  });

  it("lists a long solution in stretches, and says where a limit ended its drawing", async () => {
    const rules = 'empty "."\ncounter n\nmove up: n += 1\ngoal n == 3000\n---\n.\n';
    const tab = await open("solve long.rules --memory 1500K --html p.html", { "long.rules": rules });
    assert.match(await tab.text(".stage p.quiet"), /follows [\d,]+ of 3,000 moves, because the memory limit/);
    await tab.press("End");
    const [drawn] = (await tab.text("output")).split(" ");
    assert.equal(await tab.text(".moves [aria-current]"), `${drawn}up`);
    assert.deepEqual([await tab.text(".counters"), await tab.count(".moves li")], [`n ${drawn}`, 1001]);
  });

  it("keeps odd text as text", async () => {
    const title = ODD_TITLE.replace("\x1b", "␛");
    for (const command of ["solve", "analyze"]) {
      const tab = await open(`${command} odd.rules --html p.html`, { "odd.rules": ODD_RULES });
      assert.deepEqual([await tab.text("h1"), await tab.text("h2")], [title, `Level 1: ${title}`]);
      assert.deepEqual(await tab.texts(".stage .board text"), ["<script>", "&lt;", "=1+1"]);
      assert.equal(await tab.count("#run"), 0);
    }
  });

  it("plays an animation, and loops", async () => {
    const tab = await open("solve peg-solitaire level --svg a.svg", { level: "oo." });
    const places = await tab.page.$eval("svg", async (picture) => {
      const loop = picture.querySelector("animateTransform")?.getSimpleDuration() ?? 0;
      const seen = [];
      picture.pauseAnimations();
      for (const seconds of [0.1, loop - 0.1, loop + 0.1]) {
        picture.setCurrentTime(seconds);
        await new Promise(requestAnimationFrame);
        const shown = [...picture.querySelectorAll("use")].filter((peg) => getComputedStyle(peg).opacity === "1");
        seen.push(shown.map((peg) => peg.transform.animVal[0].matrix.e).sort());
      }
      return seen;
    });
    assert.deepEqual(places, [[0, 40], [80], [0, 40]]);
  });
});
