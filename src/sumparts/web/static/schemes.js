// The two ways to label a phrase, as annotators and the moderator see them.

import { h } from "./dom.js";
import { kbd } from "./keys.js";
import { button } from "./widgets.js";

export const SCHEMES = { classes: "Three classes", scales: "0–5 scales" };
export const STRATEGIES = {
  random: "Random",
  idiomatic: "Likely idioms first",
  uncertain: "Uncertain first",
};
const CLASSES = [
  ["Non-compositional", "Its meaning does not follow from its words"],
  ["Compositional", "It means what its words say"],
  ["Ambiguous", "Literal in some contexts, and not in others"],
];

/**
 * The questions about one item, filled in with the label `given` if it has one.
 * `onComplete` gets the label as soon as all are answered.
 * Returns the `element`, the `keys` that `press` takes as an answer, and `back`.
 */
export function ballot(scheme, item, given, onComplete) {
  const questions =
    scheme === "classes"
      ? [["label"]]
      : [
          ["label", "How literal is the whole phrase?"],
          ["modifier_label", `How literally is “${item.modifier}” meant in it?`, item.modifier],
          ["head_label", `How literally is “${item.head}” meant in it?`, item.head],
        ].filter(([name, , word]) => name === "label" || word);
  const values = scheme === "classes" ? [0, 1, 2] : [0, 1, 2, 3, 4, 5];
  const answers = { ...given };
  let open = 0;

  const rows = questions.map(([, question], row) =>
    h(
      `fieldset.${scheme}`,
      question && h("legend", question),
      h(
        "div",
        values.map((value) =>
          button(
            question
              ? `${value}`
              : [kbd(value), h("strong", CLASSES[value][0]), h("small", CLASSES[value][1])],
            () => answer(row, value),
          ),
        ),
      ),
      question && h("div.ends", h("span", "not at all"), h("span", "fully")),
    ),
  );

  const change = button("Save the change", () => onComplete({ ...answers }), {
    hidden: true,
    class: "primary",
  });

  function draw() {
    for (const [row, element] of rows.entries()) {
      element.classList.toggle("open", row === open);
      for (const [value, choice] of element.querySelectorAll("button").entries()) {
        choice.ariaPressed = String(answers[questions[row][0]] === value);
      }
    }
  }

  function answer(row, value) {
    answers[questions[row][0]] = value;
    const missing = questions.findIndex(([name]) => answers[name] == null);
    // An earlier label is saved by its last question, or by the button.
    const complete = missing < 0 && (!given || row === questions.length - 1);
    open = complete ? row : given && missing < 0 ? row + 1 : missing;
    change.hidden = !given || missing >= 0 || complete;
    draw();
    if (complete) onComplete({ ...answers });
  }

  draw();
  return {
    element: h("div.ballot", rows, change),
    keys: values.map(String),
    press: (key) => answer(open, Number(key)),
    back() {
      open = Math.max(0, open - 1);
      if (!given) for (const [name] of questions.slice(open)) delete answers[name];
      draw();
    },
  };
}

export function describeLabel(scheme, { label, modifier_label, head_label }) {
  if (scheme === "classes") return CLASSES[label][0].toLowerCase();
  return [label, modifier_label, head_label]
    .map((v) => (v == null ? "–" : Number(v.toFixed(1))))
    .join(" / ");
}
