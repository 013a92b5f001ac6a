from enum import Enum
from pathlib import Path

import pytest

from commune.core import CHALLENGE, InputError, Strategy, run
from tests.cli.running import HEADER, commune_json, write_bot

CALLER = "def bid(self, view):\n    return view.min_bid if view.last_bid is None else CHALLENGE"


def play(*strategies, **options):
    return run(strategies=strategies, **{"games": 8, "jobs": 1} | options)


def labels(*strategies):
    return sorted(row.strategy for row in play(*strategies).leaderboard)


def test_two_folders_each_see_their_own_neighbours_even_late():
    for name in ("ann", "bob"):
        body = f"""
        def bid(self, view):
            import utils
            from parts.inner import NAME
            assert utils.NAME == NAME == {name!r}
            return view.min_bid or CHALLENGE
        """
        write_bot(Path("class", name, "bot.py"), body)
        Path("class", name, "utils.py").write_text(f"NAME = {name!r}")
        Path("class", name, "parts").mkdir()
        Path("class", name, "parts", "inner.py").write_text("from utils import NAME")
    rows = play("class").leaderboard
    assert {row.strategy: row.faults for row in rows} == {"ann/bot": 0, "bob/bot": 0}


def test_a_file_named_like_a_standard_module_does_not_hide_it():
    body = "def bid(self, view):\n    import random\n    return random.choice(view.legal_moves)"
    write_bot(Path("random.py"), body)
    assert play("random.py").faults == ()


def test_labels_take_just_enough_to_be_unique():
    write_bot(Path("a.py"), f"x: int = 1\n{CALLER}")
    Path("a.py").write_text(Path("a.py").read_text() + "class Other(Bot): pass\n")
    assert labels("a.py:Bot", "odds") == ["a", "odds"]
    assert labels("a.py:Bot", "a.py:Other") == ["a:Bot", "a:Other"]
    assert labels("a.py:Bot", "a.py:Bot,x=2", "me=a.py:Bot") == ["a", "a,x=2", "me"]
    assert labels("random", "random") == ["random", "random#2"]


def test_a_module_a_class_and_a_table_are_sources():
    class Local(Strategy):
        def bid(self, view):
            return view.min_bid or CHALLENGE

    Path("kit").mkdir()
    write_bot(Path("kit/bots.py"), f"x: int = 1\n{CALLER}")
    table = {"source": "kit.bots:Bot", "label": "mine", "parameters": {"x": 3}}
    assert labels("kit.bots:Bot", Local, table) == ["Bot", "Local", "mine"]


def test_an_installed_package_can_register_a_name():
    write_bot(Path("site/plugged.py"), CALLER)
    info = Path("site/plugged-1.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Name: plugged\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[commune.strategies]\nplug = plugged:Bot\n")
    result = commune_json("run", "-s", "plug", "-n", 2, env={"PYTHONPATH": "site"})
    assert result["leaderboard"][0]["strategy"] == "plug"


def test_parameters_and_rng_are_ready_before_init():
    body = """
    x: int = 1
    def __init__(self):
        self.lucky = self.rng.random() * self.x
        assert self.x == 5
    def bid(self, view):
        return view.min_bid or CHALLENGE
    """
    write_bot(Path("a.py"), body)
    assert play("a.py,x=5").faults == ()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_a_bot_saved_on_windows_plays_the_same(encoding):
    text = write_bot(Path("clean.py"), f"'Café'\n{CALLER}").read_text()
    Path("mön dossier").mkdir()
    Path("mön dossier/my bot.PY").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    assert play("mön dossier/my bot.PY").digest == play("clean.py").digest


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("def broken(:", "SyntaxError"),
        ("import missing_library", "missing_library"),
        ("import os; os._exit(7)", "status 7"),
        ("import ctypes; ctypes.string_at(0)", "Segmentation"),
        ("input('name? ')", "keyboard"),
        ("raise SystemExit", "SystemExit"),
    ],
)
def test_a_file_that_will_not_load_stops_a_run_unless_it_is_in_a_folder(source, message):
    write_bot(Path("class/good.py"), CALLER)
    Path("class/bad.py").write_text(f"{source}\n{Path('class/good.py').read_text()}")
    Path("class/helper.py").write_text("X = 1")
    with pytest.raises(InputError, match=message):
        play("class/bad.py")
    with pytest.raises(InputError, match=message):
        play("class", strict=True)
    result = play("class", "odds")
    assert {row.strategy: row.status for row in result.leaderboard} == {
        "odds": "played",
        "good": "played",
        "bad": "did not start",
    }
    assert message in result.faults[0].message + result.faults[0].traceback


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("odss", 'Did you mean "odds"'),
        ("two", 'Did you mean "two.py"'),
        ("twoo.py", 'Did you mean "two.py"'),
        ("two.py", "two.py:A, two.py:B"),
        ("two.py:C", "unknown class"),
        ("none.py", "holds no strategy"),
        ("random,x=1", "no parameters"),
        ("odds,honest", "each -s is one bot"),
        ("nowhere/", "no such folder"),
        ("no.such:Bot", "No module named"),
        ("=odds", "a label is"),
    ],
)
def test_a_bad_source_is_explained(entry, message):
    Path("none.py").write_text("X = 1")
    Path("two.py").write_text(f"{HEADER}class A(Strategy):\n    bid = print\nclass B(A): pass")
    with pytest.raises(InputError, match=message):
        play(entry)


