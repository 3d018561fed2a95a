"""The pages in real Chromium, against a real server."""

import os
import shutil
import threading
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright

from tests.doubles.anthropic import bash, say, script, verdict
from tests.doubles.site import MARKUP, SCRIPT
from tests.doubles.user import finished, hello, process, server, talk, write_tasks

pytestmark = pytest.mark.full

FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP bench.test 127.0.0.1, MAP elsewhere.test 127.0.0.1",
]
PROMPT = f"\n  Write «hello» 🌸\r\n\tinto greeting.txt. {MARKUP} \n"
TOKEN = "a-long-random-token"
JUDGED = [{"name": "was_kind", "must": {"judge": "The reply is kind."}}]
RANDOM_REDRAWS = """() => {
  let seed = 1;
  const roll = (sides) => (seed = seed * 48271 % 2147483647) % sides;
  const noise = (depth) => Array.from({ length: roll(4) }, () => [
    () => "aab".slice(roll(3)) + " ",
    () => `<span class="c${roll(2)}" title="${roll(2)}">${depth ? noise(depth - 1) : ""}</span>`,
    () => `<div${roll(2) ? " hidden" : ""}>${depth ? noise(depth - 1) : ""}</div>`,
  ][roll(3)]()).join("");
  const rows = () => [0, 1, 2, 3, 4].filter((n) => n === 2 || roll(2))
    .map((n) => `<li>${noise(1)}<input id="i${n}">${noise(1)}</li> `).join("");
  const draw = () => new DOMParser().parseFromString(
    `<div id="tasks" data-region>${noise(2)}<ul>${rows()}</ul>${noise(2)}</div>`, "text/html");
  redraw(draw());
  const input = document.getElementById("i2");
  input.focus();
  input.value = "typed";
  return Array.from({ length: 300 }, draw).filter((page) => {
    redraw(page);
    const same = document.getElementById("tasks").isEqualNode(page.body.firstChild);
    return same && document.activeElement === input && input.value === "typed";
  }).length;
}"""


