"""The flows, in headless Chromium."""

import re
import shutil

import polars as pl
import pytest
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x onerror=alert(1)>"
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    found = [*filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))]
    if not found:
        pytest.skip("no Chromium on PATH; install Debian's chromium package")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found[0])


@pytest.fixture
def visit(browser, server):
    """Opens a page, which must raise no error, load nothing from elsewhere and fit its window."""
    problems, pages = [], []

    def open_page(place, width=1100):
        page = browser.new_page(viewport={"width": width, "height": 700})
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda note: "Security Policy" in note.text and problems.append(note))
        own = (server.url, "blob:", "data:")
        page.on("request", lambda asked: asked.url.startswith(own) or problems.append(asked))
        page.goto(server.url + place)
        pages.append(page)
        return page

    yield open_page
    for page in pages:
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert not page.locator("main img").count()
        page.close()
    assert not problems


def downloaded(page, action):
    with page.expect_download() as download:
        action()
    return pl.read_csv(download.value.path())


def fail_once(page, pattern):
    """The route stays on, as a request that is sent while one is being removed may hang."""
    refusals = iter([True])
    page.route(
        re.compile(pattern),
        lambda route: route.abort() if next(refusals, False) else route.continue_(),
    )


def upload(page, text):
    file = {"name": "list.csv", "mimeType": "text/csv", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_exploring_a_phrase_on_a_narrow_screen(visit, toy_model):
    page = visit("", width=360)
    page.get_by_label("Phrase").fill(MARKUP)
    page.keyboard.press("Enter")
    expect(page.locator(".empty strong")).to_have_text(f"No score for “{MARKUP}”")
    page.keyboard.press("/")
    page.keyboard.type("couch potato\n")
    expect(page.locator(".score")).to_have_text(f"{toy_model.score('couch potato').score:.2f}")
    expect(page.locator(".disk text").first).to_have_text("couch potato")
    expect(page.locator(".concordance mark")).to_have_count(12)


def test_marking_a_text_and_scoring_a_list(visit):
    page = visit("#/explore/text")
    text = f"😀😀 {MARKUP} He is a couch potato."
    page.get_by_label("Text").fill(text)
    page.keyboard.press("Control+Enter")
    expect(page.locator(".marked mark")).to_have_text(["couch potato"])
    expect(page.locator(".marked")).to_have_text(text)

    page.get_by_role("link", name="List").click()
    scores = downloaded(page, lambda: upload(page, "phrase,note\nbus stop,mine\n"))
    assert scores["phrase", "note"].rows() == [("bus stop", "mine")]
    upload(page, "")
    expect(page.get_by_role("alert")).to_contain_text("list.csv: no phrases")


def test_reviewing_by_keyboard_with_undo(visit):
    page = visit("#/review?kind=all")
    saved = page.locator(".badge:not(.unsaved)")
    expect(page.locator(".detail mark").first).to_be_visible()
    phrases = page.locator("td.phrase").all_inner_texts()
    with page.expect_response(lambda answer: "null" in (answer.request.post_data or "")):
        page.keyboard.type("1234z")
    expect(saved).to_have_text(["idiom", "fixed term", "literal"])
    page.reload()
    expect(saved).to_have_text(["idiom", "fixed term", "literal"])

    page.get_by_role("button", name="Export").click()
    page.get_by_role("dialog").get_by_role("combobox").select_option("csv")
    glossary = downloaded(page, page.get_by_role("button", name="Download", exact=True).click)
    assert sorted(glossary["phrase"]) == sorted(phrases[:2])
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Phrase", exact=True).click()
    expect(page.locator("td.phrase")).to_have_text(sorted(phrases, key=str.lower))
    page.get_by_label("Search").fill("couch pot")
    expect(page.locator("td.phrase")).to_have_text(["couch potato"])
    expect(page.locator(".detail mark").first).to_be_visible()
    page.route("**/api/review/decision?", lambda route: route.abort())
    page.get_by_role("button", name="not a phrase").click()
    expect(page.locator(".badge")).to_have_text("not saved")


def test_a_list_that_is_tried_again_has_its_cursor(visit):
    page = visit("#/explore")
    fail_once(page, r"api/review\?")
    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".detail mark").first).to_be_visible()


