// The dialog that downloads a review's results.

import { download } from "./api.js";
import { h } from "./dom.js";
import { toastingErrors } from "./feedback.js";
import { button, dialog, field, note, select } from "./widgets.js";

const EXPORTS = {
  xlsx: "Glossary (xlsx)",
  csv: "Glossary (CSV)",
  tbx: "TBX termbase",
  solr: "Solr synonyms",
  spacy: "spaCy patterns",
  vale: "Vale rule",
  list: "Plain list",
};

/** `allSaved` resolves once no decision is on its way to the server. */
export function exportDialog(lang, { project_file }, allSaved) {
  const format = select(EXPORTS, "xlsx", {});
  const downloadEntries = toastingErrors(async () => {
    await allSaved();
    await download("review/export", { lang, to: format.value });
  });
  const downloadDecisions = toastingErrors(async () => {
    await allSaved();
    await download("review/decisions");
  });
  dialog(
    "Export",
    h(
      "div.stack",
      h(
        "div.row.bottom",
        field("The idioms and fixed terms, as", format),
        button("Download", downloadEntries, { class: "primary" }),
      ),
      h("div", button("Download all decisions (CSV)", downloadDecisions)),
      note(
        h("code", "export --decisions"),
        " and ",
        h("code", "fit"),
        ` on the command line read that table, and also ${project_file} itself.`,
      ),
    ),
  );
}