def test_a_broken_helper_is_blamed_on_the_bot_that_imports_it():
    write_bot(Path("class/good.py"), CALLER)
    write_bot(Path("class/ann/bot.py"), f"import tools\n{CALLER}")
    Path("class/ann/tools.py").write_text("1 / 0")
    (fault,) = play("class").faults
    assert (fault.strategy, fault.kind) == ("bot", "did not start")
    assert "tools.py" in fault.traceback


PLAYS = "def bid(self, view): assert self.cut == 0.75; return view.min_bid or CHALLENGE"
RECORD = """x: float = 0.5
    cut: float = 0
    def {}(self): object.__setattr__(self, 'cut', 1 - self.x)"""


@pytest.mark.parametrize(
    ("decorator", "body"),
    [
        ("@dataclass", RECORD.format("__post_init__")),
        ("@dataclass(slots=True, frozen=True)", RECORD.format("__post_init__")),
        ("@attrs.define", RECORD.format("__attrs_post_init__")),
        (
            "",
            "x: float = 9\n    def __init__(self): self.x *= 3\n    cut = property(lambda s: s.x)",
        ),
        ("", "x: float = numpy.float32(1)\n    cut: float = property(lambda s: 1 - s.x)"),
        ("", "x: Annotated[float, Range(0, math.inf)] = math.inf\n    cut = 0.75"),
        ("", "__slots__ = ('count',)\n    count: int\n    x: float = 0\n    cut = 0.75"),
    ],
    ids=range(7),
)
def test_parameters_reach_every_style_of_class(decorator, body):
    imports = "import attrs, math, numpy\nfrom dataclasses import *\nfrom typing import Annotated\n"
    source = f"{HEADER}{imports}{decorator}\nclass Bot(Strategy):\n    {body}\n    {PLAYS}\n"
    Path("a.py").write_text(source)
    assert play("a.py,x=0.25").faults == ()
    assert "x" in commune_json("strategies", "a.py")["strategies"][0]["parameters"]


def test_a_near_miss_in_a_folder_is_not_taken_for_a_helper():
    write_bot(Path("class/good.py"), CALLER)
    write_bot(Path("class/typo.py"), CALLER.replace("def bid", "def Bid"))
    Path("class/plain.py").write_text("class Bot:\n    def bid(self, view): pass")
    Path("class/deck.py").write_text("class Deck:\n    def draw(self): pass")
    messages = {fault.strategy: fault.message for fault in play("class").faults}
    assert set(messages) == {"typo", "plain"}
    assert "defines none of bid" in messages["typo"]
    assert "must subclass" in messages["plain"]


def test_a_class_takes_a_label_and_an_enum_by_name():
    Mood = Enum("Mood", "CALM WILD")

    class Moody(Strategy):
        mood: Mood = Mood.CALM

        def bid(self, view):
            assert self.mood is Mood.WILD
            return view.min_bid or CHALLENGE

    result = play({"source": Moody, "label": "me", "parameters": {"mood": "wild"}}, memory_limit=30)
    assert (result.leaderboard[0].strategy, result.faults) == ("me", ())


@pytest.mark.parametrize(
    ("line", "init"),
    [
        ("from . import LEVEL", "LEVEL = 3"),
        ("from . import LEVEL", "LEVEL = 3\nfrom .bot import Bot"),
        ("from .helper import LEVEL", "LEVEL = 3"),
        ("from ..shared import LEVEL", "raise SystemExit"),
    ],
)
def test_a_file_in_a_package_can_use_relative_imports(line, init):
    bot = write_bot(Path("kit/bots/bot.py"), CALLER)
    bot.write_text(f"{line}\nassert LEVEL == 3\n{bot.read_text()}")
    Path("kit/bots/__init__.py").write_text(init)
    Path("kit/bots/helper.py").write_text("from . import LEVEL")
    Path("kit/shared.py").write_text("LEVEL = 3")
    assert play("kit/bots/bot.py").faults == ()
