from pathlib import Path

import pytest

from tests.cli.running import commune_json, write_bot

MINE = '"""Mine."""\ndef bid(self, view):\n    return view.min_bid or CHALLENGE'


def about(*sources, **options):
    listed = commune_json("strategies", *sources, **options)["strategies"]
    return [one["about"] for one in listed]


@pytest.mark.parametrize("name", ["expert", "Expert"])
def test_an_installed_strategy_called_expert_keeps_its_name(name):
    write_bot(Path("site/plugged.py"), MINE)
    info = Path("site/plugged-1.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Name: plugged\nVersion: 1\n")
    points = f"[commune.strategies]\n{name} = plugged:Bot\nrock = plugged:Bot\n"
    (info / "entry_points.txt").write_text(points)
    mine, rock = about("expert", "rock", env={"PYTHONPATH": "site"})
    assert mine == "Mine." != rock


def test_a_folder_or_file_called_expert_keeps_its_name():
    for path in ("expert/bot.py", "expert.py", "rock/bot.py"):
        write_bot(Path(path), MINE)
    listed = about("expert", "expert.py", "expert:Bot", "rock", "commune.strategies.expert:Expert")
    assert [text == "Mine." for text in listed] == [True, True, True, False, False]
