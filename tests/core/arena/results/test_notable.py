from itertools import groupby
from pathlib import Path

from commune.core import run
from commune.core.arena.results.export import game_tables, rows_of
from commune.core.arena.results.games.notable import notable_games
from commune.core.arena.runfile.reader import open_run


def chosen(**options):
    result = run(strategies=["odds", "bluffer", "maniac"], games=90, jobs=1, out="a.db", **options)
    with open_run(Path("a.db")) as stored:
        notables = {one.reason: one.playback for one in notable_games(stored, result)}
        seats = (row for table in game_tables(stored) for row in rows_of(table))
        by_game = groupby(seats, key=lambda row: row["game"])
        return notables, {game: list(rows) for game, rows in by_game}, result


def test_a_recorded_run_offers_its_real_extremes():
    notables, games, result = chosen(record=True)
    lengths = {game: rows[0]["decisions"] for game, rows in games.items()}
    assert lengths[notables["Longest game"].game] == max(lengths.values())
    assert lengths[notables["Shortest game"].game] == min(lengths.values())
    order = [row.strategy for row in result.leaderboard]
    winners = {
        game: max(order.index(row["strategy"]) for row in rows if row["place"] == 1)
        for game, rows in games.items()
    }
    assert winners[notables["Biggest upset"].game] == max(winners.values()) > 0


def test_otherwise_each_variant_offers_a_game_of_its_first_block():
    notables, _, result = chosen(variants=["bluff"])
    assert {one.block.number for one in notables.values()} == {0}
    assert {one.setting.name for one in notables.values()} == set(result.variants)