def test_a_click_survives_the_arrival_of_examples(visit):
    page, held = visit("#/explore"), []
    page.route("**/api/review/examples?", lambda route: held.append(route))
    page.route("**/api/review/decision?", lambda route: route.abort())
    page.get_by_role("link", name="Review").click()
    page.get_by_role("button", name="not a phrase").hover()
    page.mouse.down()
    while not held:  # Each call lets Playwright run its handlers.
        expect(page.get_by_text("Finding examples…")).to_be_visible()
    held[0].continue_()
    expect(page.locator(".detail mark").first).to_be_visible()
    page.mouse.up()
    expect(page.get_by_text("not saved", exact=True)).to_be_visible()


def test_a_project_from_sample_to_ratings(visit, server):
    moderator = visit("#/annotate")
    moderator.get_by_label("Name", exact=True).fill(MARKUP)
    moderator.get_by_label("Annotators").fill(f"first, {MARKUP}")
    moderator.get_by_label("Phrases", exact=True).fill("3")
    moderator.get_by_role("button", name="Create project").click()
    expect(moderator.locator("h1")).to_have_text(MARKUP)
    links = [link.get_attribute("href") for link in moderator.get_by_text("Open", exact=True).all()]

    for link, labels in zip(links, ["011", "012"], strict=True):
        page = visit(link.removeprefix(server.url), width=360)
        for done, label in enumerate(labels):
            expect(page.get_by_text(f"{done} of 3 labelled")).to_be_visible()
            expect(page.locator(".sentences mark")).to_have_count(5)
            page.keyboard.press(label)
        expect(page.get_by_text("All done")).to_be_visible()
        expect(page.get_by_role("navigation")).to_be_hidden()

    moderator.bring_to_front()
    expect(moderator.locator(".legend .waiting")).to_have_text("0 waiting")
    expect(moderator.locator(".figures dd").nth(1)).to_have_text("0.50")
    expect(moderator.locator(".case .badge")).to_have_count(2)
    moderator.keyboard.press("0")
    expect(moderator.get_by_text("No disagreements to resolve")).to_be_visible()
    expect(moderator.locator(".legend .ruled")).to_have_text("1 ruled")
    ratings = downloaded(moderator, moderator.get_by_role("button", name="ratings.csv").click)
    assert ratings["score", "status"].rows() == [(0, "agreed"), (1, "agreed"), (0, "ruled")]

    upload(moderator, f"phrase,annotator,label\n{ratings['phrase'][0]},third,literal\n")
    expect(moderator.locator(".legend .disputed")).to_have_text("1 disputed")


def test_rating_on_scales_and_changing_ones_mind(visit, server):
    rows = f"phrase,sentence\nred tape,{MARKUP} is red tape.\n"
    path, [secret] = server.start_project("scales", rows, ["x"], scheme="scales")
    page = visit(f"#key={secret}")
    expect(page.locator(".sentences")).to_have_text(f"{MARKUP} is red tape.")

    fail_once(page, r"labelling/\d")
    page.keyboard.type("123")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    page.get_by_role("button", name="Try again").click()
    expect(page.get_by_text("All done")).to_be_visible()
    page.keyboard.press("z")
    expect(page.locator("[aria-pressed=true]")).to_have_text(["1", "2", "3"])
    page.keyboard.press("0")
    page.get_by_role("button", name="Save the change").click()
    expect(page.locator(".status")).to_contain_text("0 / 2 / 3")
    rated = server.api.get(f"{path}/export/ratings", params={"format": "jsonl"}).json()
    assert [rated[name] for name in ("score", "modifier_score", "head_score")] == [0, 2, 3]


def test_a_wrong_link_and_the_openapi_page(visit):
    expect(visit("#key=wrong").locator("main")).to_contain_text("no longer valid")
    expect(visit("docs").locator(".opblock").first).to_contain_text("/api/score")
