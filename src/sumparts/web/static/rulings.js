// A project's phrases with everybody's labels, on which the moderator rules with one key.

import { get, send } from "./api.js";
import { fill, h } from "./dom.js";
import { show, toast, toastingErrors } from "./feedback.js";
import { shortcuts } from "./keys.js";
import { ballot, describeLabel } from "./schemes.js";
import { button, card, empty, pager, select, sentences } from "./widgets.js";

const STATUSES = {
  disputed: "Disputed",
  ruled: "Ruled",
  agreed: "Agreed",
  waiting: "Waiting",
  all: "All",
};
const LIMIT = 10;

/** Returns the `element`, and `reloadIfIdle`, which never interrupts a ruling half given. */
export function rulingsPanel(path, { scheme, lang }, onRuling) {
  const list = h("div");
  const view = { status: "disputed", offset: 0, limit: LIMIT };
  let cases = [];
  let cursor = 0;
  let openBallot = null;
  let lastRuled = null;
  let busy = false;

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

  const saveRuling = (method, item, label) =>
    toastingErrors(async () => {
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
    openBallot = null;
    for (const [place, { item, status, final, labels, element }] of cases.entries()) {
      const open = place === cursor;
      if (open)
        openBallot = ballot(scheme, item, status === "ruled" ? final : null, (label) =>
          saveRuling("PUT", item, label),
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
          openBallot.element,
          status === "ruled" && button("Withdraw the ruling", () => saveRuling("DELETE", item)),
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
      run: (key) => busy || openBallot?.press(key),
    },
    { keys: ["j"], does: "Next phrase", run: step(1), repeats: true },
    { keys: ["k"], does: "Previous phrase", run: step(-1), repeats: true },
    {
      keys: ["z"],
      does: "Withdraw the last ruling",
      run: () => lastRuled && saveRuling("DELETE", lastRuled),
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
