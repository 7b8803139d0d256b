// Who is here, and which page they see.

import { get } from "./api.js";
import { fill, h } from "./dom.js";
import { explorePage } from "./explore.js";
import { capitalised } from "./format.js";
import { shortcuts, showShortcuts } from "./keys.js";
import { labelPage } from "./label.js";
import { projectListPage } from "./project-list.js";
import { projectPage } from "./project.js";
import { reviewPage } from "./review.js";
import { route } from "./routes.js";
import { button, empty, failure } from "./widgets.js";

const PAGES = {
  explore: explorePage,
  review: reviewPage,
  annotate: (place) => (place.part ? projectPage(place) : projectListPage(place)),
};
const main = document.querySelector("main");
const nav = document.querySelector("nav");
const who = document.querySelector("#who");
const linkKey = () => location.hash.match(/^#key=(.*)/)?.[1];
let session;

function openPage() {
  if (linkKey()) return start();
  if (!session || session.annotator) return;
  const [, name, part, query] = location.hash.match(/^#\/(\w+)\/?(\w*)\??(.*)/) ?? [];
  const page = Object.hasOwn(PAGES, name) ? name : "explore";
  for (const link of nav.children) {
    link.ariaCurrent = link.hash === `#/${page}` ? "page" : null;
    if (link.ariaCurrent) document.title = `${link.textContent} · sumparts`;
  }
  shortcuts.page = [];
  fill(main, PAGES[page]({ session, part, query: Object.fromEntries(new URLSearchParams(query)) }));
  scrollTo(0, 0);
  main.querySelector("[data-focus]")?.focus();
}

async function start() {
  if (linkKey()) sessionStorage.setItem("key", linkKey());
  shortcuts.page = [];
  shortcuts.everywhere = [{ keys: ["?"], does: "These shortcuts", run: showShortcuts }];
  nav.hidden = true;
  fill(who);
  try {
    session = await get("session");
  } catch (error) {
    session = null;
    return fill(main, error.status === 401 ? locked(error) : failure(error, start));
  }
  if (session.annotator) {
    // An annotator's link stays in the address bar, to be bookmarked.
    fill(who, session.annotator);
    return fill(main, labelPage());
  }
  if (linkKey()) history.replaceState(null, "", route("explore"));
  const { models, project_file } = session;
  fill(who, `Model: ${models[0].name} (${models.map(({ lang }) => lang).join(", ")})`);
  who.title = `Saving to ${project_file}`;
  nav.hidden = false;
  for (const { hash, textContent } of [...nav.children].filter((link) => link.hash)) {
    const run = () => (location.hash = hash);
    shortcuts.everywhere.push({ keys: [hash[2]], does: `Go to ${textContent}`, run });
  }
  openPage();
}

function locked(error) {
  const forget = () => {
    sessionStorage.removeItem("key");
    location.assign("/");
  };
  return h(
    "div.narrow.centred",
    empty("A secret link is needed", capitalised(error.message), "."),
    sessionStorage.getItem("key") && button("Forget this link", forget),
  );
}

function setTheme(theme) {
  if (theme) document.documentElement.dataset.theme = localStorage.theme = theme;
}

document.querySelector("#theme").addEventListener("click", () => {
  const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
  setTheme((document.documentElement.dataset.theme ?? preferred) === "dark" ? "light" : "dark");
});
document.querySelector("#help").addEventListener("click", showShortcuts);
addEventListener("hashchange", openPage);
setTheme(localStorage.theme);
start();
