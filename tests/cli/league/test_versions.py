import csv
import hashlib
import io
import json
import shutil
import sqlite3
import subprocess
import zlib
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from commune.cli.main import main
from commune.core.arena.jobs import trying_advice
from commune.core.arena.runfile.rows import insert
from tests.cli.league.leagues import add, new, play, rows, write, write_player
from tests.cli.running import commune, commune_json

FROM_DATA = "from pathlib import Path\nHERE = Path(__file__).parent"


def test_a_new_version_replaces_the_old_whose_games_still_count():
    write_player("bot.py", 0.6)
    new("-s", "honest", "-s", "odds", "-s", "bot.py", "--anchor", "bot=1000")
    before = rows(play(300))
    assert "unchanged" in commune("league", "add", "l.db", "bot.py").stdout
    write_player("bot.py", 0.1)
    assert add("bot.py") == [("bot", 2, "added")]
    waiting = rows(commune_json("report", "l.db"))
    assert (waiting["bot", 2]["games"], waiting["bot", 2]["elo"]) == (0, None)
    assert waiting["odds", 1]["elo"] == before["odds", 1]["elo"]

    result = play(300)
    assert set(rows(result)) == {("odds", 1), ("honest", 1), ("bot", 2)}
    assert sorted(row["rank"] for row in result["leaderboard"]) == [1, 2, 3]
    assert set(result["head_to_head"]) == {"odds", "honest", "bot"}
    history = rows(commune_json("report", "l.db", "--all-versions"))
    old = history["bot", 1]
    assert (old["elo"], old["status"], old["games"]) == (
        1000,
        "replaced",
        before["bot", 1]["games"],
    )
    assert history["bot", 2]["elo_low"] > 1000

    commune("report", "l.db", "--html", "page.html")
    section = Path("page.html").read_text().split('id="versions"')[1].split("</section>")[0]
    assert "{elo_low:.0f} to {elo_high:.0f}".format(**history["bot", 2]) in section
    assert section.count('data-name="version"') == 4
    exported = list(csv.DictReader(io.StringIO(commune("export", "l.db").stdout)))
    seats = [row["version"] for row in exported if row["strategy"] == "bot"]
    assert [seats.count(one) for one in "12"] == [old["games"], history["bot", 2]["games"]]


def test_only_its_own_files_and_parameters_make_a_version():
    reading = "float((HERE / f'level-{1}.txt').read_text())"
    write_player("in/bot.py", reading, FROM_DATA)
    write("in/level-1.txt", "0.5")
    new("-s", "in/bot.py", "-s", "odds")
    write_player("in/rival.py")
    write("in/notes.txt", "unrelated")
    shutil.copytree("in", "again")
    Path("again/bot.py").write_bytes(Path("in/bot.py").read_bytes().replace(b"\n", b"\r\n"))
    assert add("bot=again/bot.py", "odds") == [("bot", 1, "unchanged"), ("odds", 1, "unchanged")]
    write("in/level-1.txt", "0.25")
    assert add("bot=in/bot.py", "odds=honest") == [("bot", 2, "added"), ("odds", 2, "added")]
    with closing(sqlite3.connect("l.db")) as database:  # Two of code and of levels, notes, 3 lists.
        assert database.execute("SELECT count(*) FROM files").fetchone() == (8,)


@pytest.mark.parametrize("options", [(), ("--isolate",)])
def test_a_moved_league_plays_and_replays_each_version_from_its_own_copy(options, monkeypatch):
    Path("home").mkdir()
    monkeypatch.chdir("home")
    new("-s", "odds", *options)
    write("mine/__init__.py", "")
    write_player(
        "mine/bot.py", "level() * float(open('factor.txt').read())", "from mine.late import *"
    )
    write("mine/late.py", "def level():\n    from mine.numbers import LEVEL\n    return LEVEL")
    for label, level, factor in (("bold", 1, 2), ("calm", 0, 2), ("wary", 1, 0)):
        write("mine/numbers.py", f"LEVEL = {level} # {label * level}")
        write("factor.txt", str(factor))
        add(f"{label}=mine.bot:Bot" if level else f"{label}=mine/bot.py")
    play(34)
    decisions = commune("export", "l.db", "--per", "decision", "-j", 1).stdout

    monkeypatch.chdir("..")
    Path("home/l.db").rename("l.db")
    shutil.rmtree("home")
    shutil.rmtree(".cache")
    write("factor.txt", "not this one")
    assert commune("export", "l.db", "--per", "decision", "-j", 1).stdout == decisions
    result = play(12)
    assert result["faults"] == []
    statistics = result["variants"]["commune"]["stats"]["strategies"]
    rates = {label: statistics[label]["challenge_rate"] for label in statistics}
    assert rates["bold"] == 1
    assert max(rates["calm"], rates["wary"]) < 0.6
    commune("replay", "l.db", 33)
    monkeypatch.setattr(trying_advice, "LEAST_BLOCKS", 3)  # Isolated, each game costs two forks.
    found = CliRunner().invoke(main, "leaks l.db bold -j 1 --budget 40 --format json")
    assert json.loads(found.stdout)["variants"]["commune"]["trial_games"]


