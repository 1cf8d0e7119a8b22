// What a page is given to draw. The Rust beside this folder writes it, and docs/commands.md explains the results.

/** A cell by its place in reading order, from 0. */
type CellIndex = number;
/** An index into `Stage.figures`, and where that figure stands. */
type Placed = [figure: number, cell: CellIndex];
/** Where a sprite is, and whether it is seen. */
type Pose = [cell: CellIndex, isShown: 0 | 1];
type Point = [x: number, y: number];
/** In digits, because JavaScript's numbers are too narrow. */
type Counters = string[];

/** What all the boards of one level have in common. */
interface Stage {
  bounds: [left: number, top: number, width: number, height: number];
  /** From the centre of one column, and of one row, to the next. */
  pitch: Point;
  columns: number;
  /** The first and the last row, and column, that are drawn. */
  extent: [rows: [number, number], columns: [number, number]];
  /** Markup, with an empty group for each layer. */
  backdrop: string;
  /** The outline of a cell, as a path. */
  tile: string;
  figures: { svg: string; layer: number }[];
  start: Placed[];
  counters: string[];
  goal: Still | null;
}

/** A board, as it differs from the start. */
interface Still {
  /** Indices into `Stage.start`. */
  gone: number[];
  added: Placed[];
  counters: Counters;
  marked: CellIndex[];
}

interface Timeline {
  /** The sprites that follow those of `Stage.start`. They begin unseen. */
  spare: Placed[];
  counters: Counters;
  /** One for each link of a move. */
  frames: [changes: [sprite: number, ...Pose][], counters: Counters][];
  /** For each move that was drawn, how many frames have passed when it ends, and its cells. */
  moves: [end: number, cells: CellIndex[]][];
  /** The limit that kept the later moves from being drawn. */
  stop: string | null;
}

type NodeKind = "shortest" | "goal" | "dead" | "other";

interface Graph {
  nodes: { depth: number; place: number; kind: NodeKind; still: Still }[];
  edges: [from: number, to: number, isShortest: 0 | 1][];
}

/** Something to draw, or why there is none. */
type Drawn<T> = { drawn: T } | { left_out: string };

interface States {
  chart: Drawn<{ layers: number[]; complete: boolean }>;
  graph: Drawn<Graph>;
}

interface Effort {
  expanded: number;
  seconds: number;
  peak_bytes: number;
}

interface Result extends Effort {
  level: number;
  title: string | null;
  status: "solved" | "unsolvable" | "stopped";
  cost: number | null;
  value: number | null;
  moves: string[] | null;
  reason: string | null;
}

interface SolveResult extends Result {
  optimal: boolean;
  lower_bound: number | null;
  strategy: string;
  heuristic: string;
}

interface Position {
  cost: number | null;
  moves: string[];
}

interface Piece {
  name: string;
  cells: string[];
}

interface Diagnosis {
  proof: string;
  culprits: Piece[];
  nearest: Position | null;
  unmet: { condition: string; gap: number; places: Piece[] }[] | null;
  player: string | null;
  unreached: string[] | null;
  edits: { edit: string; cost: number; optimal: boolean }[];
  all_edits: boolean;
}

interface AnalyzeResult extends Result {
  states: number;
  all_states: boolean;
  shortest_solutions: string | null;
  dead_ends: number | null;
  unused_moves: string[] | null;
  needed_moves: string[] | null;
  nearest_dead_end: Position | null;
  hardest_start: Position | null;
  spare_pieces: Piece[] | null;
  forcing_pieces: (Piece & { skipped_moves: string[] })[] | null;
  why_unsolvable: Diagnosis | null;
  undecided_pieces: Piece[] | null;
  heuristics: { name: string; overestimates: boolean; estimate: number | null; position: Position | null }[] | null;
  unique: boolean | null;
  differing_cells: string[] | null;
  spare_clues: string[] | null;
  conflict: { clues: string[]; rules: { line: number; rule: string; part: string | null }[] } | null;
}

/** The boards that an analysis points to. */
interface Stills {
  dead_end: Still | null;
  hardest: Still | null;
  spare: Still | null;
  /** The moves to some of these boards, in phrases. */
  routes: Record<"dead_end" | "hardest" | "nearest", string[] | null>;
  forcing: Still | null;
  undecided: Still | null;
  why: { culprits: Still; nearest: Still | null; unreached: Still | null; edits: Still[] } | null;
  overestimates: (Still | null)[];
  clues: { rival: Still | null; spare: Still | null; conflict: Still | null } | null;
}

type Findings = { report: SolveResult } | { analysis: AnalyzeResult; stills: Stills };
type Level = Findings & { pencil: boolean; stage: Stage; timeline: Timeline; phrases: string[]; states: States | null };

interface Trial extends SolveResult {
  contender: string;
  applies: boolean;
}

interface Totals {
  objective: boolean;
  contenders: (Effort & { name: string; levels: number[] })[];
}
