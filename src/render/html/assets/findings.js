// What was found about a level, in words and on boards.

import { stillView } from "./board.js";
import { card, html, prose, quiet } from "./dom.js";
import { bytes, counted, duration, levelName, number } from "./numbers.js";

/** @typedef {[name: string, figure: string | number | false | null | undefined]} Fact */

/** @type {(level: Level) => Result} */
export const resultOf = (level) => ("report" in level ? level.report : level.analysis);

/** @param {Result} result */
export const linkTo = ({ level }) => `#level-${level}`;

/** @param {Level} level */
function verdict(level) {
  const { status, cost, value } = resultOf(level);
  if (status === "unsolvable") return "Unsolvable";
  if (status === "stopped") return "Stopped with no solution yet";
  if (level.pencil) return "Solved";
  // An analysis calls a level solved only with a proof.
  const isProven = !("report" in level) || level.report.optimal;
  return `Solved: ${value === null ? `cost ${cost}` : `value ${value}`}, ${isProven ? "" : "not "}proven optimal`;
}

/** @type {(report: SolveResult) => Fact[]} */
const reportFacts = (report) => [
  ["Moves", report.status === "solved" && report.moves?.length],
  ["Lower bound", !report.optimal && (report.lower_bound || null)],
  ["Strategy", report.strategy],
  ["Heuristic", report.heuristic !== "none" && report.heuristic],
  ["Nodes expanded", report.expanded],
  ["Time", duration(report.seconds)],
  ["Memory", report.peak_bytes > 0 && bytes(report.peak_bytes)],
];

/** @param {string[] | null | undefined} items */
const listed = (items) => items && (items.join(", ") || "none");

/**
 * The first cell of each piece, by name.
 * @param {Piece[]} pieces
 */
function pieceList(pieces) {
  const names = [...new Set(pieces.map(({ name }) => name))];
  /** @param {string} name */
  const places = (name) => pieces.filter((piece) => piece.name === name).map(({ cells }) => cells[0]);
  return names.map((name) => `${name} at ${places(name).join(" ")}`).join(", ");
}

/** @type {(of: AnalyzeResult) => Fact[]} */
function clueFacts({ status, unique, spare_clues: spare }) {
  if (unique === null) return [["Solutions", "unknown"]];
  if (!unique) return [["Solutions", status === "solved" ? "several" : "none"]];
  return [["Solutions", "one"], ["Spare clues", spare?.length ?? "unknown"]];
}

/**
 * What an analysis says of a pencil puzzle.
 * @type {(stage: Stage, analysis: AnalyzeResult, stills: Stills["clues"]) => (HTMLElement | null)[]}
 */
function clueCards(stage, { differing_cells: differing, spare_clues: spare, conflict }, stills) {
  /** @type {(title: string, still: Still | null | undefined, remark: string, lines: string[]) => HTMLElement | null} */
  const shown = (title, still, remark, lines) =>
    still ? card(title, stillView(stage, still), quiet(remark), ...lines.map((line) => html("p", {}, line))) : null;
  const rules = (conflict?.rules ?? []).map(({ line, rule, part }) => `Line ${line}${part ? `, ${part}` : ""}: ${rule}`);
  return [
    shown("Another solution", stills?.rival, "Marked: where it differs from the first.", [`${listed(differing)}`]),
    shown("Spare clues", stills?.spare, "Any one can go, and the solution stays unique.", [`${listed(spare)}`]),
    shown("Conflict", stills?.conflict, "No board fits these clues and rules.", [`Clues: ${listed(conflict?.clues)}`, ...rules]),
  ];
}

/**
 * A figure that a limit kept from being worked out is null.
 * @type {(of: AnalyzeResult) => Fact[]}
 */
function analysisFacts(of) {
  if (of.differing_cells) return clueFacts(of);
  const judged = of.heuristics?.map((it) => `${it.name} ${it.overestimates ? "overestimates" : "is admissible"}`);
  /** @type {Fact[]} */
  const always = [
    ["States", of.all_states ? of.states : `at least ${number(of.states)}`],
    ["Unused moves", listed(of.unused_moves)],
  ];
  /** @type {Fact[]} */
  const ifSolvable = [
    ["Needed moves", listed(of.needed_moves)],
    ["Cheapest solutions", of.shortest_solutions],
    ["Dead ends", of.dead_ends],
    ["Heuristics on this level", Boolean(judged?.length) && listed(judged)],
    ["Spare pieces", of.spare_pieces?.length],
    ["Forcing pieces", of.forcing_pieces?.length || false],
    ["Undecided pieces", of.undecided_pieces?.length || false],
  ];
  const facts = of.status === "unsolvable" ? always : [...always, ...ifSolvable];
  return facts.map(([name, figure]) => [name, figure ?? "unknown"]);
}

