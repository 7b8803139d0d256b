// Everything that the model knows about one phrase.

import { get } from "./api.js";
import { diskPanel } from "./disk.js";
import { h } from "./dom.js";
import { lazy } from "./feedback.js";
import { capitalised, counted, fixed } from "./format.js";
import { card, empty, gauge, note, table } from "./widgets.js";

const EVIDENCE = {
  contexts: "Whether the words around the phrase are those around its parts",
  composition: "Whether a literal reading predicts its contexts",
  substitution: "Whether similar words can stand in for its words",
  definitions: "Whether dictionary definitions lead back to its words",
  taxonomy: "Whether it is a kind of its head in a wordnet",
  hypernymy: "Whether it shares hypernyms with its words",
  listing: "Whether dictionaries or idiom lists hold it",
  meaning: "What kind of thing it names",
  words: "How its words behave in other phrases",
  "inner phrase": "A listed phrase inside this one",
};
const CONCORDANCE_LINES = 12;

export function explanation({ result, baseline, contributions, terms }, asked, session) {
  if (result.score == null) {
    return empty(
      `No score for “${result.phrase}”`,
      `${capitalised(result.reason)}. Check the spelling, or build a model from text that uses it.`,
    );
  }
  return [
    summary(result),
    h(
      "div.columns",
      h(
        "div.stack",
        card("What each kind of evidence contributed", effects(result, baseline, contributions)),
        card("Neighbours and hypernyms", sideBySide(terms)),
      ),
      card(
        "On the Poincaré disk",
        lazy(async () => diskPanel(await get("disk", asked)), "Placing the terms…"),
      ),
    ),
    card("Concordance", concordance(asked, session)),
  ];
}

function summary(result) {
  const { score, low, high, signals } = result;
  const verdict = score < 0.4 ? "Idiomatic" : score < 0.7 ? "Partly literal" : "Literal";
  const word = (role) =>
    h(
      "div.word",
      h("span", h("strong", result[role]), h("small", role)),
      gauge({ score: result[`${role}_score`] }),
      h("span.number", fixed(result[`${role}_score`])),
    );
  const seen = signals.frequency
    ? `${counted(signals.frequency, "use")} in the corpus`
    : "not in the corpus";
  return h(
    "section.card.summary",
    h(
      "div",
      { "--score": score },
      h("div.heading", h("h2.phrase", result.phrase), h("span.score", fixed(score))),
      gauge(result),
      h("div.ends", h("span", "0 idiomatic"), h("span", "literal 1")),
      h(
        "p",
        h("strong.verdict", verdict),
        h(
          "span.muted",
          low != null && ` · 80% interval ${fixed(low)} to ${fixed(high)}`,
          ` · ${seen}`,
        ),
      ),
    ),
    h("div", h("h2", "How literally each word is meant"), word("modifier"), word("head")),
  );
}

function effects(result, baseline, contributions) {
  const widest = Math.max(0.1, ...contributions.map(({ effect }) => Math.abs(effect)));
  const rows = contributions.map(({ evidence, effect, signals }) =>
    h(
      "details.effect",
      h(
        "summary",
        { title: EVIDENCE[evidence] },
        h("span", evidence),
        h("span.bar", h(effect < 0 ? "i.down" : "i", { "--size": Math.abs(effect) / widest })),
        h("span.number", effect >= 0.005 && "+", fixed(Math.abs(effect) < 0.005 ? 0 : effect)),
      ),
      note(EVIDENCE[evidence]),
      h(
        "dl.signals",
        Object.entries(signals)
          .filter(([, value]) => value != null)
          .map(([name, value]) => h("div", h("dt", name), h("dd", fixed(value)))),
      ),
    ),
  );
  return [
    rows,
    note(
      `With no evidence the score is ${fixed(baseline)}; these Shapley values take it to ` +
        `${fixed(result.score)}. Open a row to see its signals.`,
    ),
  ];
}

function sideBySide(terms) {
  const cells = (name) =>
    terms.map((term) =>
      term[name].length ? term[name].join(", ") : h("span.muted", "none known"),
    );
  const titles = ["", ...terms.map(({ text }) => text)];
  return h(
    "div.terms",
    table(titles, [
      ["Near", ...cells("neighbours")],
      ["Kind of", ...cells("hypernyms")],
    ]),
  );
}

function concordance(asked, { models }) {
  if (!models.some((model) => model.has_corpus)) {
    return note(
      "This model holds no text. To see a phrase in your own, run ",
      h("code", "sumparts build CORPUS -o my-model"),
      ", then ",
      h("code", "sumparts serve --model my-model"),
      ".",
    );
  }
  return lazy(async () => {
    const uses = await get("concordance", { ...asked, limit: CONCORDANCE_LINES });
    if (!uses.length) return note("The phrase does not occur in this model's corpus.");
    return [
      h(
        "div.concordance",
        uses.map(({ left, match, right }) =>
          h(
            "p",
            { title: `${left} ${match} ${right}` },
            h("span.left", h("span", left)),
            " ",
            h("mark", match),
            " ",
            h("span.right", right),
          ),
        ),
      ),
      uses.length === CONCORDANCE_LINES &&
        note(
          `The first ${CONCORDANCE_LINES} uses; `,
          h("code", "sumparts concordance"),
          " gives them all.",
        ),
    ];
  }, "Searching the corpus…");
}
