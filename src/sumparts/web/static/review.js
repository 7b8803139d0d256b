// Review: the discovered phrases, a page at a time, each decided with one key.

import { get, send } from "./api.js";
import { fill, h } from "./dom.js";
import { show, toast } from "./feedback.js";
import { fixed, whole } from "./format.js";
import { kbd, shortcuts } from "./keys.js";
import { exportDialog } from "./review-export.js";
import { route } from "./routes.js";
import { button, empty, gauge, loading, note, pager, select, sentences } from "./widgets.js";

const DECISIONS = ["idiom", "fixed term", "literal", "not a phrase"];
const COLUMNS = {
  phrase: "Phrase",
  score: "Score",
  frequency: "Uses",
  documents: "Documents",
  decision: "Decision",
};
const KINDS = {
  phrases: "Phrases",
  names: "Names",
  fragments: "Fragments",
  templates: "Templated",
  local: "In few documents",
  earlier: "Decided under another model",
  all: "All lists",
};
const SHOWN = {
  all: "Any decision",
  undecided: "Undecided",
  ...Object.fromEntries(DECISIONS.map((d) => [d, `Marked ${d}`])),
};
const LIMIT = 50;
// These outlive the page, so that a look at a phrase in Explore loses neither place nor undo.
const undoable = [];
let lastPlace = { query: {}, cursor: 0 };
let saving = Promise.resolve();

