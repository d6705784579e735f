"""The web page, end to end in headless Chromium."""

import shutil
from urllib.parse import quote

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=chromium, args=[only_loopback])


@pytest.fixture
def page(browser, client):
    """Fails on a script's error, a breach of the policy, or a request to another host."""
    page, faults = browser.new_page(base_url=str(client.base_url)), []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda sent: "://127.0.0.1:" in sent.url or faults.append(sent.url))
    yield page
    page.close()
    assert faults == []


def type_in(page, text):
    page.keyboard.type(text)
    page.keyboard.press("Enter")


def test_ask_open_the_source_and_come_back_by_keyboard(page):
    page.goto("/")
    type_in(page, "How much is the deposit?")
    expect(page.locator(".answer h2")).to_have_text("£5,550")
    expect(page.locator(".snippet mark")).to_have_text("£5,550")
    for _ in range(3):  # The box, its button, and the answer's source.
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator(".text mark")).to_contain_text("The tenant has paid a deposit")
    expect(page.locator(".text mark")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".answer h2")).to_have_text("£5,550")


def test_an_excerpt_is_marked_and_offers_the_others(page):
    page.goto("/#/ask?q=repairs to the drains")
    expect(page.locator("blockquote.excerpt mark").first).to_contain_text("drains")
    others = page.locator("details.excerpts blockquote")
    expect(others.first).to_be_hidden()
    page.get_by_text("Other excerpts").click()
    expect(others.first).to_be_visible()


def test_a_grouped_answer_has_a_bar_for_each_group(page):
    page.goto("/#/ask?q=total monthly spend by supplier")
    expect(page.locator(".groups tr").first).to_have_text("Thornby Mill£2140")
    expect(page.locator(".groups progress")).to_have_count(4)


def test_results_are_summarised_at_a_chosen_length(page):
    page.goto("/#/ask?q=How much is the deposit?")
    page.get_by_role("link", name="Summarise").click()
    expect(page.locator("blockquote", has_text="£5,550")).to_be_visible()
    page.get_by_label("Sentences").fill("1")
    page.get_by_role("button", name="Summarise").click()
    expect(page.locator("blockquote")).to_have_count(1)
    page.locator("figcaption a").click()
    expect(page.locator(".text mark")).to_contain_text("deposit")


def test_a_follow_up_has_a_trail_and_an_address(page):
    page.goto("/#/ask?q=How much is the deposit?")
    page.get_by_label("Ask this document").click()
    type_in(page, "How long does the oven take to heat up?")
    expect(page.get_by_text("Not found in these documents")).to_be_visible()
    page.reload()
    expect(page.locator(".trail li")).to_have_count(2)
    page.get_by_text("Ask it of all documents").click()
    expect(page.locator(".answer h2")).to_have_text("50 minutes")
    page.go_back()
    page.locator(".trail a").first.click()
    expect(page.locator(".answer h2")).to_have_text("£5,550")


def test_a_total_shows_its_cells_and_each_opens_its_row(page):
    page.goto("/#/ask?q=What is the total monthly spend?")
    expect(page.locator(".answer h2")).to_have_text("£3435")
    expect(page.locator(".working mark")).to_have_text(["£2140", "£860", "£310", "£125"])
    page.locator(".working").get_by_role("link", name="3", exact=True).click()
    expect(page.locator(".text mark")).to_contain_text("Oakhill Dairy")


def test_a_pdf_opens_at_its_real_page(page):
    page.goto("/#/ask?q=What is the insurance excess?")
    page.locator(".answer a").first.click()
    expect(page.get_by_alt_text("Page 2, with the quote marked")).to_be_visible()
    expect(page.locator("header")).not_to_be_in_viewport()  # The quote is far down the page.
    page.get_by_text("Previous").click()
    expect(page.get_by_alt_text("Page 1")).to_be_visible()


def test_check_a_claim_and_a_draft(page):
    page.goto("/#/check")
    page.keyboard.type("The rent is £2,400 a month.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".verdict")).to_have_text("Refuted")
    expect(page.locator("blockquote")).to_contain_text("£1,850")
    page.get_by_role("textbox").fill("The landlord maintains the roof. Mars has two small moons.")
    page.get_by_role("button", name="Check").click()
    expect(page.locator(".verdict")).to_have_text(["Supported", "Unknown"])


def test_dismiss_a_conflict_and_restore_it(page):
    page.goto("/#/conflicts")
    expect(page.locator("article mark")).to_have_text(["28", "25"])
    page.get_by_role("button", name="Dismiss conflict 1").click()
    expect(page.get_by_text("No conflicts found")).to_be_visible()
    page.reload()
    page.get_by_role("button", name="Restore 1 dismissed").click()
    expect(page.locator("article")).to_have_count(1)


def test_markup_stays_text_and_offsets_survive_emoji(page, hostile):
    page.goto(f"/#/ask?q={quote(f'What is the alarm code? {hostile}')}")
    expect(page.locator(".document h3").first).to_contain_text(hostile)
    assert page.locator("img").count() == 0
    page.locator(".snippet").first.click()
    expect(page.locator("mark")).to_have_text(f"The alarm code is 4471 {hostile} at the back door.")
    assert (page.locator("img").count(), page.title()) == (0, f"{hostile}.txt")


def test_failures_and_skipped_files_are_explained(page):
    page.goto("/#/document?id=0")
    expect(page.get_by_role("alert")).to_contain_text("No indexed document")
    page.goto("/#/status")
    expect(page.locator("details")).to_contain_text("photo.jpg")
    page.route("**/api/**", lambda route: route.abort())
    page.goto("/#/ask?q=rent")
    expect(page.get_by_role("alert")).to_contain_text("still running?")


def test_progress_is_shown(page):
    work = {"tasks": {"indexing": 0.4}, "updates": 0, "problem": None}
    page.route("**/api/activity", lambda route: route.fulfill(json=work))
    page.goto("/")
    expect(page.get_by_label("Indexing 40%")).to_be_visible()


def test_the_page_asks_for_the_token(page, serve, bakery):
    page.goto(f"{serve(bakery, token='s3cret').base_url}/#/ask?q=How much is the deposit?")
    expect(page.get_by_label("The token")).to_be_focused()
    type_in(page, "s3cret")
    expect(page.locator(".answer h2")).to_have_text("£5,550")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 340)])
def test_every_view_is_accessible_and_fits(page, bakery, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 700})
    text, pdf = (bakery.search(words)[0].source.document for words in ("holiday", "excess"))
    for view in (
        "ask",
        "ask?q=staff&q=How many days of paid holiday do staff get?",
        "ask?q=Who won the cup?",
        "ask?q=What is the total monthly spend?",
        "check?claim=Full-time staff get 28 days of paid holiday a year.",
        "conflicts",
        "summary?n=3",
        "status",
        f"document?id={text}&start=5&end=20",
        f"document?id={pdf}&page=1",
        "document?id=0",
    ):
        page.goto("about:blank")
        page.goto(f"/#/{view}")
        expect(page.locator(".region")).to_have_attribute("aria-busy", "false")
        faults = Axe().run(page).response["violations"]
        assert [f["id"] for f in faults if f["impact"] in ("serious", "critical")] == [], view
        assert page.evaluate("document.documentElement.scrollWidth") <= width, view
