"""Runs each page as a reader would: top to bottom, in an empty folder.

A block whose first line is `# NAME.ext` is saved as that file. A `python` block that is not is run,
and so is each `$ ` line of a `console` block. The lines below a command must be among its output.
"""

import os
import re
import shlex
import sys
from pathlib import Path

import pytest

from tests.cli import warm
from tests.cli.running import commune

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
SHELL_SYNTAX = re.compile(r"[|&;<>$`*?~{]")


def succeeds(*command):
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = warm.run(command, env=os.environ | {"PATH": path})
    assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def runnable(page):
    return [block for block in BLOCK.findall(page.read_text()) if block[0] not in ("sh", "text")]


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=lambda page: page.stem)
def test_the_commands_and_code_work(page):
    Path("examples").symlink_to(ROOT / "examples")
    for language, text in runnable(page):
        if name := re.match(r"# ([\w./-]+\.\w+)\n", text):
            Path(name[1]).parent.mkdir(parents=True, exist_ok=True)
            Path(name[1]).write_text(text)
        elif language == "python":
            Path("example.py").write_text(text)
            succeeds(sys.executable, "example.py")
        elif language == "console":
            for part in re.split(r"^\$ ", text.replace("\\\n", ""), flags=re.MULTILINE)[1:]:
                command, *shown = part.splitlines()
                if command.startswith("commune ") and not SHELL_SYNTAX.search(command):
                    done = commune(*shlex.split(command, comments=True)[1:])
                else:
                    done = succeeds("bash", "-c", command)
                assert set(filter(None, shown)) <= set(done.stdout.splitlines())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", page.read_text()), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_every_link_leads_somewhere(page):
    for link in re.findall(r"\]\((?!https:)([^)]+)\)", BLOCK.sub("", page.read_text())):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_manual_lists_every_page():
    listed = set(re.findall(r"\(([\w-]+\.md)\)", (ROOT / "docs/README.md").read_text()))
    assert listed == {page.name for page in PAGES[1:]} - {"README.md"}


def test_the_readme_shows_what_the_demo_prints():
    def untimed(text):
        return re.sub(r"Per decision: .*", "", text)

    shown = dict(BLOCK.findall(PAGES[0].read_text()))["text"]
    pattern = ".+".join(map(re.escape, untimed(shown).split("\n...\n")))
    assert re.fullmatch(pattern, untimed(commune("run", "demo", "--no-save").stdout), re.DOTALL)
