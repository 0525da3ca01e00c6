"""Checks in headless Chromium the reports that reports.rs wrote in the current folder."""

import json
import re
import shutil
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

QUIET = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
PHONE = {"width": 380, "height": 800}


def watch_for_problems(page: Page) -> list[str]:
    """Returns a list that gains each error of the page, and each attempt to fetch something."""
    problems = []

    def on_console(message):
        if message.type == "error":
            problems.append(message.text)

    def on_request(request):
        if not request.is_navigation_request():
            problems.append(request.url)

    page.on("console", on_console)
    page.on("request", on_request)
    page.on("pageerror", lambda error: problems.append(str(error)))
    return problems


def open_and_check(page: Page, file: str, title: str) -> None:
    page.goto(Path(file).resolve().as_uri())
    assert page.inner_text("h1") == title
    assert page.locator("b").count() == 0, "a name was read as markup"
    fits = page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert fits, f"{file} is too wide for a phone"


def check_keyboard_plays_and_pauses(page: Page) -> None:
    page.focus("#play")
    page.keyboard.press("Enter")
    page.locator("#clock").filter(has_text=re.compile(r"^step [1-9]")).wait_for()
    page.keyboard.press("Enter")
    assert page.inner_text("#play") == "Play"


def check_replay_matches_trace(page: Page) -> None:
    robot = json.loads(Path("trace.json").read_text())["robots"][0]
    for step in (300, 17):
        page.locator("#scrub").fill(str(step - 1))
        page.locator("#scrub").press("ArrowRight")

        pose = [float(number) for number in re.findall(r"-?[\d.]+", page.inner_text("#pose"))]
        for shown, recorded in zip(pose, robot["poses"][step], strict=True):
            assert abs(shown - recorded) < 0.011, pose

        action = robot["actions"][step]
        assert page.inner_text("#readings div:last-child dd") == action
        assert any(action in line for line in page.locator("#rules .lit").all_inner_texts())


def check_figures_download(page: Page) -> None:
    for kind, start in [("svg", "<svg"), ("csv", "name,score")]:
        with page.expect_download() as download:
            page.locator(f"[data-save={kind}]").first.click()
        assert Path(download.value.path()).read_text().startswith(start)


with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
    page = browser.new_page(viewport=PHONE)
    problems = watch_for_problems(page)

    open_and_check(page, "study/report.html", "study")
    open_and_check(page, "<b>x/report.html", "<b>x")
    open_and_check(page, "eval.html", "</script><b>x.lisp")

    check_keyboard_plays_and_pauses(page)
    check_replay_matches_trace(page)
    check_figures_download(page)
    assert not problems, problems
