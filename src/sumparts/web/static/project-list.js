// Annotate: the list of projects, and the form for a new one.

import { get, send } from "./api.js";
import { h } from "./dom.js";
import { lazy, show, toast } from "./feedback.js";
import { describeProject, progress } from "./project.js";
import { route } from "./routes.js";
import { SCHEMES, STRATEGIES } from "./schemes.js";
import { card, dropZone, empty, field, note, select } from "./widgets.js";

export function projectListPage({ session }) {
  const listed = lazy(async () => {
    const projects = await get("projects");
    return projects.length
      ? h("div.stack", projects.map(projectCard))
      : empty(
          "No projects yet",
          "A project is a sample of phrases that two or more people label, blind to each other and " +
            "to the model. You then resolve their disagreements, and export a rated set.",
        );
  });
  return [
    h("div.heading", h("h1", "Annotate")),
    h("div.columns", listed, card("New project", newProject(session))),
  ];
}

const projectCard = (project) =>
  h(
    "a.card.project",
    { href: route(`annotate/${project.id}`) },
    h("strong", project.name),
    note(describeProject(project)),
    progress(project),
  );

function newProject({ models }) {
  const number = (name, value, min, max) =>
    h("input", { type: "number", name, value, min, max, required: true });
  const [outcome, chosen] = [h("div"), h("p.note")];
  let file;
  const fromModel = h(
    "div.stack",
    h(
      "div.row.even",
      field("Phrases", number("size", 200, 1, 20000)),
      field("Least uses", number("min_count", models[0].has_corpus ? 5 : 20, 0, 1e9)),
      field("Seed", number("seed", 0, 0, 2 ** 32 - 1)),
      models.length > 1 &&
        field(
          "Language",
          select(Object.fromEntries(models.map(({ lang }) => [lang, lang])), "", { name: "lang" }),
        ),
    ),
    !models[0].has_corpus &&
      note(
        "The bundled model holds no sentences. For contexts, upload a table, or serve a model built from your text.",
      ),
  );
  const fromFile = h(
    "div",
    { hidden: true },
    dropZone(
      "A list, or a table with phrase and perhaps sentence and pattern columns",
      (dropped) => {
        file = dropped;
        chosen.textContent = `Chosen: ${file.name}`;
      },
    ),
    chosen,
  );
  const source = select({ model: "The model, at random", file: "A file" }, "model", {
    onchange: () => {
      fromModel.hidden = source.value === "file";
      fromFile.hidden = !fromModel.hidden;
    },
  });
  const submit = h("button.primary", "Create project");

  async function create(values) {
    const plan = {
      ...values,
      annotators: values.annotators.split(",").filter((name) => name.trim()),
    };
    if (source.value === "file" && !file) throw new Error("Choose a file first.");
    const { project, notes } =
      source.value === "file"
        ? await send("POST", "projects/file", file, { ...plan, lang: null })
        : await send("POST", "projects", plan);
    if (notes.length) toast(notes.join("; "), "notice");
    location.hash = route(`annotate/${project}`);
  }

  async function onsubmit(event) {
    event.preventDefault();
    submit.disabled = true;
    await show(
      outcome,
      () => create(Object.fromEntries(new FormData(event.target))),
      "Gathering phrases and contexts…",
    );
    submit.disabled = false;
  }

  return h(
    "form.stack",
    { onsubmit },
    field("Name", h("input", { name: "name", required: true, maxlength: 80, autocomplete: "off" })),
    field(
      "Annotators",
      h("input", { name: "annotators", required: true, autocomplete: "off" }),
      "Names, separated by commas. Each gets a link of their own.",
    ),
    h(
      "div.row.even",
      field(
        "Labels",
        select(SCHEMES, "classes", { name: "scheme" }),
        "Classes follow Puzyrev et al.; scales, Reddy et al.",
      ),
      field(
        "Order",
        select(STRATEGIES, "random", { name: "strategy" }),
        "The last two refit the model as labels arrive.",
      ),
    ),
    field("Phrases from", source),
    fromModel,
    fromFile,
    h("div", submit),
    outcome,
  );
}