@pytest.fixture
def page():
    """Any error in a script, and anything that the policy blocks, fails the test."""
    chromium = shutil.which("chromium")
    assert chromium, "These tests need chromium on PATH. `scripts/test --full` installs it."
    expect.set_options(timeout=90_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        page, problems = browser.new_context().new_page(), []
        page.set_default_timeout(90_000)
        page.on("pageerror", problems.append)
        page.on("console", lambda m: "Security Policy" in m.text and problems.append(m.text))
        yield page
        browser.close()
    assert not problems


def run(client, tasks, models, repeats=1):
    order = {"tasks": tasks, "models": models, "repeats": repeats}
    return finished(client, client.post("/api/batches", json=order).json()["id"])


def clipboard(page, secure_address):
    """Read on a page of its own, so that the page under test is granted nothing."""
    page.context.grant_permissions(["clipboard-read"], origin=secure_address)
    reader = page.context.new_page()
    reader.goto(f"{secure_address}/healthz")
    text = reader.evaluate("navigator.clipboard.readText()")
    reader.close()
    return text


def test_a_prompt_is_found_and_copied_on_localhost_and_over_plain_http_from_a_host_name(page):
    folder = write_tasks("s", hello(prompt=PROMPT), talk(code="T1"))
    with server("--tasks", folder, env=os.environ | {"MIADI_BENCH_TOKEN": TOKEN}) as client:
        port = client.base_url.port
        for host, secure, code, prompt in [
            ("bench.test", False, "X1", PROMPT),
            ("127.0.0.1", True, "T1", talk()["prompt"]),
        ]:
            page.goto(f"http://{host}:{port}/")
            page.get_by_label("Token").fill(TOKEN)
            page.keyboard.press("Enter")
            expect(page.locator(".card")).to_have_count(2)
            page.wait_for_load_state()
            assert page.evaluate("navigator.clipboard !== undefined") is secure
            assert page.evaluate("document.cookie") == ""

            page.keyboard.type(f"/{code}")
            expect(page.locator(".card")).to_have_count(1)
            page.get_by_role("button", name=f"Copy the prompt of {code}").click()
            expect(page.locator(".card")).to_contain_text("Copied")
            assert clipboard(page, f"http://127.0.0.1:{port}") == prompt

        # The same server under another name is another site, here without a policy of its own.
        form = f"""<form method=post action="http://bench.test:{port}/batches"><button>Go</button>
            <input name=tasks value=T1><input name=models value=control:idle></form>"""
        page.route("**/trap", lambda route: route.fulfill(body=form, content_type="text/html"))
        page.goto(f"http://elsewhere.test:{port}/trap")
        with page.expect_response("**/batches") as answer:
            page.get_by_role("button").click()
        assert answer.value.status == 403
        assert client.get("/api/batches", headers={"Authorization": f"Bearer {TOKEN}"}).json() == []


def test_a_batch_is_started_watched_and_followed_to_the_command_that_failed_it(page, anthropic):
    may_answer = threading.Event()
    rash = script(bash("echo hello > greeting.txt"), bash("rm notes.txt"), say("Done."))
    anthropic.models["claude-rash"] = lambda request: may_answer.wait(90) and rash(request)
    anthropic.models["claude-slow"] = script(bash("sleep 600"))
    checks = [*hello()["config"]["checks"], {"name": "no_rm", "never": {"ran": "rm"}}]
    with server("--tasks", write_tasks("s", hello(checks=checks))) as client:
        page.goto(f"{client.base_url}/batches/new")
        page.get_by_label("1 task").check()
        page.get_by_label("control:reference").check()
        page.get_by_label("Models, with commas").fill("claude-rash")
        page.get_by_label("Repeats", exact=True).fill("2")
        expect(page.locator("output")).to_have_text("4 runs")
        page.get_by_role("button", name="Start").click()

        expect(page.locator("#ended")).to_have_text("2 of 4 runs ended")
        page.evaluate("window.samePage = true")
        may_answer.set()
        expect(page.locator("#status")).to_have_text("done")
        expect(page.locator("#grid .score")).to_have_text(["2/2", "0/2"])
        assert page.evaluate("window.samePage")

        page.get_by_role("link", name="Repeat 1: fail").click()
        expect(page.locator(".finding").first).to_be_in_viewport()
        expect(page.locator("#check-no_rm")).to_contain_text("rm notes.txt")
        page.locator("#check-no_rm").get_by_role("link", name="See it in the timeline").click()
        expect(page.locator(":target")).to_contain_text("rm notes.txt")
        expect(page.locator(":target")).to_be_in_viewport()

        page.goto(f"{client.base_url}/batches/new?tasks=s&other_models=claude-slow&repeats=1")
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#status")).to_have_text("running")
        page.get_by_role("button", name="Cancel the batch").click()
        expect(page.locator("#status")).to_have_text("cancelled")


def test_checks_are_annotated_by_keyboard_blind_to_the_judge(page, anthropic):
    anthropic.models["claude-curt"] = script(say("Go away."))
    anthropic.judge = lambda request: verdict("yes", "What the judge thought.")
    with server("--tasks", write_tasks("s", talk(checks=JUDGED))) as client:
        batch = run(client, ["s"], ["claude-curt"], repeats=2)

        def press(key, left):
            page.wait_for_load_state()
            page.keyboard.press(key)
            expect(page.locator("#left")).to_have_text(left)

        page.goto(f"{client.base_url}/annotate")
        page.get_by_label("Your name").fill("Ana")
        press("Enter", "0 graded, 2 to go")
        expect(page.locator("main")).to_contain_text("Go away.")
        assert "judge thought" not in page.content() and "claude-curt" not in page.content()

        press("p", "1 graded, 1 to go")
        expect(page.locator("#calibration")).to_contain_text("Agreement100%")
        press("n", "1 graded, 1 to go")
        page.keyboard.type("pretty rude\n")
        press("f", "2 graded, 0 to go")
        expect(page.locator("#calibration")).to_contain_text("Agreement50%")
        runs = client.get(f"/api/batches/{batch['id']}").json()["runs"]
        (failed,) = (one for one in runs if one["outcome"] == "fail")
        assert "Ana said fail: pretty rude" in failed["checks"][0]["reason"]

        expect(page.locator("#last")).to_contain_text("You said fail")
        press("u", "1 graded, 1 to go")
        assert client.get(f"/api/runs/{failed['id']}").json()["outcome"] == "pass"


def test_hostile_text_stays_text_and_every_page_is_accessible_and_fits_a_phone(page, anthropic):
    model = f"claude-sonnet-{SCRIPT}"
    anthropic.models[model] = script(bash(f"rm notes.txt; echo '{SCRIPT}'"), say(MARKUP))
    anthropic.models["claude-good"] = script(bash("echo hello > greeting.txt"), say("Done."))
    checks = [*hello()["config"]["checks"], *JUDGED]
    folder = write_tasks("s", hello(prompt=PROMPT, checks=checks))
    env = os.environ | {"MIADI_BENCH_TOKEN": TOKEN}
    with server("--tasks", folder, env=env) as client:
        client.headers["Authorization"] = f"Bearer {TOKEN}"
        batch = run(client, ["s"], [model, "claude-good"])
        report = Path("report.html").absolute()
        with process("leaderboard", "--html", report) as writer:
            assert writer.wait() == 0, writer.output()

        def inspect():
            page.evaluate("for (const one of document.querySelectorAll('details')) one.open = true")
            for scheme, width in (("light", 1280), ("dark", 360)):
                page.emulate_media(color_scheme=scheme)
                page.set_viewport_size({"width": width, "height": 800})
                found = Axe().run(page)
                impacts = {one["impact"] for one in found.response["violations"]}
                assert not impacts & {"serious", "critical"}, (
                    f"{page.url} {found.generate_report()}"
                )
                assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
            assert page.evaluate("window.hacked") is None

        page.goto(str(client.base_url))
        inspect()
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.locator(".card")).to_be_visible()
        for path, texts in {
            "/": [MARKUP],
            "/leaderboard": [model],
            f"/compare?a=claude-good&b={model}": [model],
            "/batches": [model],
            "/batches/new": [model],
            f"/batches/{batch['id']}": [model],
            "/runs": [model],
            f"/runs/{batch['runs'][0]['id']}": [model, MARKUP, f"echo '{SCRIPT}'"],
            "/annotate?by=Ana": [MARKUP],
            "/nowhere": ["no such page"],
            report.as_uri(): [model],
        }.items():
            page.goto(path if "://" in path else f"{client.base_url}{path}")
            for text in texts:
                expect(page.locator("main")).to_contain_text(text)
            inspect()


