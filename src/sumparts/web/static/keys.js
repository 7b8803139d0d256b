// Keyboard shortcuts. Each is { keys, does, run, repeats }, where `does` is its line in the help.
// The open page sets its own.

import { h } from "./dom.js";
import { dialog } from "./widgets.js";

const NAMES = { ArrowDown: "↓", ArrowUp: "↑", ArrowLeft: "←", ArrowRight: "→", Escape: "Esc" };
export const shortcuts = { page: [], everywhere: [] };

export const kbd = (key) => h("kbd", NAMES[key] ?? key);

export function showShortcuts() {
  const described = [...shortcuts.page, ...shortcuts.everywhere].filter(({ does }) => does);
  dialog(
    "Keyboard shortcuts",
    h(
      "dl.keys",
      described.map(({ keys, does }) => [h("dt", keys.map(kbd)), h("dd", does)]),
    ),
  );
}

/** On a Cyrillic layout a letter key acts by its place, and so do the digits on any layout. */
function keyOf(event) {
  const [, letter, digit] = event.code.match(/^Key(.)$|^Digit(.)$/) ?? [];
  if (digit && !event.shiftKey) return digit;
  if (letter && !/^[ -~]+$/.test(event.key)) return letter.toLowerCase();
  return event.key.length === 1 ? event.key.toLowerCase() : event.key;
}

addEventListener("keydown", (event) => {
  const { target } = event;
  if (document.querySelector("dialog[open]") || event.isComposing) return;
  if (target.matches("input:not([type=checkbox], [type=file]), textarea, select")) {
    if (event.key === "Escape") target.blur();
    return;
  }
  const key = keyOf(event);
  if (event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z")) return;
  if (key === "Enter" && target.matches("a, button, input, summary")) return;
  const found = [...shortcuts.page, ...shortcuts.everywhere].find(({ keys }) => keys.includes(key));
  if (!found) return;
  event.preventDefault();
  // A key held down may move through a list, but never labels one.
  if (!event.repeat || found.repeats) found.run(key);
});
