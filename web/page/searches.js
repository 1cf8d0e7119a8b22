// The panels that run a search when they are asked to: solve, analyse and generate.

import { html, refill } from "../../src/render/html/assets/dom.js";
import { findingCards, summary } from "../../src/render/html/assets/findings.js";
import { counted, duration, levelName } from "../../src/render/html/assets/numbers.js";
import { stateCards } from "../../src/render/html/assets/states.js";
import { stepper } from "../../src/render/html/assets/stepper.js";
import { Engine, isAbort } from "./engine.js";
import { describeProgress, describeVerdict } from "./verdict.js";
import { button, dataOf, sentence, statusLine } from "./widgets.js";

/** @typedef {{ at: At, seconds: number, ask: Engine["askInstead"], signal: AbortSignal, output: HTMLElement }} Run */

/** @type {(label: string, attributes: Record<string, string | number>) => [HTMLElement, HTMLInputElement]} */
function field(label, attributes) {
  const input = html("input", { type: "number", min: 0, max: 1e9, ...attributes });
  return [html("label", { class: "field" }, input.type === "checkbox" ? [input, label] : [label, input]), input];
}

/**
 * A form that starts one search at a time, shows its progress, and stops it.
 * @param {string} name
 * @param {number} seconds
 * @param {Record<string, (run: Run) => Promise<string | void>>} tasks By the label of the button. Each may give a last word.
 * @param {HTMLElement[]} [fields]
 */
function searchPanel(name, seconds, tasks, fields = []) {
  const [engine, status, output] = [new Engine(), statusLine(`${name}-status`), html("div", { class: "stack output" })];
  const [limit, time] = field("Seconds a level", { value: seconds, min: 1, max: 3600, required: "" });
  /** @type {At} */
  let at;
  /** @type {AbortController | undefined} */
  let running;

  /** @param {(run: Run) => Promise<string | void>} task */
  async function start(task) {
    if (!form.reportValidity()) return;
    running?.abort();
    const own = (running = new AbortController());
    const { signal } = own;
    /** @param {Progress} progress */
    const tell = (progress) => running === own && status.say(`Searching: ${describeProgress(progress)}`, "quiet");
    /** @type {Run["ask"]} */
    const ask = (kind, details, more) => engine.ask(kind, details, { signal, onprogress: (it) => (tell(it), more?.(it)) });
    const results = html("div", { class: "stack" });
    refill(output, results);
    status.say("Searching…", "quiet");
    setBusy(true);
    const ending = await task({ at, seconds: time.valueAsNumber, ask, signal, output: results }).then(
      (word) => () => status.say(word ?? ""),
      (error) => () => (isAbort(error) ? status.say("Stopped.") : status.fail(error)),
    );
    if (running !== own) return;
    setBusy(false);
    ending();
  }

  /** @param {boolean} isBusy */
  function setBusy(isBusy) {
    if (!isBusy && document.activeElement === stop) starters[0].focus();
    stop.hidden = !isBusy;
    status.node.setAttribute("aria-busy", `${isBusy}`);
  }

  function reset() {
    running?.abort();
    running = undefined;
    setBusy(false);
    status.say("");
    refill(output);
  }

  const starters = Object.entries(tasks).map(([label, task], index) => button(label, () => start(task), { class: index ? "" : "primary" }));
  const stop = button("Stop", () => running?.abort(), { class: "stop", hidden: "" });
  const form = html("form", { class: "stack", onsubmit: (event) => event.preventDefault() });
  refill(form, fields.length > 0 && html("div", { class: "row" }, fields), html("div", { class: "row controls" }, starters, stop, limit));
  return {
    node: html("div", { class: "stack" }, form, status.node, output),
    reset,
    /** @type {(wanted: At) => boolean} Whether it is another level than before. */
    turnTo({ text, level }) {
      const isAnother = at?.text !== text || at.level !== level;
      at = { text, level };
      engine.prepare();
      return isAnother;
    },
  };
}

/** @param {Level} level */
function heading(level) {
  const node = summary(level);
  // The address is not the report's to change here.
  node.querySelector("h2")?.remove();
  return node;
}

/**
 * @param {() => { title: string | null }[]} levels
 * @returns {Panel}
 */
