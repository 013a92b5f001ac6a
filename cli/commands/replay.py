"""Show one game of a run, move by move."""

from collections.abc import Iterator
from pathlib import Path

import click

from commune.cli.reports.scenes import scene_text
from commune.core.arena.jobs.replay import Playback, Step, debug, recall
from commune.core.arena.jobs.terms import Fault, folder, open_run
from commune.core.families import family_of
from commune.core.inputs.errors import InputError, located
from commune.core.inputs.records import convert, require_between

FAULT = "fault"


@click.command()
@click.argument("where", metavar="[RUN] GAME", nargs=-1, required=True, type=click.Path())
@click.option("--seat", type=int, metavar="N", help="Show only what this seat saw, from seat 0.")
@click.option(
    "--debug",
    "stop_at",
    is_flag=False,
    flag_value=FAULT,
    metavar="[MOVE]",
    help="Open pdb in the strategy at that move, or at the game's first fault.",
)
def command(where: tuple[str, ...], seat: int | None, stop_at: str | None) -> None:
    """Show a game of a run, by default the latest run. Games and moves are numbered from 1.

    A game whose moves were not kept is played again, which runs the strategies' code.

    \b
    Example:
      commune replay 17 --seat 2
      commune replay overnight.db 4081 --debug
    """
    if len(where) > 2:
        raise InputError("replay takes a run file and one game.")
    with located("GAME"):
        game = convert(where[-1], int)
    path = Path(where[0]) if len(where) == 2 else folder.latest_run()
    with open_run(path) as run, recall(run) as games:
        playback = games.playback(game)
        if seat is not None:
            require_between("--seat", seat, 0, playback.setting.players - 1)
        if stop_at is None:
            for line in _lines(playback, seat):
                click.echo(line)
        else:
            with located("--debug"):
                move = None if stop_at == FAULT else convert(stop_at, int)
            debug(run, games, game, move)


def _lines(playback: Playback, seat: int | None) -> Iterator[str]:
    engine, labels = playback.engine, playback.labels
    yield f"Game {playback.game}: {playback.setting.name}, block {playback.block.number}"
    hand, cards, spoken = -1, None, family_of(playback.setting.variant).spoken
    for event in playback.events():
        if not isinstance(event, Step):
            yield str(event)
            continue
        scene = engine.scene(seat)
        if hand != engine.hands:
            hand, cards = engine.hands, None
            yield f"\nHand {hand}"
        if cards != (cards := (scene.centre, [one.cards for one in scene.seats])):
            yield scene_text(scene, labels)
        yield from (_fault_line(fault, labels) for fault in event.faults)
        text = event.text if event.decision is None else spoken(event.text, engine.view())
        if seat not in (None, event.seat):
            text = playback.setting.variant.public_text(text)
        yield f"{event.number:>5}. seat {event.seat} ({labels[event.seat]}): {text}"
    last = [fault for fault in playback.faults if fault.step >= len(playback.moves)]
    yield from (_fault_line(fault, labels) for fault in last)
    yield "\nPlaces"
    for one in sorted(range(engine.seats), key=engine.place):
        chips = f", {engine.chips(one):+,} chips" if playback.setting.variant.chip_unit else ""
        yield f"{engine.place(one):>5}. seat {one} ({labels[one]}){chips}"


def _fault_line(fault: Fault, labels: list[str]) -> str:
    return f"       fault of seat {fault.seat} ({labels[fault.seat]}): {fault.message}"
