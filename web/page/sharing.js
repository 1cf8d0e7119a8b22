// Giving rules to someone else: as a link, or as a game in one file.

import { packedEngine } from "./engine.js";
import { pack, unpack } from "./packing.js";

/** The most text that a link or a file may bring. */
export const MOST_BYTES = 1 << 20;

/** @type {(at: At) => Promise<string>} */
export async function linkTo({ text, level }) {
  if (new Blob([text]).size > MOST_BYTES) throw new Error("a link holds at most 1 MB of text; download the rules instead");
  return `${location.href.split("#")[0]}#v1.${level + 1}.${await pack(text)}`;
}

/**
 * Gives undefined for a fragment that is no link of ours.
 * @type {(fragment: string) => Promise<At | undefined>}
 */
export async function readLink(fragment) {
  const [, version, level, packed] = /^#v(\d+)\.(?:(\d+)\.([\w-]*))?/.exec(fragment) ?? [];
  if (version === undefined) return;
  if (version !== "1") throw new Error("this link is from a later version of the playground");
  const blob = await unpack(packed ?? "", MOST_BYTES).catch((error) => {
    throw new Error(error instanceof RangeError ? "this link holds more than 1 MB of text" : "this link is damaged, or was cut short");
  });
  return { text: await blob.text(), level: Math.max(0, Number(level) - 1) };
}

/** @type {(title: string, text: string) => string} */
export function gameFile(title, text) {
  const template = JSON.parse(document.getElementById("game-template")?.textContent ?? "");
  const page = new DOMParser().parseFromString(template, "text/html");
  page.title = title;
  // With no `<` in it, nothing in the rules can end their element.
  page.getElementById("game")?.append(JSON.stringify({ version: 1, text }).replaceAll("<", "\\u003c"));
  page.getElementById("engine")?.append(packedEngine());
  return `<!doctype html>\n${page.documentElement.outerHTML}`;
}
