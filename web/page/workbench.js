// The editor and the tabs beside it, kept in step with each other.

import { html } from "../../src/render/html/assets/dom.js";
import { Advisor } from "./advisor.js";
import { drawPanel } from "./draw.js";
import { editor } from "./editor.js";
import { Engine, isAbort } from "./engine.js";
import { levelMenu } from "./levels.js";
import { playPanel } from "./play.js";
import { analysePanel, generatePanel, solvePanel } from "./searches.js";
import { tabs } from "./tabs.js";
import { verdictLine } from "./verdict.js";
import { forwardKeys, sentence } from "./widgets.js";

/** The pause in typing after which the rules are checked. */
const PAUSE_MILLISECONDS = 200;

/** @typedef {{ level: number, games: Games }} Place */

/**
 * @param {object} host
 * @param {(text: string) => void} host.onedit
 * @param {(place: Place) => void} host.onplace
 */
export function workbench({ onedit, onplace }) {
  const [checker, verdict, menu] = [new Engine(), verdictLine(), levelMenu(turnTo)];
  /** The last text whose rules had no error, which the tabs go on showing. @type {{ text: string, outline: Outline } | undefined} */
  let good;
  /** @type {Place} */
  let place = { level: 0, games: {} };
  let timer = 0;
  /** The levels that have been added since the text was last checked. */
  let added = 0;

  const rules = editor((isTyped) => {
    onedit(rules.text());
    clearTimeout(timer);
    timer = setTimeout(check, isTyped ? PAUSE_MILLISECONDS : 0, isTyped);
  });
  const levels = () => good?.outline.levels ?? [];
  const play = playPanel({
    advisor: new Advisor(),
    onmove: ({ moves }) => onplace((place = { ...place, games: { ...place.games, [place.level]: moves } })),
    next: () => (place.level + 1 < levels().length ? () => (turnTo(place.level + 1), play.focus()) : undefined),
  });
  /** @type {ReturnType<typeof generatePanel>} */
  const generate = generatePanel((level) => add(level, panels.current() === generate));
  const panels = tabs(
    {
      Play: play,
      Draw: drawPanel({ text: rules.text, replace: rules.replace, undo: rules.undo, add: (level) => add(level, true) }),
      Solve: solvePanel(levels),
      Analyse: analysePanel(),
      Generate: generate,
    },
    showPanel,
  );
  const pages = html("div", {}, panels.pages);

  function showPanel() {
    pages.hidden = !good;
    if (good) panels.current().show({ text: good.text, level: place.level, moves: place.games[place.level] });
  }

  /** @param {number} wanted */
  function turnTo(wanted) {
    const level = Math.max(0, Math.min(wanted, levels().length - 1));
    onplace((place = { ...place, level }));
    menu.show(levels(), level);
    if (good?.text === rules.text()) verdict.show({ text: good.text, level });
    showPanel();
  }

  /**
   * Puts a level at the end of the file.
   * @type {(level: string, turnsToIt: boolean) => void}
   */
  function add(level, turnsToIt) {
    const last = levels().length + added++;
    place = { level: turnsToIt ? last : place.level, games: { ...place.games, [last]: [] } };
    rules.replace(`${rules.text().replace(/\n?$/, "\n")}\n${level}`);
  }

  /** @param {boolean} followsCursor Whether to turn to the level that is being typed. */
  async function check(followsCursor) {
    const text = rules.text();
    try {
      const outline = await checker.askInstead("check", { text });
      if (text !== rules.text()) return;
      rules.report(outline.problems);
      if (!outline.levels) throw new Error("the rules have an error");
      [good, added] = [{ text, outline }, 0];
      const typed = followsCursor ? outline.levels.findLastIndex(({ line }) => line !== null && line <= rules.line()) : -1;
      // A directive belongs to the level below it.
      const isDirective = /^\s*;/.test(text.split("\n")[rules.line() - 1]);
      turnTo(typed < 0 || isDirective ? place.level : typed);
    } catch (error) {
      if (!isAbort(error)) verdict.refuse(sentence(/** @type {Error} */ (error).message));
    }
  }

  const game = html("section", { class: "card stack game" }, panels.row, html("div", { class: "row level-row" }, menu.node, verdict.node), pages);
  forwardKeys(pages, panels.current);

  return {
    node: html("main", { class: "bench" }, game, rules.node),
    text: rules.text,
    level: () => place.level,
    focus: play.focus,

    /** @type {(text: string, where: Place) => Promise<void>} */
    async load(text, where) {
      [good, place] = [undefined, where];
      generate.reset();
      menu.show([], 0);
      verdict.forget();
      rules.load(text);
      await check(false);
      pages.hidden = !good;
    },
  };
}
