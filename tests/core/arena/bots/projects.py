"""What the tests of a bot's files share: a bot with one number, repositories, and digests."""

import subprocess
from functools import cache
from pathlib import Path

from commune.core import run
from tests.cli.running import HEADER

# It bids sensibly while `doubt()` is small, and challenges everything once it is large.
BOT = f"""{HEADER}from pathlib import Path
import importlib
HERE = Path(__file__).parent
{{}}
class Bot(Strategy):
    def bid(self, view):
        if view.min_bid is None or (view.last_bid and view.odds(view.last_bid) < float({{}})):
            return CHALLENGE
        return view.likeliest_raises()[0]
"""


def git(*words, cwd="."):
    who = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
    command = ["git", *who, "-c", "protocol.file.allow=always", *words]
    return subprocess.run(command, cwd=cwd, check=True, capture_output=True, text=True).stdout


def write(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)


def commit(files, cwd="."):
    write(files)
    git("init", "-q", "-b", "main", cwd=cwd)
    git("add", ".", cwd=cwd)
    git("commit", "-qm", "then", cwd=cwd)


def digest(*strategies, **options):
    result = run(strategies=strategies, games=6, jobs=1, **options)
    assert not result.faults
    return result.digest


def twin(doubt):
    """The same play, from a file of its own outside any revision."""
    write({f".cache/{doubt}/bot.py": BOT.format("", doubt)})
    return f".cache/{doubt}/bot.py"


@cache
def digest_with(doubt):
    """It is the same in every test."""
    return digest(twin(doubt))
