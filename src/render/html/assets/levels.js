// The page of `solve` and `analyze`: one level at a time, which the address names.

import { enable, html, parts, picker, refill } from "./dom.js";
import { findingCards, linkTo, resultOf, summary } from "./findings.js";
import { levelName } from "./numbers.js";
import { stateCards } from "./states.js";
import { stepper } from "./stepper.js";

/**
 * Gives the page its keys. Space is left to a control only if Tab led there, and not after a click.
 * @param {(key: string) => (() => void) | undefined} actionOf
 */
function listenToKeys(actionOf) {
  let isTabbing = false;

  /** @param {KeyboardEvent} event */
  function take(event) {
    const isOnControl = event.target instanceof Element && event.target.matches("button, select, summary");
    const isTheirs = event.altKey || event.ctrlKey || event.metaKey || (event.key === " " && isTabbing && isOnControl);
    const action = isTheirs ? undefined : actionOf(event.key);
    if (action) event.preventDefault();
    return action;
  }

  addEventListener("pointerdown", () => (isTabbing = false));
  // A button is pressed when Space comes up.
  document.addEventListener("keyup", take);
  document.addEventListener("keydown", (event) => {
    if (event.key === "Tab") isTabbing = true;
    take(event)?.();
  });
}

/** @param {Level[]} levels */
function showLevels(levels) {
  const results = levels.map(resultOf);
  const main = html("main", {});
  const select = picker("Level", results.map((of) => `${levelName(of)} (${of.status})`), 0, turnTo);
  /** @type {Record<string, () => void>} */
  const turns = { p: () => turnTo(shown - 1), n: () => turnTo(shown + 1) };
  const previous = html("button", { class: "previous", onclick: turns.p, title: "Key: p" }, "Previous");
  const next = html("button", { class: "next", onclick: turns.n, title: "Key: n" }, "Next");
  let shown = -1;
  /** @type {ReturnType<typeof stepper> | undefined} */
  let steps;

  /** @param {number} index */
  function show(index) {
    const level = levels[(select.selectedIndex = shown = index)];
    steps?.stop();
    steps = stepper(level, level.phrases);
    enable(previous, index > 0);
    enable(next, index < levels.length - 1);
    const findings = "analysis" in level && findingCards(level.stage, level.analysis, level.stills);
    refill(main, summary(level), steps.node, findings, level.states && stateCards(level.stage, level.states));
  }

  /** @param {number} index */
  function turnTo(index) {
    if (!levels[index]) return;
    show(index);
    location.replace(linkTo(results[index]));
  }

  function followAddress() {
    /** @param {Result | undefined} result */
    const isNamed = (result) => result && linkTo(result) === location.hash;
    if (levels.length > 0 && !isNamed(results[shown])) show(Math.max(0, results.findIndex(isNamed)));
  }

  listenToKeys((key) => ({ ...steps?.keys, ...turns, " ": steps?.keys[" "] ?? (() => {}) })[key]);
  addEventListener("hashchange", followAddress);
  const nav = levels.length > 1 && html("nav", {}, previous, select, next);
  document.body.append(html("header", {}, html("h1", {}, document.title), nav), main);
  followAddress();
}

showLevels(parts("level"));
