// What the page asks of the engine, and what it is told. The Rust in ../engine answers.

/** A level of a rules file, counted from 0, and the moves that have been made on it. */
interface At {
  text: string;
  level: number;
  moves?: string[];
}

type Way = "up" | "down" | "left" | "right" | "upleft" | "upright" | "downleft" | "downright";
type Action =
  | { arrow: Way }
  | { tap: CellIndex }
  | { drag: [from: CellIndex, to: CellIndex | null, Way] }
  | { play: string }
  | "confirm"
  | "cancel"
  | "undo"
  | "restart";
type Edit = { paint: [CellIndex, glyph: string] } | { fence: [CellIndex, Way] } | { edge: Way };

interface Problem {
  severity: "error" | "warning";
  cause: string;
  help?: string | null;
  note?: string | null;
  /** The column is in characters, and both count from 1. */
  place?: { line: number; column: number; text: string } | null;
}

interface Outline {
  problems: Problem[];
  /** Null if the rules have an error. */
  levels: { title: string | null; line: number | null }[] | null;
}

interface Offer {
  move: string;
  label: string;
  cells: CellIndex[];
}

interface Picture {
  /** A part of a report page, with a `Stage` and a `Timeline`. */
  scene: string;
  /** Those that can be pointed at. */
  cells: CellIndex[];
  hex: boolean;
}

interface View extends Picture {
  /** The same for equal boards. */
  key: string;
  moves: string[];
  cost: number;
  value: number | null;
  won: boolean;
  stuck: boolean;
  cursor: CellIndex | null;
  held: CellIndex[];
  targets: CellIndex[];
  /** What the last action could have meant. */
  options: Offer[];
  legal: Offer[];
  /** The moves that have nothing to point at. */
  bare: Offer[];
  /** Only in a pencil puzzle. */
  keypad: { glyph: string | null; name: string; move: string; held: boolean }[] | null;
  breaches: { text: string; cells: CellIndex[] }[];
  trouble: string | null;
}

interface Canvas extends Picture {
  brushes: { name: string; glyph: string; svg: string }[];
  fences: boolean;
  /** The level by itself, as text. */
  copy: string | null;
}

type SolutionCount = "none" | "one" | "some" | "several" | "unknown";
type Verdict = Pick<SolveResult, "status" | "optimal" | "cost" | "value"> | { solutions: SolutionCount } | { failure: string };

interface Solved {
  status: Result["status"];
  /** The move to make on each board of the solution, by its key. */
  plan: [key: string, Offer][];
  page: string | null;
}

interface Wishes {
  count: number;
  seed: number;
  min_cost: number | null;
  max_cost: number | null;
  unique: boolean;
  no_spare_pieces: boolean;
  vary_walls: boolean;
  vary_counts: boolean;
}

/** How a search is going. */
interface Progress {
  expanded?: number;
  cost?: number | null;
  value?: number | null;
  lower_bound?: number;
  candidates?: number;
  /** The cost or value of the best candidate. */
  best?: number | null;
  /** The text of a level that has just been generated. */
  made?: string | null;
  /** Those that have just been reached. */
  verdicts?: Verdict[];
}

interface Requests {
  catalogue: [{}, { name: string; title: string; text: string; pencil: boolean }[]];
  check: [{ text: string }, Outline];
  import: [{ text: string; name: string; bytes: number[] }, string];
  playable: [{ text: string; seconds: number }, { text: string; left_out: number[] }];
  open: [{ at: At }, View];
  act: [{ action: Action }, View];
  sketch: [{ at: At }, Canvas];
  edit: [{ at: At; edits: Edit[] }, string];
  solve: [{ at: At; seconds: number; aim: "plan" | "page" }, Solved];
  analyze: [{ at: At; seconds: number }, { page: string }];
  generate: [{ at: At; seconds: number; wishes: Wishes }, { made: string | null; shortfall?: string | null }];
  hint: [{ at: At; seconds: number }, { kind: "forced" | "free" | "mistake" | "finished" | "unsolvable"; offer: Offer | null }];
  judge: [{ at: At; count: number; seconds: number }, { verdicts: Verdict[] }];
}

/** One of the tabs beside the editor. */
interface Panel {
  node: HTMLElement;
  show(at: At): void;
  /** Says whether it had a use for the key. */
  key?(event: KeyboardEvent): boolean;
  hide?(): void;
}

/** The text of worker.js, which the bundler puts in. */
declare const WORKER_SCRIPT: string;

/** By level, the moves that have been made on it. */
type Games = Record<number, string[] | undefined>;
