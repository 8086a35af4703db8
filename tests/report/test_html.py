"""The page, in a real browser."""

import pytest

from crashlens.model.report import Report
from crashlens.report.html import render_html

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update --disable-sync"


@pytest.fixture(scope="module")
def browser(need_program):
    from playwright.sync_api import sync_playwright

    program = need_program("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=QUIET.split())
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report, and afterwards checks that the page asked for nothing and complained of nothing."""
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    path, requests, complaints = tmp_path / "report.html", set(), []
    page.on("request", lambda request: requests.add(request.url))
    page.on("console", lambda message: complaints.append(message.text))

    def open_page(report):
        path.write_text(render_html(report), encoding="utf-8")
        page.goto(path.as_uri())
        return page

    yield open_page
    page.close()
    assert (requests, complaints) == ({path.as_uri()}, [])


def test_each_of_64_ranks_has_a_lane_and_marks_lead_to_excerpts(show, hang):
    page = show(hang(64))
    assert page.locator(".lane .name").all_inner_texts() == ["Server", *(f"Rank {n}" for n in range(64))]
    assert page.locator(".lanes").bounding_box()["height"] < 1100
    assert not page.locator(".excerpt.symptom pre").last.is_visible()
    for label, text in (("symptom, Rank 63", "on 63"), ("origin, Rank 5", "finalizeKernelVecLoad")):
        page.get_by_label(label).click()
        cited = page.locator(":target .cited")
        assert text in cited.inner_text()
        assert 0 <= cited.bounding_box()["y"] < 900


def test_marks_stand_in_order_of_time_and_do_not_cover_each_other(show, hang):
    report = hang()
    report.timeline += [report.timeline[3].model_copy(update={"offset": None, "time": None})] * 3
    report.timeline.append(report.timeline.pop(2).model_copy(update={"offset": None}))  # a dump, read last
    page = show(report)
    start, origin, symptom = (
        page.locator(f"a.mark.{role}").first.bounding_box()["x"] for role in ("start", "origin", "symptom")
    )
    assert start < origin < symptom
    same_lane = [mark.bounding_box()["x"] for mark in page.get_by_label("symptom, Rank 0").all()]
    assert len(same_lane) == 4
    assert all(right - left >= 16 for left, right in zip(same_lane, same_lane[1:], strict=False))


def test_past_128_ranks_the_quiet_ones_share_a_lane(show, hang):
    assert show(hang(1024)).locator(".lane .name").last.inner_text() == "923 other ranks"


def test_among_hundreds_of_lanes_the_one_at_fault_comes_first(show, hang):
    report = hang(300)
    report.timeline += [report.timeline[3].model_copy(update={"rank": rank}) for rank in range(101, 300)]
    assert show(report).locator(".lane .name").first.inner_text() == "Rank 5"


def test_light_and_dark(show, hang):
    page = show(hang())
    shades = {}
    for scheme in ("light", "dark"):
        page.emulate_media(color_scheme=scheme)
        shades[scheme] = page.evaluate(
            "['color', 'backgroundColor'].map(p => +getComputedStyle(document.body)[p].match(/\\d+/))"
        )
    assert shades["light"][0] < 64 < 192 < shades["light"][1]
    assert shades["dark"][1] < 64 < 192 < shades["dark"][0]


def test_long_text_does_not_widen_a_narrow_page(show, filled):
    page = show(filled("x" * 400, 2))
    page.set_viewport_size({"width": 400, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 400


@pytest.mark.parametrize("hostile", ["\"'></title></pre><script>document.title='ran'</script><img src=x onerror=1>`<b>`\u202e", "javascript:alert(1)"])  # fmt: skip
def test_log_text_stays_text(show, filled, hostile):
    page = show(filled(hostile))
    assert page.locator("script, img, b, [onerror], a:not([href^='#'])").count() == 0
    assert page.locator("pre.quote").first.inner_text() == hostile.replace("\u202e", "\\u202e")
    assert page.locator("pre.command").first.inner_text() == hostile.replace("\u202e", "\\u202e")
    assert "\u202e" not in page.content()


def test_no_failure_is_a_page_too(show):
    assert show(Report(outcome="none")).locator("h1").inner_text() == "No failure found."
