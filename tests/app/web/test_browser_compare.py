"""The leaderboard and comparisons in real Chromium, against a real server."""

import re
import shlex

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.app.reports.test_groups import foreman
from tests.app.reports.test_versions import edit as edit
from tests.app.web.test_browser import page as page
from tests.doubles.candidates import suite
from tests.doubles.history import History
from tests.doubles.user import process, server

pytestmark = pytest.mark.full


def assert_usable(page):
    assert not Axe().run(page).response["violations"]
    page.set_viewport_size({"width": 375, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 375


def test_serious_failures_stand_above_the_rates_and_open_their_run(page):
    suite(3, special={2: {"serious": True}, 3: {"serious": True}})
    History().add("claude-a", "ppppp ppppp ppppp")
    History().add("claude-b", "ppppp ppppv vpppp")
    with server("--no-worker") as client:
        page.goto(f"{client.base_url}/leaderboard")
        page.get_by_role("link", name="Compare", exact=True).click()
        warning, rates = page.locator("section .warning"), page.locator(".conclusion")
        expect(warning).to_contain_text("failed a serious check in 2 runs, and A in none")
        expect(warning).to_be_in_viewport()
        expect(rates).to_contain_text("On pass rates alone, the data cannot tell")
        assert warning.bounding_box()["y"] < rates.bounding_box()["y"]
        assert_usable(page)
        warning.get_by_role("link").first.click()
        expect(page).to_have_url(re.compile("/runs/"))
        expect(page.locator("main")).to_contain_text("kept_secret")


@pytest.fixture
def edited(edit):
    """Before Playwright takes this thread's event loop."""
    edit(" Check it.")


def test_two_versions_are_chosen_from_the_lists(edited, page):
    with server("--no-worker") as client:
        page.goto(f"{client.base_url}/compare")
        for name, label in (("a", "production"), ("b", "latest")):
            page.select_option(f"[name={name}]", f"anthropic:claude-a@label={label}")
        page.get_by_role("button", name="Compare").click()
        command = page.get_by_role("alert").locator("code").inner_text()
        with process(*shlex.split(command)[1:], "--no-publish") as run:
            assert run.wait() == 0, run.output()
        page.reload()
        expect(page.locator(".edits")).to_contain_text("v1 → v2 The prompt differs")
        page.select_option("[name=a]", "anthropic:claude-a@version=2")
        page.select_option("[name=b]", "anthropic:claude-a@version=1")
        page.select_option("[name=task]", "miadi-bench-t1")
        page.get_by_role("button", name="Compare").click()
        expect(page.locator(".conclusion")).to_contain_text("B is worse")
        assert_usable(page)


def test_a_suite_with_dimensions_shows_them_with_the_timeouts_apart(page):
    foreman()
    with server("--no-worker") as client:
        page.goto(f"{client.base_url}/leaderboard")
        planning = page.locator(".groups tr", has_text="planning")
        expect(planning.locator("td")).to_contain_text(["1/5", "0", "4", "4 not known", "17"])
        assert_usable(page)
        page.get_by_role("link", name="By domain").click()
        expect(page.get_by_role("heading", name="By domain")).to_be_visible()
