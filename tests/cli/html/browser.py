"""Opens pages in headless Chromium, and asks them questions in JavaScript."""

import html
import json
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

FLAGS = [
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
    "--allow-file-access-from-files",
    *(["--no-sandbox"] if os.geteuid() == 0 else []),
]
HARNESS = """<!doctype html><meta charset="utf-8">{frames}<pre id="answers"></pre><script>
onload = () => {{
  answers.textContent = JSON.stringify([{questions}].map((question, at) => {{
    const page = frames[at].document;
    const all = (selector) => [...page.querySelectorAll(selector)];
    const texts = (selector) => all(selector).map((one) => one.textContent);
    const click = (selector) => page.querySelector(selector).click();
    try {{ return question(page, all, texts, click); }} catch (error) {{ return `${{error}}`; }}
  }}));
}};
</script>"""


def ask(questions):
    """Each is a page, the body of a function of (page, all, texts, click), and maybe a width."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("Chromium is not on PATH")
    frames = "".join(
        f'<iframe width="{[*width, 1280][0]}" height="900" src="{page.as_uri()}"></iframe>'
        for page, _, *width in questions
    )
    functions = ",".join(f"(page, all, texts, click) => {{{body}}}" for _, body, *_ in questions)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        harness = Path(folder, "harness.html")
        harness.write_text(HARNESS.format(frames=frames, questions=functions), encoding="utf-8")
        command = [program, *FLAGS, f"--user-data-dir={folder}/profile", "--dump-dom"]
        done = subprocess.run([*command, harness.as_uri()], capture_output=True, timeout=300)
    answers = re.search(r'<pre id="answers">(.+?)</pre>', done.stdout.decode(), re.DOTALL)
    assert answers, done.stderr.decode()
    return json.loads(html.unescape(answers[1]))
