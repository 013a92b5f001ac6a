"""Thirty submissions, as untidy as real ones."""

import zipfile
from pathlib import Path

BOT = """from commune.core import CHALLENGE, Strategy
{imports}

class {name}(Strategy):
    def bid(self, view):
        {first}
        return CHALLENGE if view.last_bid else view.legal_bids[{opening}]
"""
PROGRAM = """while read -r line; do
  case "$line" in
    *'"hello"'*) echo '{"protocol": 1, "decisions": ["bid"]}' ;;
    *'"last_bid":null'*) echo '{"move": "pair 5"}' ;;
    *'"decide"'*) echo '{"move": "challenge"}' ;;
    *) echo '{}' ;;
  esac
done
"""


def bot(opening=0, first="pass", imports="", name="Bot"):
    return BOT.format(opening=opening, first=first, imports=imports, name=name)


def write(folder, files):
    for name, content in files.items():
        (path := Path(folder, name)).parent.mkdir(parents=True, exist_ok=True)
        if name.endswith("/"):
            path.mkdir()
        elif isinstance(content, dict):
            zipped(path, content)
        else:
            path.write_bytes(content.encode())
    return Path(folder)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


READY = {
    "ada.py": bot(1),
    "Zoë Ann.py": bot(2),
    "copycat.py": bot(1).replace("\n", "\r\n"),
    "j.smith/bot.py": bot(3),
    "tidy/src/player.py": bot("helper.PICK", imports="import helper"),
    "tidy/lib/helper.py": "PICK = 4",
    "tidy/tests/test_player.py": "from player import Bot\ndef test_it(): pass",
    "weights/bot.py": bot("json.load(open('weights.json'))", imports="import json"),
    "weights/weights.json": "5",
    "mac.zip": {"my bot/bot.py": bot(6), "__MACOSX/my bot/._bot.py": "\0", "my bot/.DS_Store": ""},
    "chosen/entrant.toml": 'main = "two.py:Second"',
    "chosen/two.py": bot(0, "1 / 0", name="First") + bot(7, name="Second"),
    "shell/entrant.toml": 'run = "sh bot.sh"',
    "shell/bot.sh": PROGRAM,
    "layered/base.py": "from commune.core import Strategy\nclass Base(Strategy):\n    PICK = 8\n",
    "layered/mine.py": bot("self.PICK", imports="from base import Base").replace(
        "(Strategy)", "(Base)"
    ),
    "package/mybot/__init__.py": "",
    "package/mybot/play.py": bot("PICK", imports="from .numbers import PICK"),
    "package/mybot/numbers.py": "PICK = 9",
    "uploaded/work.zip": {"work/bot.py": bot(10)},
    "twice.py": bot(11),
    "twice/bot.py": bot(12),
    "chatty.py": bot(13, "print('SECRET PRINT'); view.note(plan='SECRET NOTE')"),
    "brittle.py": bot(14, "assert view.seat != 1, 'SECRET FAULT'"),
}
READY_LABELS = {
    *("ada", "Zoë Ann", "copycat", "j.smith", "tidy", "weights", "mac", "chosen", "shell"),
    *("layered", "package", "uploaded", "twice.py", "twice", "chatty", "brittle"),
}
REFUSED = {
    "two/a.py": bot(20),
    "two/b.py": bot(21),
    "pair.py": bot(name="One") + bot(name="Other"),
    "notebook.ipynb": '{"cells": ["class Bot(Strategy):"]}',
    "text.py.txt": bot(22),
    "node.js": "console.log('{}')",
    "empty/": "",
    "needy.py": bot(imports="import no_such_package"),
    "broken.py": bot(first="return ("),
    "escape.zip": {"../../escaped.py": bot(23)},
    "corrupt.zip": "not a zip",
    "packed.rar": "Rar!",
    "lost/entrant.toml": 'main = "bto.py"',
    "lost/bot.py": bot(24),
    "function.py": "def bid(view):\n    return view.min_bid\n",
    "README.md": "Submissions for week 3",
}
REASONS = {
    "two": "could be any of a.py:Bot, b.py:Bot",
    "pair": 'main = "pair.py:One"',
    "notebook": "is a notebook",
    "text": "Rename it",
    "node": "entrant.toml",
    "empty": "is empty",
    "needy": "imports no_such_package",
    "broken": "SyntaxError",
    "escape": "outside its folder",
    "corrupt": "cannot be opened",
    "packed": "Hand in a zip or a .tar.gz",
    "lost": "bot.py",
    "function": "subclass of commune.core.Strategy",
    "README": "holds no strategy",
}
