import html
import re
import shlex
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest

from commune.core import InputError, run
from commune.core.arena.planning.config import read_config
from commune.core.arena.planning.planner import plan_run
from commune.core.arena.runfile.writer import create_run
from tests.cli.html.pages import page_of, write_page
from tests.cli.running import commune, commune_json, write_bot

PAIR = ["random", "caller"]
TIMID = """
def bid(self, view):
    return CHALLENGE if view.last_bid else view.min_bid
"""
RUNS = {
    "plain": {"strategies": ["odds", "b=bluffer", "random"], "seed": 2**100, "anchor": "b=0"},
    "lone": {"strategies": ["random"]},
    "cash": {"strategies": PAIR, "variants": ["holdem"], "rules": {"mode": "cash", "hands": 5}},
    "sweep": {"strategies": PAIR, "sweep": {"players": "2..3", "jokers": "0,2"}},
    "tuning": {"strategies": ["random", "bot.py,x=3"], "sweep": {"bot.x": [1, 2]}},
    "house": {"strategies": PAIR, "variants": ["house.toml", "commune", "menteur"]},
    "contest": {
        "strategies": ["bots/", "random"],
        "variants": ["commune", "menteur"],
        "sitting_out": "forfeit",
    },
    "settling": {"strategies": ["odds", "random"], "until_settled": True, "games": 500},
}


@pytest.fixture
def files(tmp_path):
    write_bot(tmp_path / "bot.py", f"x: int = 0\n{TIMID}")
    write_bot(tmp_path / "bots/timid.py", TIMID)
    (tmp_path / "bots/broken.py").write_text("import no_such_library\n")
    (tmp_path / "house.toml").write_text('extends = "commune"\nname = "our game"\nlives = 2\n')


def text_of(folder, name):
    return write_page(folder, name, **({"games": 12} | RUNS[name]))[0].read_text(encoding="utf-8")


def sections(page):
    return re.findall(r'<section id="(.*?)"', page)


def save_recipe(page):
    """Saves the files that the page lists, and gives its command."""
    for name, text in re.findall(r"<code>(\S+\.toml)</code></summary><pre>(.*?)</pre>", page, re.S):
        Path(name).write_text(html.unescape(text), encoding="utf-8")
    return shlex.split(html.unescape(re.search(r'id="command">(.*?)<', page)[1]))


@pytest.mark.parametrize("name", RUNS)
def test_the_page_holds_what_it_takes_to_play_the_run_again(tmp_path, files, name):
    page = text_of(tmp_path, name)
    _, verb, config = save_recipe(page)
    assert verb == "run"
    assert f'id="digest">{run(config, jobs=1).digest}<' in page
    assert not re.search(r">\s*(None|nan|inf)\b", page)


def test_a_comparison_is_reproduced_by_its_command(tmp_path):
    options = ["-v", "holdem", "--rule", "blinds=50/100", "--rule", "max_hands=5"]
    options += ["-n", 2000, "--seed", 5]
    first = commune_json("compare", "caller", "random", *options, "--out", "duel.db", "-j", 1)
    page = page_of(tmp_path / "duel.db")
    again = commune_json(*save_recipe(page)[1:], "-j", 1)
    assert (again["games"], again["elo"]) == (first["games"], first["elo"])
    assert "record of a comparison" in page


def test_the_page_shows_the_result_and_refers_to_nothing_outside(tmp_path):
    path, result = write_page(tmp_path, "run", strategies=["odds", "random"], games=40)
    page = path.read_text(encoding="utf-8")
    for row in result.leaderboard:
        assert f"<b>{row.elo:.0f}</b>" in page
        assert f"{row.elo_low:.0f} to {row.elo_high:.0f}" in page
    share = result.head_to_head["odds"]["random"]
    assert re.search(f'class="above"[^>]*"odds against random">{share:.0%}<', page)
    assert f"{result.variants['commune'].stats['opener_loss_rate']:.1%}" in page
    assert not re.search(r'https?:|src=|url\(|@import|href="[^#]', page)
    assert "--record" in page


def test_sections_appear_where_they_have_something_to_say(tmp_path, files):
    assert sections(text_of(tmp_path, "lone")) == [
        *("findings", "variants", "timing", "leaks", "faults", "games", "reproduce")
    ]
    assert sections(text_of(tmp_path, "sweep"))[:5] == [
        *("sweep", "ratings", "head-to-head", "by-variant", "settling")
    ]
    assert "won per 100 hands" in text_of(tmp_path, "cash")
    contest = text_of(tmp_path, "contest")
    assert "did not start" in contest and "no_such_library" in contest


def test_unfinished_runs_are_marked(tmp_path):
    plan = plan_run(read_config(None, {"strategies": PAIR}))
    with create_run(tmp_path / "empty.db", plan):
        pass
    assert "Partial" in page_of(tmp_path / "empty.db")
    run(strategies=PAIR, games=3000, jobs=1, out="cut.db")
    with closing(sqlite3.connect("cut.db")) as database, database:
        database.execute("DELETE FROM chunks WHERE start = (SELECT max(start) FROM chunks)")
    page = page_of(tmp_path / "cut.db")
    assert "Partial" in page and "games" in sections(page)


def test_the_command_needs_no_strategy_and_replaces_only_a_report(tmp_path, files):
    run(strategies=["bot.py", "random"], games=6, jobs=1, out="run.db")
    Path("bot.py").write_text("open('ran', 'w')")
    Path("notes.html").write_text("mine")
    Path("out.html").write_text(page_of(tmp_path / "run.db")[:200])
    commune("report", "run.db", "--html", "out.html")
    assert 'id="game-data"' in Path("out.html").read_text(encoding="utf-8")
    assert not Path("ran").exists()
    assert "--force" in commune("report", "run.db", "--html", "notes.html", status=2).stderr
    assert Path("notes.html").read_text() == "mine"


def test_a_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(InputError, match=r"\[report\]"):
        text_of(tmp_path, "lone")
