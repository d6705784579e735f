"""The web page, end to end in headless Chromium: asking, checking and opening sources."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from . import browsing
from .browsing import assert_accessible, button, copied, printed, settle

browser, page = browsing.browser, browsing.page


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
    expect(page.locator(".answer a")).to_be_focused()
    for text in (copied(page), printed(page)):
        assert all(part in text for part in ("How much is the deposit?", "£5,550", "lease.txt · "))
    assert not any(control in printed(page) for control in ("Conflicts", "Print", "Follow up"))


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
    expect(page.locator("tr.marked")).to_contain_text("Oakhill Dairy")
    expect(page.get_by_role("columnheader").first).to_have_text("Supplier")
    button(page, "Show as text").click()
    expect(page.locator(".text mark")).to_contain_text("Oakhill Dairy")


def test_a_pdf_opens_at_its_real_page(page):
    page.goto("/#/ask?q=What is the insurance excess?")
    page.locator(".answer a").first.click()
    expect(page.get_by_alt_text("Page 2, with the quote marked")).to_be_visible()
    expect(page.locator("header")).not_to_be_in_viewport()  # The quote is far down the page.
    expect(button(page, "Previous")).to_be_in_viewport()
    button(page, "Previous").click()
    expect(page.get_by_alt_text("Page 1")).to_be_visible()
    expect(button(page, "Previous")).to_be_focused()
    button(page, "Next").click()
    expect(page.get_by_alt_text("Page 2, with the quote marked")).to_be_visible()
    button(page, "Show as text").click()
    expect(page.locator(".text mark", has_text="£350")).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".answer h2")).to_contain_text("£350")


def test_check_a_claim(page):
    page.goto("/#/check")
    page.keyboard.type("The rent is £2,400 a month.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".verdict")).to_have_text("Refuted")
    expect(page.locator("blockquote")).to_contain_text("£1,850")
    assert "Against: “The rent is £1,850" in copied(page).replace("2. Rent. ", "")


def test_a_draft_is_marked_in_place_and_kept_when_going_back(page):
    page.set_viewport_size({"width": 900, "height": 400})
    paragraphs = ["Notes", "The landlord maintains the roof. The rent is £2,400 a month.", "Why?"]
    page.goto("/#/check")
    page.get_by_role("textbox").fill("\n\n".join(paragraphs))
    button(page, "Check").click()
    expect(page.locator(".prose mark")).to_have_text(["The rent is £2,400 a month."])
    expect(page.locator(".prose")).to_contain_text(paragraphs)
    assert_accessible(page)
    assert "£2,400 a month. [1]" in copied(page)
    assert all("lease.txt · " in text for text in (copied(page), printed(page)))
    page.get_by_label("Supported (1)").check()
    page.get_by_label("Hide the rest").check()
    expect(page.locator(".verdict")).to_have_text(["1. Supported", "2. Refuted"])
    expect(page.locator(".prose")).to_have_count(1)

    page.get_by_role("textbox").fill("An edit.")
    evidence = page.locator(".draft a").last
    evidence.focus()
    scroll = page.evaluate("scrollY")
    page.keyboard.press("Enter")
    expect(page.locator(".text mark")).to_contain_text("£1,850")
    page.go_back()
    expect(evidence).to_be_focused()
    expect(page.get_by_role("textbox")).to_have_value("An edit.")
    assert page.evaluate("scrollY") == scroll > 0


def test_leaving_a_draft_aborts_its_request(page):
    page.route("**/api/review-draft", lambda route: None)
    page.goto("/#/check")
    page.get_by_role("textbox").fill("The roof is old. The rent is high.")
    with page.expect_request("**/api/review-draft"):
        button(page, "Check").click()
    with page.expect_event("requestfailed") as failed:
        page.get_by_role("link", name="Documents").click()
    assert failed.value.url.endswith("review-draft")


def test_dismiss_a_conflict_see_it_and_restore_it(page):
    page.goto("/#/conflicts")
    expect(page.locator("article mark")).to_have_text(["28", "25"])
    assert all(name in copied(page) for name in ("handbook.md", "welcome.md"))
    button(page, "Dismiss conflict 1").click()
    expect(page.get_by_text("No conflicts found")).to_be_visible()
    page.reload()
    page.get_by_text("Dismissed (1)").click()
    button(page, "Restore dismissed conflict 1").click()
    page.route("**/dismiss", lambda route: route.continue_(post_data={"ids": ["outdated"]}))
    button(page, "Dismiss conflict 1").click()
    expect(page.locator(".notice")).to_contain_text("That conflict is gone")


def test_a_summary_has_labels_and_a_choice_of_kind(page):
    page.goto("/#/documents")
    page.get_by_label("Summarise lease.txt").click()
    page.get_by_label("Kind").select_option("contract")
    with page.expect_response("**/api/summarize") as reply:
        button(page, "Summarise").click()
    first = reply.value.json()["sentences"][0]
    expect(page.locator(".subject").first).to_have_text(first["label"])
    expect(page.locator(".tally")).to_contain_text("contract")
    assert f"- {first['label']}: {first['text']} (lease.txt" in copied(page)
    page.goto("/#/summary?n=2")
    page.get_by_text("left out").click()
    expect(page.locator("details a").first).to_be_visible()


def test_documents_are_filtered_chosen_and_asked(page):
    page.goto("/#/documents")
    page.get_by_label("State").select_option("skipped")
    expect(page.locator("li.file")).to_contain_text(["photo.jpg"])
    page.get_by_label("State").select_option("")
    page.get_by_label("Filter by name").fill("OVEN")
    page.get_by_label("Choose all that are listed").check()
    expect(button(page, "Choose files")).to_have_count(0)
    button(page, "Ask").click()
    expect(page.locator(".scope")).to_contain_text("Only in oven.html.")
    type_in(page, "How much is the deposit?")
    page.get_by_text("Ask it of all documents").click()
    expect(page.locator(".answer h2")).to_have_text("£5,550")


def test_markup_stays_text_and_offsets_survive_emoji(page, hostile):
    page.goto(f"/#/ask?q={quote(f'What is the alarm code? {hostile}')}")
    expect(page.locator(".document h3").first).to_contain_text(hostile)
    assert page.locator("img").count() == 0
    page.locator(".snippet").first.click()
    expect(page.locator("mark")).to_have_text(f"The alarm code is 4471 {hostile} at the back door.")
    assert (page.locator("img").count(), page.title()) == (0, f"{hostile}.txt")


def test_failures_and_skipped_files_are_explained(page):
    page.goto("/#/document?id=0")
    expect(page.get_by_text("This file is no longer in your documents")).to_be_visible()
    page.goto(f"/#/ask?{'q=rent&' * 21}")
    expect(page.get_by_text("A trail holds up to 20 questions")).to_be_visible()
    box = page.get_by_label("A new question")
    box.fill("   ")
    box.press("Enter")
    assert box.evaluate("box => box.validationMessage") == "Type a question first."
    page.goto("/#/status")
    expect(page.locator("details")).to_contain_text("photo.jpg")
    page.route("**/api/**", lambda route: route.abort())
    page.goto("/#/ask?q=rent")
    expect(page.get_by_role("alert")).to_contain_text("still running?")


@pytest.mark.parametrize(
    ("view", "result"), [("ask?q=How far away is Mars?", "Not found"), ("conflicts", "1 conflict,")]
)
def test_the_first_run_shows_progress_and_then_the_result(page, view, result):
    tasks = {"downloading": 0.2, "indexing": 0.4}
    work = {"tasks": tasks, "updates": 0, "problem": None, "indexing": True}
    page.route("**/api/activity", lambda route: route.fulfill(json=work))
    page.goto(f"/#/{view}")
    expect(page.get_by_label("Indexing 40%")).to_be_visible()
    expect(page.get_by_label("Downloading the models")).to_be_visible()
    expect(page.locator("main h2")).to_have_text("Still indexing")
    work.update(tasks={}, updates=1, indexing=False)
    expect(page.locator("main")).to_contain_text(result)


def test_the_page_asks_for_the_token(page, serve, bakery):
    page.goto(f"{serve(bakery, token='s3cret').base_url}/#/ask?q=How much is the deposit?")
    expect(page.get_by_label("The token")).to_be_focused()
    type_in(page, "s3cret")
    expect(page.locator(".answer h2")).to_have_text("£5,550")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1100), ("dark", 340)])
def test_every_view_is_accessible_and_fits(page, bakery, scheme, width):
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 700})
    words = "holiday", "excess", "Oakhill Dairy"
    text, pdf, sheet = (bakery.search(some)[0].source.document for some in words)
    for view in (
        "ask",
        "ask?q=staff&q=How many days of paid holiday do staff get?",
        "ask?q=How far away is Mars?",
        "ask?q=What is the total monthly spend?",
        "check?claim=Full-time staff get 28 days of paid holiday a year.",
        "conflicts",
        "summary?n=3",
        "status",
        "documents",
        "review",
        f"compare?old={text}&new={pdf}",
        f"document?id={sheet}",
        f"document?id={text}&start=5&end=20",
        f"document?id={pdf}&page=1",
        "document?id=0",
    ):
        page.goto("about:blank")
        page.goto(f"/#/{view}")
        if width < 400:
            page.evaluate("document.documentElement.style.fontSize = '150%'")
        assert_accessible(page)
        tabs = page.locator("header nav a").evaluate_all("all => all.map(tab => tab.offsetHeight)")
        assert len(set(tabs)) == 1, view


def test_a_long_question_is_not_cut_off(page):
    page.set_viewport_size({"width": 340, "height": 700})
    page.goto("/#/ask?q=How many days of paid holiday do full-time staff get in a year?")
    settle(page)
    box = page.get_by_label("Your question")
    assert box.evaluate("box => box.scrollHeight <= box.clientHeight + 1")