export function solvePanel(levels) {
  /** @type {ReturnType<typeof stepper> | undefined} */
  let steps;

  /** @param {Run} run */
  async function solve({ at, seconds, ask, output }) {
    /** @type {Level} */
    const level = dataOf((await ask("solve", { at, seconds, aim: "page" })).page ?? "");
    steps?.stop();
    steps = stepper(level, level.phrases);
    refill(output, heading(level), steps.node);
    // Or else Space would press "Solve" again.
    steps.node.tabIndex = -1;
    if (panel.node.contains(document.activeElement)) steps.node.focus({ preventScroll: true });
  }

  /** @param {Run} run */
  async function solveAll({ at: { text }, seconds, ask, signal, output }) {
    const [all, rows, began] = [levels(), html("tbody", {}), performance.now()];
    refill(output, html("div", { class: "scroll" }, html("table", {}, rows)));
    /** @param {Progress} news */
    const list = ({ verdicts = [] }) => {
      for (const [verdict, tone] of verdicts.map(describeVerdict)) {
        const name = levelName(/** @type {Result} */ ({ level: rows.rows.length + 1, title: all[rows.rows.length].title }));
        rows.append(html("tr", {}, html("td", {}, name), html("td", { class: tone }, verdict)));
      }
    };
    list(await ask("judge", { at: { text, level: 0 }, count: all.length, seconds }, list));
    signal.throwIfAborted();
    const solved = rows.querySelectorAll(".solved").length;
    return `Solved ${solved} of ${counted(rows.children.length, "level")} in ${duration((performance.now() - began) / 1000)}.`;
  }

  const panel = searchPanel("solve", 30, { Solve: solve, "Solve all levels": solveAll });
  return {
    node: panel.node,
    show: (at) => panel.turnTo(at) && panel.reset(),
    hide: () => steps?.stop(),
    key({ key }) {
      const action = steps?.node.isConnected ? steps.keys[key] : undefined;
      action?.();
      return Boolean(action);
    },
  };
}

/** @returns {Panel} */
export function analysePanel() {
  /** @param {Run} run */
  async function analyse({ at, seconds, ask, output }) {
    /** @type {Level} */
    const level = dataOf((await ask("analyze", { at, seconds })).page);
    const findings = "analysis" in level && findingCards(level.stage, level.analysis, level.stills);
    refill(output, heading(level), findings, level.states && stateCards(level.stage, level.states));
  }

  const panel = searchPanel("analyse", 30, { Analyse: analyse });
  return { node: panel.node, show: (at) => panel.turnTo(at) && panel.reset() };
}

/**
 * @param {(level: string) => void} add
 * @returns {Panel & { reset(): void }}
 */
export function generatePanel(add) {
  const [check, needed] = [{ type: "checkbox" }, { required: "" }];
  const fields = {
    count: field("Levels", { ...needed, value: 3, min: 1, max: 100 }),
    seed: field("Seed", { ...needed, value: 1 }),
    min_cost: field("Least cost", {}),
    max_cost: field("Greatest cost", {}),
    unique: field("One best solution", check),
    no_spare_pieces: field("No spare pieces", check),
    vary_walls: field("Vary inner walls", check),
    vary_counts: field("Vary numbers of pieces", check),
  };
  /** @param {HTMLInputElement} input */
  const read = (input) => (input.type === "checkbox" ? input.checked : input.value === "" ? null : input.valueAsNumber);
  let epoch = 0;

  /** @param {Run} run */
  async function generate({ at, seconds, ask, output }) {
    const wishes = /** @type {any} */ (Object.fromEntries(Object.entries(fields).map(([name, [, input]]) => [name, read(input)])));
    const [made, began] = [html("div", { class: "row made" }), epoch];
    refill(output, made);
    /** @param {{ made?: string | null }} news */
    const keep = ({ made: level }) => {
      if (!level || epoch !== began) return;
      const text = level.replace(/^;; level .*/, `$&, seed ${wishes.seed}`);
      add(text);
      const lines = text.trimEnd().split("\n");
      made.append(html("pre", {}, lines.map((line) => html("div", {}, line || " "))));
    };
    // So that the next run makes other levels.
    fields.seed[1].stepUp();
    const ending = await ask("generate", { at, seconds, wishes }, keep);
    keep(ending);
    return `Added ${counted(made.children.length, "level")} to the rules. ${ending.shortfall ? sentence(ending.shortfall) : ""}`;
  }

  const about = html("p", { class: "quiet" }, "New levels have the outline and the pieces of this one, in other places.");
  const panel = searchPanel("generate", 5, { Generate: generate }, Object.values(fields).map(([label]) => label));
  return {
    node: html("div", { class: "stack" }, about, panel.node),
    // Its own levels change the text, which must not stop it.
    show: panel.turnTo,
    reset() {
      epoch++;
      panel.reset();
    },
  };
}
