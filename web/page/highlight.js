// Syntax highlighting, from the TextMate grammar that other editors use.

import { HighlightStyle, StreamLanguage, syntaxHighlighting } from "@codemirror/language";
import { tags } from "@lezer/highlight";

import grammar from "../../editors/gridrule.tmLanguage.json";

/** A longer line stays plain, since every pattern is tried at every place in it. */
const LONGEST_LINE = 400;

/**
 * @typedef {Record<string, { name: string } | undefined>} Captures
 * @typedef {{ name?: string, include?: string, match?: string, begin?: string, end?: string, captures?: Captures, beginCaptures?: Captures, patterns?: Rule[] }} Rule
 */

/** By the first word of a scope. */
const STYLES = {
  comment: tags.comment,
  string: tags.string,
  constant: tags.atom,
  keyword: tags.keyword,
  storage: tags.keyword,
  support: tags.standard(tags.name),
  entity: tags.definition(tags.name),
  variable: tags.definition(tags.name),
  invalid: tags.invalid,
};

/** @type {Record<string, Rule>} */
const repository = grammar.repository;
/** @type {Map<string, RegExp>} */
const compiled = new Map();

/** @type {(rule: Rule) => Rule[]} */
const within = ({ patterns = [] }) =>
  patterns.map((it) => (it.include ? repository[it.include.slice(1)] : it)).flatMap((it) => (it.match || it.begin ? it : within(it)));

/** @type {(source: string, line: string, at: number) => RegExpExecArray | null} */
function matchAt(source, line, at) {
  const pattern = compiled.get(source) ?? new RegExp(source, "dy");
  compiled.set(source, pattern);
  pattern.lastIndex = at;
  return pattern.exec(line);
}

/**
 * The scope of each character of a line.
 * @param {string} line
 * @param {Rule[]} open The rules that have begun and not ended, which it brings up to date.
 */
function scopes(line, open) {
  /** @type {(string | undefined)[]} */
  const names = Array(line.length);
  for (let at = 0; at <= line.length; ) {
    const inner = open[open.length - 1];
    const end = inner.end ? matchAt(inner.end, line, at) : null;
    const rule = end ? open.pop() : within(inner).find((it) => matchAt(it.match ?? it.begin ?? "", line, at)?.[0]);
    const found = end ?? (rule && matchAt(rule.match ?? rule.begin ?? "", line, at));
    const length = found?.[0].length ?? 1;
    names.fill(rule?.name ?? inner.name, at, at + length);
    for (const [group, capture] of Object.entries((!end && (rule?.captures ?? rule?.beginCaptures)) || {})) {
      names.fill(capture?.name, ...(found?.indices?.[Number(group)] ?? [0, 0]));
    }
    if (rule?.begin && !end) open.push(rule);
    at += length;
  }
  return names;
}

const language = StreamLanguage.define({
  tokenTable: Object.fromEntries(Object.entries(STYLES).map(([scope, tag]) => [`${scope}Scope`, tag])),
  languageData: { commentTokens: { line: "#" } },
  /** @returns {{ open: Rule[], styles: (string | null)[] }} */
  startState: () => ({ open: [grammar], styles: [] }),
  token(stream, state) {
    if (stream.sol()) {
      const names = stream.string.length > LONGEST_LINE ? [] : scopes(stream.string, state.open);
      const kinds = Array.from(names, (name) => (name === "keyword.operator.gridrule" ? "" : (name?.split(".")[0] ?? "")));
      state.styles = kinds.map((kind) => (kind in STYLES ? `${kind}Scope` : null));
    }
    const style = state.styles[stream.pos];
    while (!stream.eol() && state.styles[stream.pos] === style) stream.next();
    return style ?? null;
  },
});

const colours = HighlightStyle.define(Object.entries(STYLES).map(([scope, tag]) => ({ tag, class: `is-${scope}` })));

export const highlighting = [language, syntaxHighlighting(colours)];