def test_back_shows_nothing_after_signing_out(page):
    folder = write_tasks("s", talk())
    with server("--tasks", folder, env=os.environ | {"MIADI_BENCH_TOKEN": TOKEN}) as client:
        page.goto(str(client.base_url))
        page.get_by_label("Token").fill(TOKEN)
        page.keyboard.press("Enter")
        expect(page.locator(".card")).to_be_visible()
        page.goto(f"{client.base_url}/batches/new")
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("Token")).to_be_visible()
        for _ in range(2):
            page.go_back()
            expect(page.get_by_label("Token")).to_be_visible()


def test_a_redraw_takes_away_nothing_that_a_person_is_doing(page):
    long = "\n".join(f"Line {number}." for number in range(60))
    tasks = [talk(name, long, domain=name) for name in ("care", "coding", "consent", "nuance")]
    folder = write_tasks("s", *tasks, talk("far", domain="distance", suite="other"))
    with server("--tasks", folder) as client:
        page.goto(str(client.base_url))
        domains, card = page.locator("#domain"), page.locator("#task-consent")
        page.locator("#suite").select_option("s")
        expect(domains.locator("option")).to_have_count(5)
        domains.focus()
        page.keyboard.type("consent", delay=250)
        expect(page.locator(".card")).to_have_count(1)
        expect(domains).to_have_value("consent")
        expect(domains).to_be_focused()

        # Cards come back on both sides of this one, and its own words change.
        card.locator("summary").click()
        card.locator(".prompt-text").evaluate("text => text.scrollTop = 200")
        card.locator(".look").evaluate("one => getSelection().selectAllChildren(one)")
        write_tasks(folder, talk("consent", f"{long}\nMore.", domain="consent"))
        domains.select_option("")
        expect(page.locator(".card")).to_have_count(4)
        expect(card).to_contain_text("More.")
        assert page.evaluate("getSelection().toString()").endswith("It says so.")
        assert card.locator("details").evaluate("one => one.open")
        assert card.locator(".prompt-text").evaluate("text => text.scrollTop") == 200

        domains.click()
        write_tasks(folder, talk("added", domain="added"))
        page.evaluate("update()")
        expect(domains.locator("option")).to_have_count(6)
        assert domains.evaluate("list => list.matches(':open')")
        page.keyboard.press("Escape")

        domains.select_option("care")
        page.locator("#suite").select_option("other")
        expect(domains.locator("option")).to_have_text(["All domains", "distance"])
        expect(page.locator(".card")).to_contain_text(["far"])


def test_any_redraw_gives_what_the_server_drew_and_keeps_a_row_that_is_being_typed_in(page):
    with server("--tasks", write_tasks("s", talk())) as client:
        page.goto(str(client.base_url))
        assert page.evaluate(RANDOM_REDRAWS) == 300
