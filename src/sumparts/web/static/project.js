// The moderator's view of one project: progress, annotators, agreement, imports and exports.

import { download, get, send } from "./api.js";
import { fill, h } from "./dom.js";
import { lazy, show, toast, toastingErrors } from "./feedback.js";
import { capitalised, counted, fixed, whole } from "./format.js";
import { route } from "./routes.js";
import { rulingsPanel } from "./rulings.js";
import { SCHEMES, STRATEGIES } from "./schemes.js";
import { button, card, dialog, dropZone, field, note, numeric, table } from "./widgets.js";

const FIGURES = {
  krippendorff_alpha: "Krippendorff's α",
  cohen_kappa: "Cohen's κ",
  fleiss_kappa: "Fleiss' κ",
  pearson: "Pearson's r",
  cronbach_alpha: "Cronbach's α",
  observed_agreement: "Same label",
};
const TABLES = {
  ratings: "for evaluate and fit",
  contexts: "a row for each sentence",
  patterns: "pattern by class",
  labels: "everybody's, for agreement",
  sheet: "blank, to fill in and import",
};
const REFRESH_MS = 3000;

export function projectPage({ part, session }) {
  const path = `projects/${part}`;
  return lazy(async () => {
    const project = await get(path);
    const places = Array.from({ length: 5 }, () => h("div"));
    const [shares, people, agreement, patterns, stale] = places;
    const rulings = rulingsPanel(path, project, refresh);
    let drawn = {};

    /** Only what changed is drawn again, so that nothing loses the focus. */
    function draw(now) {
      const changed = (name) => JSON.stringify(now[name]) !== JSON.stringify(drawn[name]);
      if (changed("statuses")) {
        fill(shares, progress(now));
        rulings.reloadIfIdle();
      }
      if (changed("annotators")) fill(people, annotators(now, path, session, refresh));
      if (changed("agreement")) fill(agreement, figures(now.agreement));
      if (changed("patterns")) fill(patterns, patternTable(now.patterns));
      drawn = now;
    }

    async function refresh() {
      try {
        draw(await get(path));
        fill(stale);
      } catch (error) {
        fill(stale, note(`Not up to date. ${error.message}`));
      }
    }

    const timer = setInterval(() => {
      if (!shares.isConnected) clearInterval(timer);
      else if (!document.hidden) refresh();
    }, REFRESH_MS);
    draw(project);
    return h(
      "div.stack",
      h(
        "div",
        h(
          "div.heading",
          h("h1", project.name),
          button("Delete…", () => confirmDeletion(path, project)),
        ),
        note(describeProject(project)),
        shares,
        stale,
      ),
      h(
        "div.columns",
        h("div.stack", rulings.element, card("Pattern by class", patterns)),
        h(
          "div.stack",
          card("Annotators", people, newcomer(path, refresh)),
          card("Agreement", agreement),
          card("Export", exporter(path)),
          card("Import labels", importer(path, refresh)),
        ),
      ),
    );
  });
}

export const describeProject = ({ items, lang, scheme, strategy }) =>
  [
    counted(items, "phrase"),
    lang,
    SCHEMES[scheme],
    `${STRATEGIES[strategy]} order`.replace("first order", "first"),
  ]
    .join(" · ")
    .toLowerCase();

export function progress({ statuses, items }) {
  const order = ["agreed", "ruled", "disputed", "waiting"];
  return [
    h(
      "div.shares",
      { "aria-hidden": "true" },
      order.map((name) => h(`i.${name}`, { "--size": statuses[name] / items })),
    ),
    h(
      "p.legend",
      order.map((name) => h(`span.${name}`, `${whole(statuses[name])} ${name}`)),
    ),
  ];
}

