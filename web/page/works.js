// The visitor's own rules files. Nothing but an edit of one of them ever changes it.

import { keys, recall, remember } from "./storage.js";

/**
 * @typedef {object} Work
 * @property {string} id `work:` and a time for the visitor's own; else `puzzle:` or `link:` and a name.
 * @property {string} text
 */

/** @param {Work} work */
export const isOwn = ({ id }) => id.startsWith("work:");

/** The latest first. */
export function ownWorks() {
  const works = keys("work:").sort().reverse().map((id) => ({ id, text: recall(id) }));
  return works.filter(({ text }) => typeof text === "string");
}

/** @param {Work} work */
export const titleOf = ({ text }) => /^puzzle +"(.{1,80})"/m.exec(text)?.[1] ?? "Untitled";

/** @param {Work} work */
export const begunAt = ({ id }) => new Date(Number(id.split(":")[1]));

/**
 * Keeps a new text for a work. It becomes a work of its own if the old one was not the visitor's, or
 * has since been changed in another tab.
 * @type {(old: Work | undefined, text: string) => { work: Work, isKept: boolean }}
 */
export function save(old, text) {
  const isUnchanged = old && isOwn(old) && [old.text, undefined].includes(recall(old.id));
  const id = isUnchanged ? old.id : `work:${Date.now()}:${Math.random().toString(36).slice(2, 8)}`;
  return { work: { id, text }, isKept: remember(id, text) };
}

/** @param {Work} work */
export function discard({ id }) {
  for (const key of [id, `place:${id}`]) remember(key, undefined);
}
