"""Each command, once, on whatever system this is."""

import shutil
import sys
import zipfile
from pathlib import Path

import pytest

from tests.cli.running import commune, commune_json
from tests.core.arena.bots.projects import commit
from tests.portable.test_every_system import bot, play

FEW = ("-n", 4, "-j", 1)


def test_a_new_bot_is_checked_played_studied_and_published():
    commune("new", "my bot.py")
    assert commune_json("check", "my bot.py", "-v", "commune")["verdict"] == "pass"
    play("-s", "mine=my bot.py", "-v", "commune", "-v", "holdem", "-n", 4, "--record")
    assert "mine" in commune("replay", 1).stdout
    assert "mine" in commune("leaks", "mine").stdout
    commune("export", "--out", "games.csv")
    assert b"\r\r" not in Path("games.csv").read_bytes()
    commune("export", "--out", "hands.phhs")
    commune("audit", "hands.phhs")
    pytest.importorskip("jinja2")
    commune("report", "--public", "--html", "page.html")
    assert "mine" in Path("page.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["exploit", "honest", "--budget", 20, *FEW], "honest"),
        (["equity", "--hand", "AsKs", "--hand", "QdQh", "--exact"], "46.2"),
        (["odds", "--hand", "Ks Kd", "--unseen", 2, "--bid", "pair K"], "100"),
        (["showdown", "--board", "Qd Jd 9d Kc 6d", "--hand", "Qc 7d", "--hand", "Ah 5d"], "flush"),
        (["hands", "-v", "holdem", "-p", 2, "-n", 50], "pair"),
        (["rules", "tahoe"], "3 hole cards"),
        (["variants"], "menteur"),
        (["strategies"], "expert"),
    ],
    ids=lambda value: value[0] if isinstance(value, list) else "",
)
def test_a_command_gives_its_answer(words, expected):
    assert expected in commune(*words).stdout


def test_a_bot_is_tuned():
    pytest.importorskip("optuna")
    words = ("odds", "-s", "honest", "--trials", 2, "--confirm-games", 4, *FEW)
    assert "doubt" in commune("tune", *words).stdout


def test_entrants_come_from_a_zip():
    with zipfile.ZipFile("class.zip", "w") as archive:
        archive.write(bot(), "Ann Lee/src/bot.py")
        archive.writestr("Bob/bot.py.txt", "")
    result = play("--entrants", "class.zip", "-n", 2)
    games = {row["strategy"]: row["games"] for row in result["leaderboard"]}
    assert games == {"Ann Lee": 2, "Bob": 0, "honest": 2}
    assert [(one["strategy"], one["kind"]) for one in result["faults"]] == [
        ("Bob", "did not start")
    ]


@pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")
def test_a_revision_plays_as_it_was():
    path = bot(name="My Bots/bot.py").resolve()
    then = play("-s", path, "-n", 4)["digest"]
    commit({})
    bot("1 / 0", "My Bots/bot.py")
    assert play("-s", f"bot={path}:Bot@main", "-n", 4)["digest"] == then
    faults = commune_json("compare", path, f"{path}@main", *FEW, status=3)["faults"]
    assert [fault["strategy"] for fault in faults] == ["bot"]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells of such reads")
def test_a_programs_read_is_laid_to_its_bot_though_no_move_shows_it():
    bot("view.hand_number == 2 and os.system('cat w 2>/dev/null')")
    commit({".gitignore": "w", "w": "1"})
    assert "--share w" in commune("run", "-s", "bot.py@main", "-s", "honest", status=2).stderr
