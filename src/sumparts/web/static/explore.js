// Explore: one phrase in depth, the idioms of a text, or the scores of a list.

import { fetchFile, get, save, send } from "./api.js";
import { h } from "./dom.js";
import { explanation } from "./explanation.js";
import { show } from "./feedback.js";
import { counted, fixed } from "./format.js";
import { shortcuts } from "./keys.js";
import { route } from "./routes.js";
import {
  button,
  card,
  dropZone,
  empty,
  gauge,
  note,
  numeric,
  phraseLink,
  table,
} from "./widgets.js";

const TABS = { "": ["Phrase", phraseTab], text: ["Text", textTab], list: ["List", listTab] };
const EXAMPLES = {
  en: ["couch potato", "red tape", "climate change", "night owl", "deadline"],
  ru: ["горячая точка", "атом водорода"],
};
const EXAMPLE_TEXT =
  "After months of red tape, the think tank finally published its report on climate change. " +
  "Its author, a night owl, called the tax break a cash cow and said there is no silver bullet.";
const LISTED_FINDINGS = 500;
let draft = "";

export function explorePage(place) {
  const part = Object.hasOwn(TABS, place.part) ? place.part : "";
  const tabs = Object.entries(TABS).map(([name, [title]]) =>
    h("a", { href: route(`explore/${name}`), "aria-current": name === part && "page" }, title),
  );
  const body = h("div.stack", TABS[part][1](place));
  const focus = () => {
    const control = body.querySelector("input, textarea");
    control.focus();
    control.select();
  };
  shortcuts.page = [{ keys: ["/"], does: "Go to the input", run: focus }];
  return [h("div.heading", h("h1", "Explore"), h("div.tabs", tabs)), body];
}

function phraseTab({ session, query: { phrase = "", lang } }) {
  const input = h("input.large", {
    type: "search",
    value: phrase,
    required: true,
    maxlength: 200,
    autocapitalize: "off",
    placeholder: "A noun phrase",
    "aria-label": "Phrase",
    "data-focus": !phrase,
  });
  const onsubmit = (event) => {
    event.preventDefault();
    location.hash = route("explore", { phrase: input.value.trim() });
  };
  const result = h("div.stack");
  if (phrase) {
    document.title = `${phrase} · sumparts`;
    const asked = { phrase, lang };
    const make = async () =>
      explanation(await get("explain", { ...asked, examples: 0 }), asked, session);
    show(result, make, "Scoring…");
  } else {
    const examples = session.models.flatMap((model) => EXAMPLES[model.lang] ?? []);
    result.append(
      empty(
        "Is a phrase the sum of its parts?",
        "Type one to see how literal it is, which of its words is to blame, and the evidence.",
      ),
      h(
        "p.chips.centred",
        examples.map((example) => phraseLink(example)),
      ),
    );
  }
  return [h("form.row", { onsubmit }, input, h("button.primary", "Score")), result];
}

function textTab() {
  const result = h("div.stack");
  const scan = () => {
    const text = area.value;
    show(result, async () => findings(text, await send("POST", "scan", { text })), "Reading…");
  };
  const area = h(
    "textarea",
    {
      rows: 7,
      required: true,
      placeholder: "Paste a text",
      "aria-label": "Text",
      "data-focus": true,
      oninput: () => (draft = area.value),
      onpaste: () => setTimeout(scan),
      onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && scan(),
    },
    draft,
  );
  const onsubmit = (event) => {
    event.preventDefault();
    scan();
  };
  const tryExample = () => {
    area.value = draft = EXAMPLE_TEXT;
    scan();
  };
  if (draft) scan();
  return [
    h(
      "form.stack",
      { onsubmit },
      area,
      h("div.row", h("button.primary", "Find idioms"), button("Try an example", tryExample)),
    ),
    result,
  ];
}

function findings(text, found) {
  if (!found.length)
    return empty("No idioms found", "Every phrase here looks literal, or is new to the model.");
  const letters = Array.from(text); // Offsets count code points.
  let reached = 0;
  const pieces = found.map(({ start, end, phrase, score, literal_here }) => {
    const before = letters.slice(reached, start).join("");
    reached = end;
    const title = `${phrase}: ${fixed(score)} in general, ${fixed(literal_here)} here`;
    const mark = h(
      literal_here < 0.5 ? "mark" : "mark.literal",
      letters.slice(start, end).join(""),
    );
    return [before, h("a", { href: route("explore", { phrase }), title }, mark)];
  });
  const rows = found
    .slice(0, LISTED_FINDINGS)
    .map((one) => [
      phraseLink(one.phrase),
      `${one.line}:${one.column}`,
      [gauge(one), fixed(one.score)],
      fixed(one.literal_here),
    ]);
  return h(
    "div.columns",
    card(
      null,
      h("p.marked", pieces, letters.slice(reached).join("")),
      note(h("mark", "Idiomatic here"), " ", h("mark.literal", "Often an idiom, but literal here")),
    ),
    card(
      counted(found.length, "finding"),
      table(["Phrase", ...["Place", "Score", "Literal here"].map(numeric)], rows),
      found.length > rows.length && note(`The first ${LISTED_FINDINGS} are listed.`),
    ),
  );
}

function listTab() {
  const result = h("div");
  const score = (file) =>
    show(
      result,
      async () => {
        const scored = await fetchFile("score/file", {}, file);
        save(scored);
        return card(
          null,
          h(
            "div.heading",
            h("p", "Downloaded ", h("strong", scored.name)),
            button("Download again", () => save(scored)),
          ),
          scored.notes.map((text) => note(text)),
        );
      },
      `Scoring ${file.name}…`,
    );
  return [
    dropZone(
      "A phrase on each line, or a CSV, TSV, xlsx or JSONL table with a phrase column; up to 10 MB",
      score,
    ),
    note(
      "You get a CSV file with each phrase's score, interval, words and signals, followed by " +
        "your own columns. A column named sentence is used as extra evidence.",
    ),
    result,
  ];
}
