"""Drives the reports in the current folder in headless Chromium."""

import json
import re
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
    page = browser.new_page(viewport={"width": 380, "height": 800})
    problems = []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", lambda error: problems.append(str(error)))
    page.on("request", lambda request: request.is_navigation_request() or problems.append(request.url))

    for name, title in [
        ("study/report.html", "study"),
        ("<b>x/report.html", "<b>x"),
        ("eval.html", "</script><b>x.lisp"),
    ]:
        page.goto(Path(name).resolve().as_uri())
        assert page.inner_text("h1") == title
        assert page.locator("b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{name} is too wide for a phone"

    page.focus("#play")
    page.keyboard.press("Enter")
    page.locator("#clock").filter(has_text=re.compile(r"^step [1-9]")).wait_for()
    page.keyboard.press("Enter")
    assert page.inner_text("#play") == "Play"

    robot = json.loads(Path("trace.json").read_text())["robots"][0]
    for step in (300, 17):
        page.locator("#scrub").fill(str(step - 1))
        page.locator("#scrub").press("ArrowRight")
        shown = [float(number) for number in re.findall(r"-?[\d.]+", page.inner_text("#pose"))]
        assert all(abs(a - b) < 0.011 for a, b in zip(shown, robot["poses"][step], strict=True)), shown
        assert page.inner_text("#readings div:last-child dd") == robot["actions"][step]
        assert any(robot["actions"][step] in line for line in page.locator("#rules .lit").all_inner_texts())

    for kind, start in [("svg", "<svg"), ("csv", "name,score")]:
        with page.expect_download() as download:
            page.locator(f"[data-save={kind}]").first.click()
        assert Path(download.value.path()).read_text().startswith(start)
    assert not problems, problems
