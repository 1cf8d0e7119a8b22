// Whether the level in hand can be solved, and how well.

import { number } from "../../src/render/html/assets/numbers.js";
import { Engine } from "./engine.js";
import { sentence, statusLine } from "./widgets.js";

const SECONDS = 10;

/** @type {Record<SolutionCount, [string, Result["status"]]>} */
const COUNTS = {
  none: ["No solution", "unsolvable"],
  one: ["Exactly one solution", "solved"],
  some: ["Solvable, perhaps in several ways", "stopped"],
  several: ["More than one solution", "stopped"],
  unknown: ["No solution found in the time", "stopped"],
};

/** @param {Pick<Progress, "cost" | "value">} found */
const measure = ({ cost, value }) => (typeof value === "number" ? `value ${value}` : `cost ${cost}`);

/** @param {Progress} progress */
export function describeProgress(progress) {
  const { expanded, candidates, cost, value, lower_bound: bound } = progress;
  if (candidates !== undefined) return `${number(candidates)} candidates${progress.best ? `, best ${progress.best}` : ""}`;
  const effort = `${number(expanded ?? 0)} states`;
  const best = typeof (value ?? cost) === "number" && `best ${measure(progress)}`;
  return [effort, best, bound && `at least ${bound}`].filter(Boolean).join(", ");
}

/** @type {(verdict: Verdict) => [text: string, tone: Result["status"]]} */
export function describeVerdict(verdict) {
  if ("failure" in verdict) return [sentence(verdict.failure), "unsolvable"];
  if ("solutions" in verdict) return COUNTS[verdict.solutions];
  const { status, optimal } = verdict;
  if (status === "solved") return [`Solvable: ${measure(verdict)}, ${optimal ? "proven optimal" : "or better"}`, status];
  return status === "unsolvable" ? ["Unsolvable", status] : COUNTS.unknown;
}

export function verdictLine() {
  const [engine, status] = [new Engine(), statusLine("verdict")];
  // Progress is not worth reading aloud.
  const setBusy = (/** @type {boolean} */ isBusy) => status.node.setAttribute("aria-busy", `${isBusy}`);
  /** @param {Progress} progress */
  const onprogress = (progress) => status.say(`Searching: ${describeProgress(progress)}`, "quiet");
  return {
    node: status.node,

    /** @param {At} at */
    show(at) {
      setBusy(true);
      status.say("Searching…", "quiet");
      engine.askInstead("judge", { at, count: 1, seconds: SECONDS }, onprogress).then(({ verdicts }) => {
        setBusy(false);
        status.say(...describeVerdict(verdicts[0]));
      }, status.fail);
    },

    forget() {
      engine.forget();
      status.say("");
    },

    /** @param {string} text */
    refuse(text) {
      engine.forget();
      setBusy(false);
      status.say(text, "unsolvable");
    },
  };
}
