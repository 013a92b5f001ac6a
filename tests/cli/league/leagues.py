"""What the tests of leagues share."""

from pathlib import Path

from tests.cli.running import HEADER, commune, commune_json

# Its `boldness` is how often it challenges whatever was bid, so 0 is the best.
BOT = """
from commune.strategies.odds import Odds
{top}

class Bot(Odds):
    def bid(self, view):
        if view.last_bid is not None and self.rng.random() < {boldness}:
            return CHALLENGE
        return super().bid(view)
"""


def write(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)


def write_player(path, boldness=0, top=""):
    write(path, HEADER + BOT.format(boldness=boldness, top=top))


def new(*arguments, path="l.db"):
    commune("league", "new", path, *arguments)


def add(*strategies, path="l.db"):
    changes = commune_json("league", "add", path, *strategies)["changes"]
    return [(one["strategy"], one["version"], one["change"]) for one in changes]


def play(games, *arguments, path="l.db", jobs=1):
    return commune_json("league", "play", path, "-n", games, "-j", jobs, *arguments)


def rows(result):
    return {(row["strategy"], row["version"]): row for row in result["leaderboard"]}