def test_a_program_plays_from_its_copy():
    shutil.copytree(
        Path(__file__).parents[3] / "examples", "examples", ignore=shutil.ignore_patterns("kuhn")
    )
    program = Path("examples/steady.pl")
    new("-s", "odds")
    refused = commune("league", "add", "l.db", f"exec:perl {program.resolve()}", status=2)
    assert "would not play from the league's copy" in refused.stderr
    add(f"program=exec:perl {program}")
    shutil.rmtree("examples")
    assert play(10)["faults"] == []
    commune("replay", "l.db", 9)


def test_tags_are_versions_only_where_the_strategy_differs():
    def tag(name):
        for command in (
            "init",
            "add .",
            "-c user.name=a -c user.email=a@b commit -m a",
            f"tag {name}",
        ):
            subprocess.run(["git", *command.split()], check=True, capture_output=True, cwd="repo")

    write_player("repo/bot.py", "float((HERE / 'level').read_text())", FROM_DATA)
    for name, file, text in (("a", "level", "1"), ("b", "README", "words"), ("c", "level", "0")):
        write(f"repo/{file}", text)
        tag(name)
    new("-s", "odds")
    changes = [add(f"repo/bot.py@{name}")[0][1:] for name in "abc"]
    assert changes == [(1, "added"), (1, "unchanged"), (2, "added")]
    add("first=repo/bot.py@a")
    shutil.rmtree("repo")
    shutil.rmtree(".cache")
    result = play(60)
    assert result["faults"] == []
    assert result["variants"]["commune"]["stats"]["strategies"]["first"]["challenge_rate"] == 1


def test_what_cannot_be_kept_is_refused_and_nothing_is_added():
    new("-s", "odds")
    write("data.txt", "0")
    write("broken.py", "import nothing_such")
    write_player("fixed.py", top=f"open({str(Path('data.txt').resolve())!r}).close()")
    write_player("huge/bot.py", top="open('huge/weights.bin').close()")
    with Path("huge/weights.bin").open("wb") as file:
        file.truncate(257 * 2**20)
    write(
        "dealer.py", "from commune.core import *\nclass Bot(Strategy):\n    def bet(self, v): ..."
    )
    for strategy, reason in {
        "broken.py": "nothing_such",
        "fixed.py": "from __file__",
        "huge/bot.py": "256 MB",
        "dealer.py": "plays none",
        "commune.strategies.odds:Odds": "cannot keep a copy",
        "odds (v1)=honest": "old version",
    }.items():
        assert reason in commune("league", "add", "l.db", "honest", strategy, status=2).stderr
    assert set(rows(commune_json("report", "l.db"))) == {("odds", 1)}


def test_the_debugger_opens_in_the_copy_of_a_deleted_strategy():
    write_player("bot.py")
    new("-s", "a=bot.py", "-s", "b=bot.py")
    play(10)
    Path("bot.py").unlink()
    stop = commune("replay", "l.db", 7, "--debug", 2, input="continue\n").stdout
    assert "bid()\n-> if view.last_bid is not None" in stop


def test_data_that_no_trial_read_and_that_was_not_copied_stops_play_with_the_reason():
    write(".rare", "0")
    write_player("bot.py", "float(open('.rare').read() if 'LATE' in os.environ else 0)")
    new("-s", "odds", "-s", "bot.py")
    refused = commune("league", "play", "l.db", "-j", 1, env={"LATE": "1"}, status=2)
    assert ".rare was not copied" in refused.stderr


def test_a_name_in_the_file_cannot_lead_out_of_the_cache():
    write_player("bot.py")
    new("-s", "odds", "-s", "bot.py")
    with closing(sqlite3.connect("l.db")) as database, database:
        (text,) = database.execute("SELECT entrant FROM entrants WHERE number = 1").fetchone()
        entrant = json.loads(text)
        row = database.execute("SELECT content FROM files WHERE hash = ?", (entrant["copy"],))
        listing = zlib.decompress(row.fetchone()[0]).replace(b'"bot.py"', b'"../../../../out.py"')
        entrant["copy"] = hashlib.sha256(listing).hexdigest()
        insert(database, "files", [(entrant["copy"], zlib.compress(listing))])
        insert(database, "entrants", [(1, json.dumps(entrant))])
    assert "outside it" in commune("league", "play", "l.db", status=2).stderr
    assert not Path("out.py").exists()
