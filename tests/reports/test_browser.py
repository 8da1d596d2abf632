import pytest
from playwright.sync_api import sync_playwright

from tests.reports import samples
from tests.reports.samples import installed, realdiff


@pytest.fixture(scope="module")
def browser():
    chromium = installed("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Every visit also checks that the page raises no error and loads nothing."""
    problems, pages = [], []

    def visit(document, **settings):
        assert realdiff(tmp_path, document, "report", "--format", "html", "--output", "report.html").exit_code == 0
        address = (tmp_path / "report.html").as_uri()
        pages.append(page := browser.new_page(offline=True, **settings))
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda message: problems.append(message.text))
        page.on("request", lambda request: request.url == address or problems.append(request.url))
        page.goto(address)
        return page

    yield visit
    for page in pages:
        page.close()
    assert problems == []


def brightness(page):
    colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
    return int(colour.removeprefix("rgb(").partition(",")[0])


def test_the_page_shows_the_path_the_values_the_coverage_and_the_stages(visit):
    page = visit(samples.findings())
    path = page.locator("#finding-1 .path .name").all_text_contents()
    assert path == ["by_priority", "select_discount", "compute_total", "test_discount_lowers_the_total"]
    old, new = (page.locator(f"#finding-1 .{side}").first for side in ("old", "new"))
    assert (old.inner_text(), new.inner_text()) == ("'SEASONAL_15'", "'CLEARANCE_40'")
    assert old.bounding_box()["y"] == new.bounding_box()["y"]
    assert "shop/sorting.py" in page.inner_text("#coverage")
    assert page.locator("#timeline rect").count() == 3


def test_it_follows_the_colour_scheme_and_can_be_switched(visit):
    assert brightness(visit(samples.clean(), color_scheme="light")) > 200
    page = visit(samples.refused(), color_scheme="dark")
    assert brightness(page) < 50
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert brightness(page) > 200


def test_500_findings_can_be_filtered_and_opened_by_keyboard(visit):
    page = visit(samples.many(500))
    assert page.inner_text("#shown") == "500 of 500"
    page.keyboard.type("/price_41")
    assert page.inner_text("#shown") == "11 of 500"
    for key in ("Enter", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    assert page.locator(".finding[open]:visible .member").all_inner_texts() == ["price_410_"]


def test_the_users_text_stays_text_and_fits_a_phone(visit):
    page = visit(samples.hostile(), viewport={"width": 400, "height": 800})
    assert page.title().startswith("realdiff")
    assert (page.locator("img, a").count(), page.locator("script").count()) == (0, 1)
    assert "<script>document.title='ran'</script>" in page.inner_text("#finding-1")
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_it_reads_without_scripts(visit):
    page = visit(samples.findings(), java_script_enabled=False)
    assert "CLEARANCE_40" in page.inner_text("#finding-1")
