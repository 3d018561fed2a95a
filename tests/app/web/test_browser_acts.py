"""Starting a batch and acting on it, in real Chromium."""

import os
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.app.web.test_browser import page  # noqa: F401
from tests.doubles.anthropic import KEY
from tests.doubles.candidates import candidate, suite
from tests.doubles.user import server

# ruff: noqa: F811
pytestmark = pytest.mark.full


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def assert_usable(page):
    page.set_viewport_size({"width": 360, "height": 800})
    found = Axe().run(page)
    impacts = {one["impact"] for one in found.response["violations"]}
    assert not impacts & {"serious", "critical"}, f"{page.url} {found.generate_report()}"
    assert page.evaluate("document.documentElement.scrollWidth") <= 360, page.url


def test_the_forms_remedies_work_as_written_and_back_then_start_says_so(page, anthropic):
    anthropic.models["claude-x"] = candidate()
    keyless = {k: v for k, v in os.environ.items() if "ANTHROPIC" not in k}
    with server("--tasks", suite(1), env=keyless | {"MIADI_BENCH_JUDGE": "none"}) as client:
        page.goto(f"{client.base_url}/batches/new?tasks=Team&models=claude-x&budget=5")
        press(page, "Start")
        expect(page.get_by_role("alert")).to_contain_text("needs ANTHROPIC_API_KEY")
        Path(".env").write_text(f"ANTHROPIC_API_KEY={KEY}\nANTHROPIC_BASE_URL={anthropic.url}\n")
        press(page, "Start")
        page.locator(".snippet").click()
        Path("models.yaml").write_text(
            page.evaluate("getSelection().toString()").replace("USD", "1")
        )
        press(page, "Start")
        expect(page.locator("#status")).to_have_text("done")

        page.get_by_role("link", name="Start one like it").click()
        press(page, "Start")
        expect(page.locator("#status")).to_have_text("done")
        page.go_back()
        press(page, "Start")
        expect(page.locator("#status")).to_have_text("done")
        told = "No new batch was started" in page.locator("main").inner_text()
        assert len(client.get("/api/batches").json()) == (2 if told else 3)


def test_a_person_reruns_regrades_overrides_discards_and_pushes(page, anthropic, langfuse):
    anthropic.models["claude-x"] = candidate({2: ["error", "pass"]})
    with server("--tasks", suite(2)) as client:

        def opened(act):
            page.locator("summary", has_text=act).first.click()
            return page.locator("details[open]")

        page.goto(f"{client.base_url}/batches/new?tasks=team&models=claude-x")
        page.get_by_label("Your name").fill("Ana Rivière")
        press(page, "Start")
        expect(opened("Rerun").get_by_label("Your name")).to_have_value("Ana Rivière")
        first = page.url
        assert_usable(page)
        press(page, "Rerun")
        expect(page.locator("h1")).to_contain_text("T2")
        page.get_by_role("link", name="claude-x on team").click()
        expect(page.locator("#verdict")).to_have_text("ship")
        page.get_by_label("Your decision").select_option("hold")
        page.get_by_label("Why").fill("Not on a Friday.")
        press(page, "Record it")
        expect(page.locator("main")).to_contain_text("Ana Rivière decided hold")
        assert_usable(page)

        page.goto(first)
        opened("Regrade")
        press(page, "Regrade")
        expect(page.locator("main")).to_contain_text("No verdict flipped")
        page.goto(first)
        opened("Discard").get_by_label("Why").fill("A mistake.")
        press(page, "Discard")
        expect(page.locator("main")).to_contain_text("Ana Rivière discarded this batch")

        page.goto(f"{client.base_url}/sync")
        assert_usable(page)
        press(page, "Push")
        press(page, "Push for real")
        expect(page.locator("main")).not_to_contain_text("dry run")
        expect(page.locator("#status")).to_have_text("done")
        assert {row["state"] for row in client.get("/api/sync").json()["rows"]} == {"in step"}
