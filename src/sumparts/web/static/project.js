// The moderator's view of one project: progress, agreement, disagreements, imports and exports.

import { download, get, send } from "./api.js";
import {
  button,
  capitalised,
  card,
  counted,
  dialog,
  dropZone,
  empty,
  field,
  fill,
  fixed,
  h,
  lazy,
  note,
  pager,
  reporting,
  route,
  select,
  sentences,
  show,
  table,
  toast,
  whole,
} from "./dom.js";
import { shortcuts } from "./keys.js";
import { describeProject, progress } from "./projects.js";
import { ballot, describeLabel } from "./schemes.js";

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
const STATUSES = {
  disputed: "Disputed",
  ruled: "Ruled",
  agreed: "Agreed",
  waiting: "Waiting",
  all: "All",
};
const REFRESH_MS = 3000;
const LIMIT = 10;

export function projectPage({ part, session }) {
  const path = `projects/${part}`;
  return lazy(async () => {
    const project = await get(path);
    const places = Array.from({ length: 5 }, () => h("div"));
    const [shares, people, agreement, patterns, stale] = places;
    const cases = casesPanel(path, project, () => refresh());
    let drawn = {};

    /** Only what changed is drawn again, so that nothing loses the focus. */
    function draw(now) {
      const changed = (name) => JSON.stringify(now[name]) !== JSON.stringify(drawn[name]);
      if (changed("statuses")) fill(shares, progress(now));
      if (changed("statuses")) cases.reloadIfIdle();
      if (changed("annotators")) fill(people, annotators(now, path, session, refresh));
      if (changed("agreement")) fill(agreement, figures(now.agreement));
      if (changed("patterns")) fill(patterns, patternTable(now.patterns));
      drawn = now;
    }
    const refresh = () =>
      get(path)
        .then(draw)
        .then(
          () => fill(stale),
          (error) => fill(stale, note(`Not up to date. ${error.message}`)),
        );
    const timer = setInterval(
      () => (shares.isConnected ? document.hidden || refresh() : clearInterval(timer)),
      REFRESH_MS,
    );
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
        h("div.stack", cases.element, card("Pattern by class", patterns)),
        h(
          "div.stack",
          card("Annotators", people, newcomer(path, refresh)),
          card("Agreement", agreement),
          card(
            "Export",
            h(
              "div.exports",
              Object.entries(TABLES).map(([name, use]) => [
                button(
                  `${name}.csv`,
                  reporting(() => download(`${path}/export/${name}`)),
                ),
                h("span.muted", use),
              ]),
            ),
          ),
          card("Import labels", importer(path, refresh)),
        ),
      ),
    );
  });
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
        button("Copy link", reporting(copy)),
        secret_links && button("Renew", reporting(renew)),
      ),
    ];
  });
  return [
    table(["Name", "Labelled#", "#"], rows),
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
  const onsubmit = reporting(async (event) => {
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
        ["Pair", "Phrases#", "κ#", "r#"],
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
  const titles = Object.keys(rows[0]).map(
    (name, column) => capitalised(name) + (column ? "#" : ""),
  );
  return table(titles, rows.map(Object.values));
}

function casesPanel(path, { scheme, lang }, onRuling) {
  const list = h("div");
  const view = { status: "disputed", offset: 0, limit: LIMIT };
  let [cases, cursor, current, lastRuled, busy] = [[], 0, null, null, false];

  const load = (changes) =>
    show(list, async (isLatest) => {
      const page = await get(`${path}/items`, Object.assign(view, changes));
      // An answer that a later one overtook would aim the keys at a phrase that is not shown.
      if (!isLatest()) return null;
      if (view.offset && !page.cases.length) return void load({ offset: 0 });
      const before = cases[cursor]?.item.id;
      cases = page.cases.map((one) => ({ ...one, element: h("div.case") }));
      // New disagreements may arrive, and must not move the cursor off the one being read.
      const same = cases.findIndex(({ item }) => item.id === before);
      move(same < 0 ? cursor : same);
      return cases.length
        ? [
            cases.map((one) => one.element),
            page.total > LIMIT &&
              pager({ ...view, total: page.total }, (offset) => load({ offset })),
          ]
        : empty(
            view.status === "disputed" ? "No disagreements to resolve" : "No such phrases",
            view.status === "disputed" &&
              "A phrase appears here when its annotators' labels differ.",
          );
    });

  const saving = (method, item, label) =>
    reporting(async () => {
      if (busy) return;
      busy = true;
      try {
        await send(method, `${path}/items/${item.id}/ruling`, label);
        lastRuled = label && item;
        toast(
          label
            ? `Ruled “${item.phrase}” ${describeLabel(scheme, label)}`
            : `Withdrew the ruling on “${item.phrase}”`,
        );
        await load();
      } finally {
        busy = false;
      }
      await onRuling();
    })();

  function move(to) {
    cursor = Math.max(0, Math.min(to, cases.length - 1));
    current = null;
    for (const [place, { item, status, final, labels, element }] of cases.entries()) {
      const open = place === cursor;
      if (open)
        current = ballot(scheme, item, status === "ruled" ? final : null, (label) =>
          saving("PUT", item, label),
        );
      element.ariaCurrent = open ? "true" : null;
      fill(
        element,
        h(
          "div.heading",
          { onclick: () => move(place) },
          h("strong", { lang }, item.phrase),
          h(
            "span.row",
            Object.entries(labels).map(([name, label]) =>
              h("span.badge", `${name}: ${describeLabel(scheme, label)}`),
            ),
            status === "ruled" && h("span.badge.choice-2", `ruled ${describeLabel(scheme, final)}`),
          ),
        ),
        open && [
          sentences(item.contexts.slice(0, 3), lang),
          current.element,
          status === "ruled" && button("Withdraw the ruling", () => saving("DELETE", item)),
        ],
      );
    }
  }

  const step = (by) => () => {
    move(cursor + by);
    cases[cursor]?.element.scrollIntoView({ block: "nearest" });
  };
  shortcuts.page = [
    {
      keys: [...(scheme === "classes" ? "012" : "012345")],
      does: "Rule on the open phrase",
      run: (key) => busy || current?.press(key),
    },
    { keys: ["j"], does: "Next phrase", run: step(1), repeats: true },
    { keys: ["k"], does: "Previous phrase", run: step(-1), repeats: true },
    {
      keys: ["z"],
      does: "Withdraw the last ruling",
      run: () => lastRuled && saving("DELETE", lastRuled),
    },
  ];
  const onchange = ({ target }) => {
    target.blur();
    load({ status: target.value, offset: 0 });
  };
  return {
    element: card(
      null,
      h(
        "div.heading",
        h("h2", "Phrases and rulings"),
        select(STATUSES, view.status, { "aria-label": "Status", onchange }),
      ),
      list,
    ),
    reloadIfIdle: () => busy || list.querySelector(".scales:not(:first-child).open") || load(),
  };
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
          reporting(async () => {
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
