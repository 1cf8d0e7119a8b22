// The findings about a level, and the chart and the graph of its states.

import assert from "node:assert/strict";
import { it } from "node:test";

import { inEachBrowser, PHONE } from "./support.js";

// Either end peg may jump, and the goal needs the left one to stay.
const PEGS = `piece peg "o"
empty "."
move jump: [peg peg empty] -> [empty empty peg]
goal count(peg) == 2 and any(peg & edge(left))
---
oo.oo
`;

inEachBrowser((open) => {
  it("charts the states of a small level, and draws their graph", async () => {
    for (const command of ["solve", "analyze"]) {
      const tab = await open(`${command} pegs.rules --html p.html`, { "pegs.rules": PEGS });
      const kinds = [".node", ".node.dead", ".node.goal", ".edge.shortest"];
      assert.deepEqual(await Promise.all(kinds.map((kind) => tab.count(`.graph ${kind}`))), [5, 2, 1, 2]);
      await tab.page.hover(".bar:nth-of-type(2)");
      assert.equal(await tab.text(".readout"), "2 states after 1 move");

      const preview = async () => [await tab.text(".caption"), await tab.shownSprites(".preview")];
      await tab.page.hover(".graph .node.goal");
      assert.deepEqual(await preview(), ["After 2 moves: goal", 2]);
      await tab.page.hover(".legend");
      assert.deepEqual(await preview(), ["The start: on a cheapest solution", 4]);
      await tab.page.click(".graph .node.dead");
      await tab.page.hover(".legend");
      assert.deepEqual(await preview(), ["After 1 move: dead end", 3]);
    }
  });

  it("brings the board of a tapped state on to a phone's screen", async () => {
    const tab = await open("analyze toads-and-frogs --level 1 --html p.html", {}, PHONE);
    await tab.page.$eval(".explorer .scroll", (graph) => graph.scrollIntoView({ block: "end" }));
    const [node] = await tab.boxes(".graph .node.dead");
    await tab.page.touchscreen.tap(node.x + node.width / 2, node.y + node.height / 2);
    await tab.page.waitForFunction(() => document.querySelector(".caption")?.textContent.endsWith("dead end"));
    for (const box of await tab.boxes(".preview, .node.chosen")) assert.ok(box.top >= 0 && box.bottom <= PHONE.height);
    assert.ok(await tab.page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
  });

  it("marks the cells of each finding", async () => {
    const tab = await open("analyze sokoban level --html p.html", { level: "@-$.-\n-----\n" });
    assert.deepEqual(await tab.texts(".findings h3"), ["Nearest dead end", "Hardest start: cost 8"]);
    assert.deepEqual(await tab.cells(".findings .card:first-child", ".marked"), ["r1c3", "r1c4", "r1c5"]);
    assert.notDeepEqual(await tab.cells(".findings .card:last-child", ".marked"), []);
    const spare = await open("analyze rush-hour --level 1 --html p.html");
    assert.equal((await spare.texts(".findings h3")).at(-1), "Spare pieces");
    assert.deepEqual(await spare.cells(".findings .card:last-child", ".marked"), ["r1c1"]);
  });

  it("shows why a level is unsolvable", async () => {
    const tab = await open("analyze sokoban level --html p.html", { level: "$---.\n-@$-.\n" });
    const titles = ["Why it is unsolvable", "Nearest to the goal", "Never reached"];
    assert.deepEqual((await tab.texts(".findings h3")).slice(0, 4), [...titles, "Edit: move box at r1c1 one cell right"]);
    const marked = await Promise.all([1, 2, 3, 4].map((at) => tab.cells(`.findings .card:nth-child(${at})`, ".marked")));
    assert.deepEqual(marked, [["r1c1", "r1c5"], ["r1c1", "r1c5"], ["r1c1"], ["r1c1", "r1c2"]]);
    await tab.page.click(".findings summary");
    await tab.page.waitForSelector(".route li");
    assert.deepEqual(await tab.texts(".route li"), ["push right 2"]);
  });

  it("shows the figures of an analysis, and says when they are partial", async () => {
    /** @param {string} limit */
    async function look(limit) {
      const tab = await open(`analyze toads-and-frogs --level 1 ${limit} --html p.html`);
      const [names, figures] = [await tab.texts("dt"), await tab.texts("dd")];
      return [figures[0].startsWith("at least"), figures[names.indexOf("Cheapest solutions")], await tab.texts("h3")];
    }
    const states = ["States by depth", "State graph"];
    const whole = ["Moves", "Nearest dead end", "Hardest start: cost 15", ...states];
    assert.deepEqual(await look("--max-nodes 1000000"), [false, "2", whole]);
    assert.deepEqual(await look("--max-nodes 10"), [true, "unknown", states]);
  });

  it("says why a chart or a graph is left out", async () => {
    for (const [line, why] of [
      ["solve sliding level", "chart or graph of the states, because there are too many for solve; try analyze."],
      ["solve sliding level --timeout 0", "chart or graph of the states, because the time limit was reached."],
      ["solve gameball balls", "graph, because more than 600 states would not be legible."],
      ["analyze sliding level --max-nodes 10", "graph, because the node limit was reached."],
    ]) {
      const tab = await open(`${line} --html p.html`, { level: "1 2 3\n4 0 5\n7 8 6\n", balls: ".***\n*..*\n*...\n" });
      assert.ok((await tab.text(".left-out")).startsWith(`There is no ${why}`), await tab.text(".left-out"));
    }
  });

  it("needs nothing that older browsers lack", async () => {
    const tab = await open("analyze rush-hour --level 1 --html p.html");
    await tab.page.evaluateOnNewDocument(() => {
      for (const owner of [Map, Object]) Reflect.deleteProperty(owner, "groupBy");
      for (const name of ["at", "findLast", "toSorted"]) Reflect.deleteProperty(Array.prototype, name);
      Reflect.deleteProperty(Element.prototype, "replaceChildren");
    });
    await tab.page.reload();
    assert.ok((await tab.texts(".findings p")).includes("wall at r1c1"));
  });
});