function annotators({ annotators, items }, path, { secret_links }, refresh) {
  const rows = annotators.map(({ id, name, secret, labels }) => {
    const href = `${location.origin}/#key=${secret}`;
    const copy = async () => {
      // The clipboard is closed to a page that is neither local nor on HTTPS.
      if (!navigator.clipboard) return dialog(`The link for ${name}`, h("p", h("code", href)));
      await navigator.clipboard.writeText(href);
      toast(`Copied the link for ${name}`);
    };
    const renew = async () => {
      await send("POST", `${path}/annotators/${id}/secret`);
      await refresh();
      toast(`${name} has a new link; the old one no longer works`);
    };
    return [
      name,
      `${whole(labels)} of ${whole(items)}`,
      h(
        "span.actions",
        h("a", { href, target: "_blank", "aria-label": `Label as ${name}` }, "Open"),
        button("Copy link", toastingErrors(copy)),
        secret_links && button("Renew", toastingErrors(renew)),
      ),
    ];
  });
  return [
    table(["Name", numeric("Labelled"), numeric("")], rows),
    !secret_links &&
      note(
        "These links work on this computer only. For others, start the server with ",
        h("code", "--host"),
        ".",
      ),
  ];
}

function newcomer(path, refresh) {
  const name = h("input", {
    required: true,
    maxlength: 80,
    placeholder: "Another annotator",
    "aria-label": "Another annotator",
  });
  const onsubmit = toastingErrors(async (event) => {
    event.preventDefault();
    await send("POST", `${path}/annotators`, { name: name.value });
    name.value = "";
    await refresh();
  });
  return h("form.row.newcomer", { onsubmit }, name, h("button", "Add"));
}

function figures(agreement) {
  if (!agreement.phrases)
    return note(
      "This appears, and stays up to date, once two annotators have labelled the same phrase.",
    );
  const { level, phrases, pairs } = agreement;
  return [
    h(
      "dl.figures",
      Object.entries(FIGURES).map(([name, title]) =>
        h("div", h("dt", title), h("dd", fixed(agreement[name]))),
      ),
    ),
    pairs.length > 1 &&
      table(
        ["Pair", ...["Phrases", "κ", "r"].map(numeric)],
        pairs.map((pair) => [
          `${pair.first} and ${pair.second}`,
          whole(pair.n),
          fixed(pair.cohen_kappa),
          fixed(pair.pearson),
        ]),
      ),
    note(
      `On ${counted(phrases, "phrase")} with two labels or more, before any ruling. `,
      level === "nominal"
        ? "Pearson's r and Cronbach's α, which the paper reports, treat the classes as numbers."
        : "Krippendorff's α and Cohen's κ weigh a difference by its square.",
    ),
  ];
}

function patternTable(rows) {
  if (!rows.length) return note("Phrases are counted here once they are agreed or ruled.");
  const [pattern, ...classes] = Object.keys(rows[0]).map(capitalised);
  return table([pattern, ...classes.map(numeric)], rows.map(Object.values));
}

function exporter(path) {
  const rows = Object.entries(TABLES).map(([name, use]) => {
    const onclick = toastingErrors(() => download(`${path}/export/${name}`));
    return [button(`${name}.csv`, onclick), h("span.muted", use)];
  });
  return h("div.exports", rows);
}

function importer(path, refresh) {
  const [outcome, annotator] = [h("div"), h("input", { maxlength: 80 })];
  const upload = (file) =>
    show(
      outcome,
      async () => {
        const { count, notes } = await send("POST", `${path}/labels`, file, {
          annotator: annotator.value.trim(),
        });
        await refresh();
        return [
          h("p", h("span.saved", "Saved"), ` ${counted(count, "label")} from ${file.name}`),
          notes.map((text) => note(text)),
        ];
      },
      "Importing…",
    );
  return h(
    "div.stack",
    field("Annotator, if the file names none", annotator),
    dropZone("A CSV, TSV or xlsx table of phrase, annotator and label", upload),
    outcome,
  );
}

function confirmDeletion(path, { name }) {
  const box = dialog(
    `Delete ${name}?`,
    h(
      "div.stack",
      h("p", "Its labels and rulings go with it, and cannot be brought back."),
      h(
        "div",
        button(
          "Delete the project",
          toastingErrors(async () => {
            await send("DELETE", path);
            box.close();
            location.hash = route("annotate");
          }),
          { class: "danger" },
        ),
      ),
    ),
  );
}
