// What an annotator sees: one phrase and its contexts, and nothing of the model or of others.

import { get, send } from "./api.js";
import { fill, h } from "./dom.js";
import { show } from "./feedback.js";
import { whole } from "./format.js";
import { kbd, shortcuts } from "./keys.js";
import { ballot, describeLabel } from "./schemes.js";
import { button, card, empty, failure, note, sentences } from "./widgets.js";

const SHOWN_CONTEXTS = 5;

export function labelPage() {
  const [place, status] = [h("div.narrow.stack"), h("div.status", { role: "status" })];
  let busy = false;

  async function open(item = "next") {
    busy = true;
    shortcuts.page = [];
    await show(place, async () => draw(await get(`labelling/${item}`)));
    scrollTo(0, 0);
    busy = false;
  }

  async function save(task, label) {
    if (busy) return;
    busy = true;
    fill(status, "Saving…");
    try {
      await send("PUT", `labelling/${task.item.id}`, label);
    } catch (error) {
      busy = false;
      error.message = `Not saved. ${error.message}`;
      return fill(
        status,
        failure(error, () => save(task, label)),
      );
    }
    fill(
      status,
      h("span.saved", "Saved"),
      ` “${task.item.phrase}” as ${describeLabel(task.scheme, label)}`,
    );
    await open();
  }

  function draw(task) {
    const { item, done, total, previous } = task;
    const unlessBusy = (run) => (key) => busy || run(key);
    const back = unlessBusy(() => previous && open(previous));
    const forward = unlessBusy(() => task.label && open());
    const choices = item && ballot(task.scheme, item, task.label, (label) => save(task, label));
    document.title = `${task.project} · sumparts`;
    shortcuts.page = [
      choices && { keys: choices.keys, does: "Answer", run: unlessBusy(choices.press) },
      choices &&
        task.scheme === "scales" && {
          keys: ["Backspace"],
          does: "Previous question",
          run: choices.back,
        },
      { keys: ["z", "ArrowLeft"], does: "Back to the phrase before, to change it", run: back },
      { keys: ["ArrowRight"], does: "On to the next unlabelled phrase", run: forward },
    ].filter(Boolean);
    const contexts = item?.contexts ?? [];
    return [
      h(
        "div",
        h(
          "div.heading",
          h("h1", task.project),
          h("span.muted", `${whole(done)} of ${whole(total)} labelled`),
        ),
        h("progress", { value: done, max: total, "aria-label": "Labelled" }),
      ),
      h(
        "div.steps",
        button([kbd("ArrowLeft"), "Back"], back, { disabled: !previous }),
        status,
        task.label && button(["Keep it", kbd("ArrowRight")], forward),
      ),
      item
        ? card(
            null,
            h("h2.phrase.centred", { lang: task.lang }, item.phrase),
            choices.element,
            contexts.length
              ? sentences(contexts.slice(0, SHOWN_CONTEXTS), task.lang)
              : note("This phrase came with no sentences."),
            contexts.length > SHOWN_CONTEXTS &&
              h(
                "details",
                h("summary.note", `${contexts.length - SHOWN_CONTEXTS} more`),
                sentences(contexts.slice(SHOWN_CONTEXTS), task.lang),
              ),
          )
        : empty("All done", "Every phrase has your label, and every label is saved. Thank you."),
    ];
  }

  open();
  return place;
}