/** @param {Level} level */
export function summary(level) {
  const result = resultOf(level);
  const link = html("a", { href: linkTo(result), title: "A link to this level" }, levelName(result));
  const outcome = html("strong", { class: `verdict ${result.status}` }, verdict(level));
  const facts = ("report" in level ? reportFacts(level.report) : analysisFacts(level.analysis)).map(
    ([name, figure]) =>
      figure || figure === 0 ? html("div", {}, html("dt", {}, name), html("dd", {}, number(figure))) : null,
  );
  return html(
    "section",
    { class: "card stack" },
    html("div", { class: "row" }, html("h2", {}, link), outcome),
    result.reason && quiet("report" in level ? "Reason: " : "Partial: ", prose(result.reason)),
    html("dl", { class: "facts" }, facts),
  );
}

/**
 * The way to a board, which is listed once it is asked for.
 * @type {(position: Position, phrases?: string[] | null) => HTMLElement | false}
 */
function routeTo({ moves }, phrases) {
  const route = html("details", {}, html("summary", {}, `${counted(moves.length, "move")} from the start`));
  const list = () => html("ol", { class: "route" }, (phrases ?? moves).map((move) => html("li", {}, move)));
  route.addEventListener("toggle", () => route.append(list()), { once: true });
  return moves.length > 0 && route;
}

/** @param {Piece[]} spots */
const spotList = (spots) => spots.map(({ name, cells }) => `${name} at ${cells.join(" ")}`).join(", ");

/** @type {(stage: Stage, why: Diagnosis, stills: NonNullable<Stills["why"]>, route: string[] | null) => (HTMLElement | false | null)[]} */
function diagnosisCards(stage, { proof, culprits, nearest, unmet, player, unreached, edits, all_edits }, stills, route) {
  const failures = (unmet ?? []).map(({ condition, gap, places }) =>
    html("p", {}, html("code", {}, condition), `: ${spotList(places) || `out by ${gap}`}`),
  );
  const blamed = culprits.length > 0 && [
    stillView(stage, stills.culprits),
    quiet("Marked: what can never be right."),
    html("p", {}, spotList(culprits)),
  ];
  const noEdit = all_edits ? "None of those tried makes it solvable." : "None was found, but some are left untried.";
  return [
    card("Why it is unsolvable", html("p", {}, "Proof: ", prose(proof)), blamed),
    nearest &&
      stills.nearest &&
      card(
        "Nearest to the goal",
        stillView(stage, stills.nearest),
        quiet("Still unmet, and marked:"),
        failures,
        routeTo(nearest, route),
      ),
    stills.unreached &&
      Boolean(unreached?.length) &&
      card("Never reached", stillView(stage, stills.unreached), quiet(`Marked: where ${player} never stands.`)),
    edits.length === 0 && card("Single edits", quiet(noEdit)),
    ...edits.map(({ edit, cost, optimal }, index) => {
      const remark = quiet(`The level is then solvable, at cost ${cost}${optimal ? "" : " or less"}.`);
      return card(`Edit: ${edit}`, stillView(stage, stills.edits[index]), remark);
    }),
  ];
}

/**
 * A board for each finding, with its cells marked.
 * @type {(stage: Stage, analysis: AnalyzeResult, stills: Stills) => HTMLElement | false}
 */
export function findingCards(stage, analysis, stills) {
  const { routes } = stills;

  /** @type {(title: string, still: Still | null, position: Position | null, remark: string, route?: string[] | null) => HTMLElement | null} */
  const reached = (title, still, position, remark, route) =>
    still && position && card(title, stillView(stage, still), quiet(remark), routeTo(position, route));

  /** @type {(title: string, still: Still | null, pieces: Piece[] | null, remark: string) => HTMLElement | null} */
  const removable = (title, still, pieces, remark) =>
    still && pieces && card(title, stillView(stage, still), quiet(remark), html("p", {}, pieceList(pieces)));
  /** @param {Position | null} position */
  const changes = (position) =>
    position?.moves.length ? "Marked: what differs from the start." : "This is the level's own start.";

  const { nearest_dead_end: deadEnd, hardest_start: hardest, why_unsolvable: why } = analysis;
  const skipped = [...new Set(analysis.forcing_pieces?.flatMap((piece) => piece.skipped_moves))].join(", ");
  const forcing = `Without one of them the optimum stays, but a needed move can be skipped: ${skipped}.`;
  const cards = [
    ...clueCards(stage, analysis, stills.clues),
    ...(why && stills.why ? diagnosisCards(stage, why, stills.why, routes.nearest) : []),
    analysis.status === "solved" &&
      reached("Nearest dead end", stills.dead_end, deadEnd, "Marked: the move that spoils the level.", routes.dead_end),
    reached(`Hardest start: cost ${hardest?.cost}`, stills.hardest, hardest, changes(hardest), routes.hardest),
    removable("Spare pieces", stills.spare, analysis.spare_pieces, "Any one can go, and the optimum stays."),
    removable("Forcing pieces", stills.forcing, analysis.forcing_pieces, forcing),
    removable("Undecided pieces", stills.undecided, analysis.undecided_pieces, "These may or may not be spare."),
    ...(analysis.heuristics ?? []).map(({ name, estimate, position }, index) => {
      const remark = `It says ${estimate}, but the cost left is ${position?.cost}. ${changes(position)}`;
      return reached(`Where ${name} overestimates`, stills.overestimates[index], position, remark);
    }),
  ].filter(Boolean);
  return cards.length > 0 && html("div", { class: "findings" }, cards);
}
