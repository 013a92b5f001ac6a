"""Makes the page of a small run."""

from commune.cli.html.page import Audience, html_page
from commune.core import run
from commune.core.arena.results.summary import summarise
from commune.core.arena.runfile.reader import open_run


def page_of(path):
    with open_run(path) as stored:
        return html_page(stored, summarise(stored), Audience())


def write_page(folder, name, **options):
    """Gives the page's path and the run's result."""
    result = run(out=folder / f"{name}.db", jobs=1, **options)
    page = folder / f"{name}.html"
    page.write_text(page_of(folder / f"{name}.db"), encoding="utf-8")
    return page, result
