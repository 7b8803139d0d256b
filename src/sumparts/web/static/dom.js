// Building pages. Text only ever becomes text nodes: nothing here parses markup.

const SVG_TAGS = new Set(["svg", "g", "circle", "path", "text"]);

/** h("a.quiet", {href, onclick}, "text", [more]) */
export function h(name, ...children) {
  const [tag, ...classes] = name.split(".");
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  element.classList.add(...classes.filter(Boolean));
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (key.startsWith("--")) element.style.setProperty(key, value);
    else if (value !== false && value != null)
      element.setAttribute(key, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const fixed = (value, places = 2) => value?.toFixed(places).replace("-", "−") ?? "–";
export const whole = (value) => value?.toLocaleString("en") ?? "–";
export const counted = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;

export const capitalised = (text) => text[0].toUpperCase() + text.slice(1);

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

/** Columns whose title ends in "#" hold numbers. */
export function table(titles, rows) {
  const kind = (column) => (titles[column].endsWith("#") ? ".number" : "");
  const head = titles.map((title, column) => h("th" + kind(column), title.replace(/#$/, "")));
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

export function route(path, values = {}) {
  const query = queryString(values);
  return `#/${path}${query && "?"}${query}`;
}

export function queryString(values) {
  const pairs = Object.entries(values).flatMap(([key, value]) =>
    [value].flat().map((v) => [key, v]),
  );
  return new URLSearchParams(pairs.filter(([, value]) => value || value === 0)).toString();
}

export function pager({ offset, limit, total }, go) {
  const last = Math.min(offset + limit, total);
  return h(
    "div.pager",
    h("span.muted", total ? `${whole(offset + 1)}–${whole(last)} of ${whole(total)}` : ""),
    button("Previous", () => go(Math.max(0, offset - limit)), { disabled: !offset }),
    button("Next", () => go(last), { disabled: last >= total }),
  );
}

/**
 * Show what `make` resolves to, or why it failed, and then call `onShown`.
 * Only the latest call for a place counts.
 */
export async function show(place, make, waiting, onShown) {
  const turn = (place.turn = Symbol());
  place.ariaBusy = "true";
  if (waiting) fill(place, loading(waiting));
  let content;
  try {
    content = await make(() => place.turn === turn);
  } catch (error) {
    content = failure(error, error.passing && (() => show(place, make, waiting, onShown)));
  }
  if (place.turn !== turn) return;
  place.ariaBusy = "false";
  fill(place, content);
  onShown?.();
}

export function lazy(make, waiting = "Loading…") {
  const place = h("div");
  show(place, make, waiting);
  return place;
}

let toastTimer;
export function toast(text, kind = "") {
  const place = document.querySelector("#toast");
  fill(place, h(`div.${kind}`, text));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => fill(place), kind ? 8000 : 2500);
}

/** An event handler that tells the user if it fails. */
export const reporting = (action) => async (event) => {
  try {
    await action(event);
  } catch (error) {
    toast(error.message, "bad");
  }
};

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
