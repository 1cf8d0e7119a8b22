// The built page, used as a visitor would use it. `../build` comes first.

import assert from "node:assert/strict";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { DESKTOP, ODD_RULES, ODD_TITLE, PHONE, visitingInEachBrowser } from "../../tests/pages/support.js";
import { PLAYGROUND, Visitor, fragment } from "./visitor.js";

const CATALOGUE = new URL("../../rules/", import.meta.url);
const builtin = (name) => readFileSync(new URL(`${name}.rules`, CATALOGUE), "utf8");
const withLevels = (name, levels) => `${builtin(name).split("\n---\n")[0]}\n---\n${levels}\n`;

const HALL = withLevels("sokoban", ";; level Hall\n;; expect cost 2\n#######\n#@$ . #\n#######");
/** A board of SameGame that is far too large for a proof. */
const HARD = withLevels("samegame", Array.from({ length: 100 }, (_, at) => "RGB"[((at * at) % 101) % 3] + (at % 10 === 9 ? "\n" : "")).join(""));

visitingInEachBrowser((visit, folder, browser) => {
  const open = async (url, viewport) => new Visitor(await visit(url, viewport));
  /** For the costly tests that owe nothing to the browser. */
  const testOnce = browser === "Chromium" ? test : () => {};
  let regular;
  let visits = 0;

  /** Follows a link to some rules, with nothing kept from earlier tests. They share a page, which is slow to start. */
  async function arrive(rules) {
    regular ??= new Visitor(await visit(PLAYGROUND, DESKTOP, true));
    await regular.page.bringToFront();
    await regular.sees("#verdict", /./);
    await regular.click("#play-tab");
    const text = `# Visit ${++visits}.\n${rules}`;
    await regular.page.evaluate((hash) => (localStorage.clear(), void (location.hash = hash)), fragment(text));
    await regular.sees("#play p.quiet", new RegExp(`^Visit ${visits}\\.`, "m"));
    await regular.page.focus("#play .surface");
    return regular;
  }

  test("a game is played by keys, with undo, hints and word that it is lost", async () => {
    const visitor = await arrive(withLevels("sokoban", "######\n#    #\n#@$ .#\n#    #\n######"));
    await visitor.sees("#verdict", /^Solvable: cost 2, proven optimal$/);
    await visitor.sees("#tally", /^0 moves/);
    await visitor.keys("ArrowLeft");
    await visitor.sees("#play-status", /r3c1 does not match empty/);
    await visitor.keys("ArrowUp", "ArrowRight", "ArrowDown");
    await visitor.sees("#play-status", /^Lost/);
    await visitor.keys("u");
    await visitor.sees("#tally", /^2 moves/);
    for (let moves = 3; moves <= 6; moves++) {
      await visitor.keys("h");
      await visitor.sees("#play-status", /^Hint: /);
      await visitor.keys("h");
      await visitor.sees("#tally", new RegExp(`^${moves} moves`));
    }
    await visitor.sees("#play-status", /^Solved: 6 moves/);
  });

  test("each level keeps its moves, and a restart can be undone", async () => {
    const visitor = await arrive(`${HALL}\n#@ $.#\n`);
    await visitor.sees("#tally", /^0 moves/);
    await visitor.keys("ArrowRight");
    await visitor.sees("#tally", /^1 move/);
    for (const [control, tally] of [['[aria-label="Next level"]', /^0/], ['[aria-label="Previous level"]', /^1/], ["#restart", /^0/], ["#undo", /^1/]]) {
      await visitor.click(control);
      await visitor.sees("#tally", tally);
    }
  });

  test("pieces are moved by clicks and drags, and by a swipe on a phone", async () => {
    const visitor = await arrive(withLevels("gameball", "**.*\n....\n**.."));
    await visitor.tap(1, 1);
    await visitor.until(() => visitor.tab.cells("#play .surface", ".target"), (cells) => `${cells.sort()}` === "r1c3,r2c1");
    await visitor.tap(1, 3);
    await visitor.sees("#tally", /^1 move/);
    await visitor.drag([1, 4], [1, 2]);
    await visitor.sees("#tally", /^2 moves/);

    await arrive(withLevels("rush-hour", "BB....\n......\nAA....\n......\n......\n......"));
    await visitor.drag([3, 1], [3, 5]);
    await visitor.sees("#play-status", /^Solved: 1 move/);

    const phone = await open(PLAYGROUND + fragment(HALL), PHONE);
    const [x, y] = await phone.cell(2, 4);
    await phone.page.touchscreen.touchStart(x, y);
    await phone.page.touchscreen.touchMove(x + 60, y);
    await phone.page.touchscreen.touchEnd();
    await phone.sees("#tally", /^1 move/);
    assert.equal(await phone.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), true);
  });

  testOnce("every puzzle of the catalogue is in the menu, and can be played", async () => {
    const visitor = await arrive(HALL);
    for (const name of readdirSync(CATALOGUE).flatMap((file) => /^(.*)\.rules$/.exec(file)?.[1] ?? [])) {
      await visitor.page.$eval("#play > div", (panel) => panel.removeAttribute("aria-busy"));
      assert.deepEqual(await visitor.page.select("#puzzle", `puzzle:${name}`), [`puzzle:${name}`]);
      await visitor.page.waitForSelector("#play [aria-busy=false] .surface svg");
      assert.deepEqual(await visitor.tab.texts("#problems .error"), [], name);
    }
  });

  test("a pencil puzzle shows what an entry breaks, and hints at a forced cell", async () => {
    const visitor = await arrive(withLevels("sudoku", "..3456789456789123789123456231564897564897231897231564312645978645978312978312645"));
    await visitor.sees("#verdict", /^Exactly one solution$/);
    await visitor.tap(1, 1);
    await visitor.sees(".keypad", /123456789/);
    await visitor.keys("3");
    await visitor.sees("#play-status", /^This breaks line \d+, in row 1/);
    await visitor.keys("ArrowRight", "2", "Backspace", "ArrowLeft", "1");
    await visitor.until(() => visitor.tab.texts(".keypad [aria-pressed=true]"), (held) => `${held}` === "1");
    await visitor.keys("h");
    await visitor.sees("#play-status", /r1c2.*forced/);
    await visitor.keys("h");
    await visitor.sees("#play-status", /^Solved/);
  });

  test("a drag fills in a line of a pencil puzzle", async () => {
    const visitor = await arrive(withLevels("nonogram", ";; rows 3, 1\n;; cols 1, 2, 1\n...\n..."));
    await visitor.drag([1, 3], [1, 1]);
    await visitor.tap(2, 2);
    await visitor.sees("#play-status", /^Solved/);
  });

  test("the rules are highlighted, and an error is shown at its place as it is typed", async () => {
    const visitor = await arrive(HALL);
    await visitor.sees(".is-string", /"Sokoban/);
    await visitor.sees(".is-storage", /^move$/m);
    await visitor.type("lose any(boxx)\n", "Home");
    await visitor.sees(".cm-lintRange-error", /^boxx$/);
    await visitor.sees("#problems", /^Line 1.*unknown name boxx/s);
    await visitor.sees("#verdict", /have an error/);
  });

  test("a level that is drawn is judged at once, even by way of one that is not valid", async () => {
    const visitor = await arrive(HALL);
    await visitor.click("#draw-tab");
    await visitor.click('label[title="empty"]');
    await visitor.drag([2, 2], [2, 5]);
    await visitor.sees("#verdict", /count\(man\) == 1/);
    await visitor.page.focus("#draw .surface");
    await visitor.keys("ArrowRight", "@", "ArrowLeft", "$", "ArrowLeft", "ArrowLeft", "ArrowLeft", ".");
    await visitor.sees(".cm-line", /^#\. {2}\$@#$/m);
    await visitor.sees("#verdict", /^Solvable: cost 3, proven optimal$/);
    await visitor.click('label[title="wall #"]');
    await visitor.tap(2, 3);
    await visitor.sees("#verdict", /^Unsolvable$/);
    await visitor.click('[aria-label="More rows"]');
    await visitor.until(() => visitor.rules(), (text) => text.endsWith(";; level Hall\n#######\n#.# $@#\n# #   #\n#######\n"));
  });

  test("a level is solved, stepped through and analysed", async () => {
    const visitor = await arrive(withLevels("sokoban", "######\n#    #\n#@$ .#\n#    #\n######"));
    await visitor.click("#solve-tab");
    await visitor.click("#solve .primary");
    await visitor.sees("#solve .verdict", /cost 2, proven optimal/);
    await visitor.keys("ArrowRight");
    await visitor.sees("#solve output", /^1 \/ 2$/);
    await visitor.sees("#solve [aria-current]", /push right/);
    await visitor.keys(" ");
    await visitor.sees("#solve output", /^2 \/ 2$/);
    await visitor.click("#analyse-tab");
    await visitor.click("#analyse .primary");
    await visitor.sees("#analyse h3", /Nearest dead end.*State graph/s);
  });

  test("all the levels of a file are judged, past one that is faulty", async () => {
    const visitor = await arrive(`${HALL}\n#@@$.#\n\n#@.$#\n`);
    await visitor.click("#solve-tab");
    await visitor.click("#solve .primary + button");
    await visitor.sees("#solve-status", /^Solved 1 of 3 levels/);
    await visitor.sees("#solve td:last-child", /^Solvable: cost 2, proven optimal\nLine \d+: .*requirement.*\nUnsolvable$/);
  });

  test("levels are generated from the one in hand", async () => {
    const visitor = await arrive(withLevels("sokoban", "######\n#    #\n#@$ .#\n#    #\n######"));
    await visitor.click("#generate-tab");
    await visitor.page.$$eval("#generate input[type=number]", (fields) => [fields[0], fields.at(-1)].forEach((it) => (it.value = 1)));
    await visitor.click("#generate .primary");
    await visitor.sees("#generate-status", /^Added 1 level/);
    await visitor.sees("#level :checked", /^Level 2/);
    await visitor.sees("#verdict", /^Solvable: cost ([3-9]|\d\d), proven optimal$/);
  });

  test("a search shows its progress, leaves the page free, and keeps its best when it is stopped", async () => {
    const visitor = await arrive(HARD);
    await visitor.click("#solve-tab");
    await visitor.click("#solve .primary");
    await visitor.sees("#solve-status", /^Searching: [\d,]+ states, best value \d+/);
    await visitor.click("#solve .stop");
    await visitor.sees("#solve .verdict", /not proven optimal/);
    await visitor.click("#analyse-tab");
    await visitor.click("#analyse .primary");
    await visitor.sees("#analyse-status", /^Searching: [\d,]+ states/);
    await visitor.click("#analyse .stop");
    await visitor.sees("#analyse-status", /^Stopped/);
  });

  test("work and moves survive a reload, and no link overwrites them", async () => {
    const visitor = await arrive(HALL);
    await visitor.type("; mine");
    await visitor.page.reload();
    await visitor.sees("#tally", /^0 moves/);
    await visitor.keys("ArrowRight");
    await visitor.sees("#tally", /^1 move/);
    await visitor.page.reload();
    await visitor.sees(".cm-content", /; mine$/);
    await visitor.sees("#tally", /^1 move/);
    await visitor.click("#share");
    const link = await visitor.until(() => visitor.page.$eval("#link", (it) => it.value), Boolean);

    await visitor.page.evaluate((url) => void (location.href = url), link);
    await visitor.sees('optgroup[label="From a link"]', /Sokoban/);
    await visitor.sees(".cm-content", /; mine$/);
    await visitor.type(" and theirs");
    const kept = () => visitor.page.evaluate(() => Object.entries(localStorage).filter(([key]) => /^gridrule:1:work:/.test(key)));
    const endings = (await kept()).map(([, text]) => JSON.parse(text).split("\n").at(-1));
    assert.deepEqual(endings.sort(), ["; mine", "; mine and theirs"]);

    for (const [bad, why] of [[link.slice(0, -9), /cut short/], [PLAYGROUND + fragment(" ".repeat(3e6)), /more than 1 MB/], [`${PLAYGROUND}#v2.x`, /later version/]]) {
      await visitor.page.evaluate((url) => void (location.href = url), bad);
      await visitor.sees("#notice", why);
      await visitor.sees(".cm-content", /theirs$/);
    }
  });

  test("a file of levels is opened as it was saved", async () => {
    const visitor = await arrive(HALL);
    const file = join(folder, "LEVELS.SOK");
    writeFileSync(file, Buffer.from("\ufeffCafé\r\n7#|#p-b-.#|7#\r\n", "utf16le"));
    await (await visitor.page.$("#file")).uploadFile(file);
    await visitor.sees("#level", /^Level 1: Café$/);
    await visitor.sees("#verdict", /cost 3,/);
    assert.match(await visitor.download("#download"), /^goal .*\n---\n;; level Café\n/m);
  });

  test("a saved game is played level after level, with no editor and no spoiler", async () => {
    const visitor = await arrive(`${HALL}\n;; level Stuck\n#@.$#\n\n; push twice\n;; level Last\n#.$@#\n`);
    const game = await visitor.download("#save-game");
    await visitor.sees("#notice", /left out.*: 2\.$/);
    assert.doesNotMatch(game, /expect cost|push twice|cm-editor"/);
    writeFileSync(join(folder, "game.html"), game);

    const friend = await open(pathToFileURL(join(folder, "game.html")).href);
    await friend.sees("#tally", /^0 moves/);
    assert.equal(await friend.tab.count(".cm-editor, #hint, #verdict, #solve"), 0);
    await friend.keys("ArrowRight", "ArrowRight");
    await friend.click("#next-level");
    await friend.sees("#tally", /^0 moves/);
    await friend.keys("ArrowLeft");
    await friend.sees("#notice", /every level/);
    await friend.page.reload();
    await friend.sees("#level", /Hall ✓.*Last ✓/);
  });

  test("a stranger's text stays text, in the playground and in a saved game", async () => {
    const visitor = await arrive(ODD_RULES);
    await visitor.sees("#play .surface text", /<script>/);
    await visitor.click("#draw-tab");
    await visitor.sees(".palette text", /&lt;/);
    writeFileSync(join(folder, "odd.html"), await visitor.download("#save-game"));
    assert.equal(await visitor.page.evaluate(() => document.body.id), "");
    const friend = await open(pathToFileURL(join(folder, "odd.html")).href);
    await friend.sees(".surface text", /<script>/);
    assert.ok((await friend.tab.text("h1")).startsWith(ODD_TITLE.slice(0, 50)));
    assert.equal(await friend.page.evaluate(() => document.body.id), "");
  });

  testOnce("rules that never answer are given up, and the page goes on", async () => {
    const picks = [..."abcdef"].map((name) => `  pick ${name} in 1..1000\n`).join("");
    const visitor = await arrive(`piece p "o"\nmove slow:\n${picks}  require a + b + c + d + e + f == 5999\ngoal none(p)\n---\no\n`);
    await visitor.sees("#play-status", /took more than \d+ s/);
    await visitor.page.select("#puzzle", "puzzle:sokoban");
    await visitor.sees("#tally", /^0 moves/);
  });

  test("Tab leads through the header, the tabs, the board and the editor, and out again", async () => {
    const visitor = await arrive(HALL);
    await visitor.sees("#tally", /^0 moves/);
    await visitor.page.focus("#play-tab");
    await visitor.keys("ArrowRight");
    await visitor.page.waitForSelector("#draw-tab:focus[aria-selected=true]");
    await visitor.keys("ArrowLeft");
    await visitor.sees("#tally", /^0 moves/);
    await visitor.page.focus("#puzzle");
    const met = [];
    while (!met.includes("textbox") && met.length < 20) {
      await visitor.keys("Tab");
      met.push(await visitor.page.evaluate(() => document.activeElement.id || document.activeElement.role));
    }
    const landmarks = ["share", "save-game", "play-tab", "level", "application", "hint", "textbox"];
    assert.deepEqual(met.filter((it) => landmarks.includes(it)), landmarks);
    await visitor.keys("Tab");
    assert.equal(await visitor.tab.count(".cm-content:focus"), 0);
  });
});
