// Small parts that the panels share.

import { html, prose, refill } from "../../src/render/html/assets/dom.js";
import { isAbort } from "./engine.js";

/** @type {(label: string, onclick: () => void, attributes?: Record<string, string>) => HTMLButtonElement} */
export const button = (label, onclick, attributes = {}) => html("button", { ...attributes, onclick }, label);

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (/[.…!?]$/.test(text) ? "" : ".");

/**
 * A line that says how things stand, and is read aloud when it changes.
 * @param {string} name
 */
export function statusLine(name) {
  const node = html("p", { id: name, class: "status", role: "status" });
  /** @type {(text: string, tone?: "" | "quiet" | Result["status"]) => void} */
  const say = (text, tone = "") => {
    node.className = `status ${tone}`;
    node.title = text;
    refill(node, text && prose(text));
  };
  /** @param {unknown} error */
  const fail = (error) => {
    if (!isAbort(error)) say(sentence(error instanceof Error ? error.message : `${error}`), "unsolvable");
  };
  return { node, say, fail };
}

/**
 * The data in a part of a report page.
 * @param {string} part
 */
export const dataOf = (part) => JSON.parse(part.slice(part.indexOf(">") + 1, part.lastIndexOf("<")));

/** @type {(name: string, type: string, text: string) => void} */
export function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  html("a", { href, download: name }).click();
  setTimeout(URL.revokeObjectURL, 60_000, href);
}

/**
 * How to play, as the remarks at the top of a rules file say.
 * @param {string} text
 */
export const introduction = (text) => (/^(#.*\n)*/.exec(text.slice(0, 2000))?.[0] ?? "").replace(/^#+ ?/gm, "").replace(/\s+/g, " ").trim();

/**
 * Gives a panel the keys that are pressed within `area`, or with nothing in focus.
 * @type {(area: Element, panel: () => Panel) => void}
 */
export function forwardKeys(area, panel) {
  document.addEventListener("keydown", (event) => {
    const { target, key } = event;
    if (!(target instanceof Element) || event.defaultPrevented || event.altKey) return;
    const isOurs = target === document.body || area.contains(target);
    const isPress = (key === "Enter" || key === " ") && target.matches("button, summary");
    const isShortcut = (event.ctrlKey || event.metaKey) && key !== "z";
    if (isOurs && !isPress && !isShortcut && !target.matches("input, select") && panel().key?.(event)) event.preventDefault();
  });
}

/**
 * The arrows, and the diagonals of a keypad.
 * @type {Record<string, Way | undefined>}
 */
export const WAYS = {
  ArrowUp: "up",
  ArrowDown: "down",
  ArrowLeft: "left",
  ArrowRight: "right",
  Home: "upleft",
  PageUp: "upright",
  End: "downleft",
  PageDown: "downright",
};
