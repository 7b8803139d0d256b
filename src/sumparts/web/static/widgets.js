// The parts that several pages are made of.

import { h } from "./dom.js";
import { capitalised, whole } from "./format.js";
import { route } from "./routes.js";

export const card = (title, ...body) => h("section.card", title && h("h2", title), body);
export const note = (...text) => h("p.note", text);
export const empty = (title, ...text) => h("div.empty", h("strong", title), h("p", text));
export const loading = (text = "Loading…") => h("p.loading", { role: "status" }, text);
export const field = (title, control, hint) =>
  h("label.field", h("span", title), control, hint && h("small", hint));

export function failure(error, retry) {
  const message = error.message.replace(/^[a-z]+ /, capitalised);
  return h("div.failure", { role: "alert" }, h("p", message), retry && button("Try again", retry));
}

export const button = (text, onclick, attributes = {}) =>
  h("button", { type: "button", onclick, ...attributes }, text);

export const select = (choices, chosen, attributes) =>
  h(
    "select",
    attributes,
    Object.entries(choices).map(([value, text]) =>
      h("option", { value, selected: value === chosen }, text),
    ),
  );

/** The title of a column of numbers, which are aligned on the right. */
export const numeric = (title) => ({ title, isNumeric: true });

/** Each of `columns` is a title, or what `numeric` makes of one. */
export function table(columns, rows) {
  const kind = (column) => (columns[column].isNumeric ? ".number" : "");
  const head = columns.map((one, column) => h("th" + kind(column), [one.title ?? one]));
  const body = rows.map((row) =>
    h(
      "tr",
      row.map((cell, column) => h("td" + kind(column), [cell])),
    ),
  );
  return h("div.scrolls", h("table", h("thead", h("tr", head)), h("tbody", body)));
}

/** A score on the line from idiomatic to literal, with its interval if it has one. */
export function gauge({ score, low, high }) {
  if (score == null) return null;
  const place = { "--score": score, "--low": low ?? score, "--high": high ?? score };
  return h("span.gauge", { ...place, "aria-hidden": "true" }, h("i"), h("b"));
}

export const sentences = (contexts, lang) =>
  h(
    "ul.sentences",
    { lang },
    contexts.map(([left, match, right]) => h("li", left, match && h("mark", match), right)),
  );

export const phraseLink = (phrase, lang) =>
  h("a", { href: route("explore", { phrase, lang }), lang }, phrase);

export function pager({ offset, limit, total }, go) {
  const last = Math.min(offset + limit, total);
  return h(
    "div.pager",
    h("span.muted", total ? `${whole(offset + 1)}–${whole(last)} of ${whole(total)}` : ""),
    button("Previous", () => go(Math.max(0, offset - limit)), { disabled: !offset }),
    button("Next", () => go(last), { disabled: last >= total }),
  );
}

export function dialog(title, ...body) {
  const box = h(
    "dialog",
    { onclose: () => box.remove(), "aria-label": title },
    h(
      "header",
      h("h2", title),
      button("Close", () => box.close()),
    ),
    body,
  );
  document.body.append(box);
  box.showModal();
  return box;
}

/** A file chooser that also takes a dropped file. */
export function dropZone(text, onFile) {
  const input = h("input", {
    type: "file",
    onchange: () => {
      const [file] = input.files;
      if (file) onFile(file);
      input.value = "";
    },
  });
  return h("label.drop", input, h("strong", "Choose a file"), " or drop it here", h("small", text));
}