export function reviewPage({ session, query }) {
  const returning = !Object.keys(query).length || route("", query) === route("", lastPlace.query);
  const view = {
    lang: session.models[0].lang,
    kind: "phrases",
    shown: "all",
    order: "score",
    ...(returning ? lastPlace.query : query),
  };
  view.offset = Number(view.offset) || 0;
  const hasCorpus = session.models.some((model) => model.has_corpus);
  const [list, tally, kinds] = [h("div.review"), h("span.muted"), h("span")];
  let page = { rows: [], total: 0 };
  let cursor = returning ? lastPlace.cursor : 0;
  let examples = null; // Once they have come: { found } by phrase, or { error }.

  /** Apply `changes` to the view, fetch its page, and put the cursor on row `to`. */
  async function load(changes, to = 0, waiting) {
    Object.assign(view, { offset: 0 }, changes);
    page = { ...page, rows: [] };
    await show(
      list,
      async (isLatest) => {
        await saving;
        const loaded = await get("review", { ...view, limit: LIMIT });
        if (!isLatest() || !list.isConnected) return null;
        page = loaded;
        if (view.offset && !page.rows.length) return void load({}, 0);
        history.replaceState(null, "", route("review", view));
        drawKinds();
        drawTally(page.decided);
        examples = null;
        return page.rows.length
          ? drawTable()
          : empty("No phrases here", "Try another search, list or filter.");
      },
      waiting,
      () => {
        if (!page.rows.length) return;
        move(Math.min(to, page.rows.length - 1));
        if (hasCorpus) loadExamples(page.rows);
      },
    );
  }

  async function loadExamples(rows) {
    const asked = { lang: view.lang, phrases: rows.map((row) => row.phrase) };
    const answer = await send("POST", "review/examples", asked).then(
      (found) => ({ found }),
      (error) => ({ error }),
    );
    if (rows !== page.rows || !list.isConnected) return;
    examples = answer;
    // The buttons stay: one that is replaced while it is held down loses its click.
    list.querySelector(".detail .loading")?.replaceWith(drawExamples());
    reveal();
  }

  function drawExamples() {
    if (!examples) return loading("Finding examples…");
    if (examples.error) return note(examples.error.message);
    const contexts = examples.found[page.rows[cursor].phrase];
    return contexts.length
      ? sentences(contexts, view.lang)
      : note("No examples in this model's corpus.");
  }

  function drawKinds() {
    const sizes = {
      phrases: 0,
      ...page.kinds,
      all: Object.values(page.kinds).reduce((a, b) => a + b, 0),
    };
    const names = [...new Set([...Object.keys(KINDS), ...Object.keys(sizes)])].filter(
      (kind) => kind in sizes,
    );
    const choices = names.map((kind) => [kind, `${KINDS[kind] ?? kind} (${whole(sizes[kind])})`]);
    if (kinds.dataset.lang !== view.lang)
      fill(kinds, chooser("kind", "List", Object.fromEntries(choices)));
    kinds.dataset.lang = view.lang;
  }

  function drawTally(decided) {
    const parts = DECISIONS.filter((d) => decided[d]).map((d) => `${whole(decided[d])} ${d}`);
    fill(tally, parts.join(" · ") || "No decisions yet");
  }

  function drawTable() {
    const columns = Object.entries(COLUMNS).filter(([name]) => hasCorpus || name !== "documents");
    const head = columns.map(([name, title]) => {
      const active = view.order === name;
      const descending = active ? !view.descending : ["frequency", "documents"].includes(name);
      return h(
        `th.${name}`,
        { "aria-sort": active && (view.descending ? "descending" : "ascending") },
        button(title, () => load({ order: name, descending })),
      );
    });
    for (const [place, row] of page.rows.entries()) {
      row.badge = h("td.decision", badge(row.decision));
      row.element = h(
        "tbody",
        h(
          "tr",
          { onclick: () => move(place) },
          h("td.phrase", { lang: view.lang }, row.phrase),
          h("td.score", gauge(row), fixed(row.score)),
          h("td.frequency", whole(row.frequency)),
          hasCorpus && h("td.documents", whole(row.documents)),
          row.badge,
        ),
      );
    }
    return [
      h(
        "table",
        h("thead", h("tr", head)),
        page.rows.map((row) => row.element),
      ),
      pager({ offset: view.offset, limit: LIMIT, total: page.total }, (offset) =>
        offset > view.offset ? turnPage() : load({ offset }),
      ),
    ];
  }

  function drawDetail() {
    list.querySelector(".detail")?.remove();
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    const row = page.rows[cursor];
    if (!row) return;
    const choices = DECISIONS.map((decision, place) =>
      button([kbd(place + 1), decision], () => decide(decision), {
        "aria-pressed": String(row.decision === decision),
      }),
    );
    row.element.ariaCurrent = "true";
    row.element.append(
      h(
        "tr.detail",
        h(
          "td",
          { colspan: hasCorpus ? 5 : 4 },
          h("div.row", choices, h("a", { href: explanationRoute() }, "Why this score?")),
          hasCorpus && drawExamples(),
        ),
      ),
    );
    reveal();
  }

  function reveal() {
    if (cursor) page.rows[cursor].element.scrollIntoView({ block: "nearest" });
    else scrollTo(0, 0);
  }

  const explanationRoute = () =>
    route("explore", { phrase: page.rows[cursor]?.phrase, lang: view.lang });

  function move(to) {
    if (!page.rows.length) return;
    if (to < 0 && view.offset) return load({ offset: Math.max(0, view.offset - LIMIT) }, LIMIT - 1);
    if (to >= page.rows.length && view.offset + page.rows.length < page.total) return turnPage();
    cursor = Math.max(0, Math.min(to, page.rows.length - 1));
    lastPlace = { query: { ...view }, cursor };
    drawDetail();
  }

  /** The next page starts earlier by the rows that a decision has taken out of the filter. */
  function turnPage() {
    const stays = ({ decision }) =>
      view.shown === "all" || (decision ?? "undecided") === view.shown;
    return load({ offset: view.offset + page.rows.filter(stays).length });
  }

  /** Saves run one after another, and a badge is solid only once its decision is on the disk. */
  function save(step, decision, row) {
    const verdict = { lang: step.lang, phrase: step.phrase, decision };
    if (row) {
      row.decision = decision;
      fill(row.badge, badge(decision, ".unsaved"));
    }
    saving = saving.then(async () => {
      try {
        drawTally(await send("PUT", "review/decision", verdict));
        if (row?.decision === decision) fill(row.badge, badge(decision));
        return true;
      } catch (error) {
        if (row) fill(row.badge, h("span.badge.bad", "not saved"));
        toast(`“${step.phrase}” was not saved. ${error.message}`, "bad");
        return false;
      }
    });
    return saving;
  }

  function decide(decision) {
    const row = page.rows[cursor];
    if (!row) return;
    const step = { lang: view.lang, phrase: row.phrase, before: row.decision, view: { ...view } };
    undoable.push(step);
    save(step, decision, row);
    move(cursor + (decision ? 1 : 0));
  }

  async function undo() {
    const step = undoable.pop();
    if (!step) return toast("Nothing to undo");
    const find = () =>
      step.lang === view.lang ? page.rows.findIndex((row) => row.phrase === step.phrase) : -1;
    const saved = save(step, step.before, page.rows[find()]);
    if (find() < 0 && route("", { ...step.view, offset: 0 }) === route("", { ...view, offset: 0 }))
      await load(step.view);
    if (find() >= 0) move(find());
    if (await saved) toast(`“${step.phrase}” is ${step.before ?? "undecided"} again`);
    else undoable.push(step);
  }

  const chooser = (name, title, choices) =>
    select(choices, view[name], {
      "aria-label": title,
      onchange: ({ target }) => {
        target.blur(); // The digits would otherwise choose among its options.
        load({ [name]: target.value, ...(name === "lang" && { kind: "phrases" }) });
      },
    });
  const search = h("input", {
    type: "search",
    placeholder: "Search",
    "aria-label": "Search",
    value: view.search,
    maxlength: 200,
    oninput: () => load({ search: search.value }),
    onkeydown: ({ key }) => ["Enter", "ArrowDown"].includes(key) && search.blur(),
  });
  shortcuts.page = [
    ...DECISIONS.map((d, place) => ({
      keys: [`${place + 1}`],
      does: `Mark as ${d}`,
      run: () => decide(d),
    })),
    { keys: ["0"], does: "Clear the decision", run: () => decide(null) },
    { keys: ["z"], does: "Undo", run: undo },
    { keys: ["j", "ArrowDown"], does: "Next phrase", run: () => move(cursor + 1), repeats: true },
    { keys: ["k", "ArrowUp"], does: "Previous phrase", run: () => move(cursor - 1), repeats: true },
    { keys: ["ArrowRight"], does: "Next page", run: () => move(LIMIT) },
    { keys: ["ArrowLeft"], does: "Previous page", run: () => move(-1) },
    { keys: ["Enter"], does: "Explain the score", run: () => (location.hash = explanationRoute()) },
    { keys: ["/"], does: "Search", run: () => search.focus() },
  ];
  load(
    { offset: view.offset },
    cursor,
    "Ranking the model's phrases. The first time, this can take a while…",
  );
  return [
    h(
      "div.heading",
      h("h1", "Review"),
      h(
        "div.row",
        tally,
        button([kbd("z"), "Undo"], undo),
        button("Export…", () => exportDialog(view.lang, session, () => saving)),
      ),
    ),
    h(
      "div.row.filters",
      search,
      session.models.length > 1 &&
        chooser(
          "lang",
          "Language",
          Object.fromEntries(session.models.map(({ lang }) => [lang, lang])),
        ),
      kinds,
      chooser("shown", "Decision", SHOWN),
      hasCorpus &&
        h(
          "label.check",
          h("input", {
            type: "checkbox",
            checked: Boolean(view.unlisted),
            onchange: ({ target }) => load({ unlisted: target.checked }),
          }),
          "In no dictionary",
        ),
    ),
    !hasCorpus &&
      note(
        "These are the bundled model's dictionary phrases. Serve a model built from your own text to review its phrases, with examples.",
      ),
    list,
  ];
}

function badge(decision, state = "") {
  return decision && h(`span.badge.choice-${DECISIONS.indexOf(decision)}${state}`, decision);
}
