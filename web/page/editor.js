// The rules in CodeMirror, with their problems at their places and listed below.

import { defaultKeymap, history, historyKeymap, undo } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";

import { html, prose, refill } from "../../src/render/html/assets/dom.js";
import { highlighting } from "./highlight.js";

const MOST_PROBLEMS = 50;

/** @param {Problem} problem */
const explained = ({ cause, note, help }) => [cause, note, help].filter(Boolean).join("\n");

/** @param {(isTyped: boolean) => void} onchange Not called for `load`. */
export function editor(onchange) {
  const extensions = [
    lineNumbers(),
    lintGutter(),
    history(),
    highlightSpecialChars(),
    highlightActiveLine(),
    bracketMatching(),
    highlighting,
    // Tab is left to the browser, so that it leads out of the editor.
    keymap.of([...defaultKeymap, ...historyKeymap, ...lintKeymap]),
    EditorView.contentAttributes.of({ "aria-label": "Rules and levels" }),
    EditorView.updateListener.of((update) => update.docChanged && onchange(update.view.hasFocus)),
  ];
  const view = new EditorView();
  const list = html("ul", { id: "problems", "aria-live": "polite" });
  const text = () => view.state.doc.toString();

  /** @param {Problem} problem */
  function span({ place }) {
    if (!place) return { from: 0, to: 0 };
    const line = view.state.doc.line(Math.min(place.line, view.state.doc.lines));
    const from = line.from + [...line.text].slice(0, place.column - 1).join("").length;
    return { from, to: Math.min(line.to, from + place.text.length) };
  }

  /** @param {Problem} problem */
  function entry(problem) {
    const onclick = () => {
      const { from, to } = span(problem);
      view.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
      view.focus();
    };
    const place = html("button", { class: problem.severity, onclick }, problem.place ? `Line ${problem.place.line}` : problem.severity);
    return html("li", {}, place, html("div", {}, explained(problem).split("\n").map((line) => html("p", {}, prose(line)))));
  }

  return {
    node: html("section", { class: "card rules" }, view.dom, list),
    text,
    undo: () => void undo(view),
    line: () => view.state.doc.lineAt(view.state.selection.main.head).number,

    /**
     * Begins another document, with no history.
     * @param {string} doc
     */
    load: (doc) => view.setState(EditorState.create({ doc, extensions })),

    /**
     * Changes only the stretch that differs, which keeps the selection and the scrolling.
     * @param {string} wanted
     */
    replace(wanted) {
      const old = text();
      let [from, tail] = [0, 0];
      const shared = Math.min(old.length, wanted.length);
      while (from < shared && old[from] === wanted[from]) from++;
      while (from + tail < shared && old.at(-1 - tail) === wanted.at(-1 - tail)) tail++;
      const changes = { from, to: old.length - tail, insert: wanted.slice(from, wanted.length - tail) };
      if (old !== wanted) view.dispatch({ changes });
    },

    /** @param {Problem[]} all */
    report(all) {
      const problems = all.slice(0, MOST_PROBLEMS);
      const diagnostics = problems.map((it) => ({ ...span(it), severity: it.severity, message: explained(it) }));
      view.dispatch(setDiagnostics(view.state, diagnostics));
      refill(list, problems.map(entry));
    },
  };
}
