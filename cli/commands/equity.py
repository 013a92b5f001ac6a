"""Estimate poker hands' shares of the pot."""

from collections.abc import Sequence

import click

from commune.cli import options, poker_cards
from commune.cli.output import Format, Table, format_option, percent, show
from commune.cli.reports.verdicts import counted
from commune.core.cards.card import Card
from commune.core.inputs.errors import InputError
from commune.core.inputs.records import require_between
from commune.core.poker.best_hand import best_hand, judge_of
from commune.core.poker.equity import Equity, estimate_equity
from commune.core.poker.shape import Shape, Split


@click.command()
@poker_cards.variant_option
@options.rule_option
@poker_cards.hands_option("Your hole cards. Repeat it for each opponent whose cards you know.")
@poker_cards.board_option
@click.option(
    "--opponents",
    type=int,
    metavar="N",
    help="How many stay against the first hand. [default: the other hands, or 1]",
)
@click.option("--trials", default=200_000, show_default=True, help="How many deals to sample.")
@click.option(
    "--range",
    "fraction",
    default=1.0,
    metavar="FRACTION",
    help="Deal unknown opponents only this top part of all hands, by strength so far.",
)
@click.option(
    "--exposed",
    multiple=True,
    metavar="CARDS",
    help='An unknown opponent\'s face-up hole cards, or "" for none. Give it once for each.',
)
@click.option("--gone", default="", metavar="CARDS", help="Other cards known to be out of play.")
@options.seed_option
@format_option
def command(
    variants: tuple[str, ...] | None,
    rules: dict[str, str] | None,
    hands: tuple[str, ...],
    board: str,
    opponents: int | None,
    trials: int,
    fraction: float,
    exposed: tuple[str, ...],
    gone: str,
    seed: str | None,
    form: Format,
) -> None:
    """Estimate each hand's share of the pot, if all stay in and cards speak.

    \b
    Example:
      commune equity --hand AsKs --hand QdQh
      commune equity -v omaha --hand "As Ks Qd Jd" --board "Ts 9s 2c" --opponents 2
    """
    shape = poker_cards.read_shape(variants, rules)
    holes = [poker_cards.read_cards("--hand", hand) for hand in hands]
    centre = shape.from_text_order(poker_cards.read_cards("--board", board))
    shape.check_cards(holes, centre)
    known = len(holes) - 1
    opponents = max(1, known) if opponents is None else opponents
    require_between("opponents", opponents, max(1, known), shape.most_players - 1)
    unknown = opponents - known
    if not unknown and (exposed or fraction != 1):
        raise InputError("--range and --exposed are for unknown hands. Add some with --opponents.")
    face_up = [poker_cards.read_cards("--exposed", cards) for cards in exposed]
    if face_up and len(face_up) != unknown:
        raise InputError(f"give --exposed once for each unknown opponent: {unknown} in all.")
    if known and not face_up:
        face_up = _nothing_face_up(shape, centre, unknown)
    key = poker_cards.read_key(seed)
    equities = [
        estimate_equity(
            shape,
            hole,
            centre,
            opponents,
            trials,
            key.stream(0),  # Each hand meets the same deals, so the shares add up.
            exposed=[*holes[:seat], *holes[seat + 1 :], *face_up] or None,
            gone=poker_cards.read_cards("--gone", gone),
            ranges=[1] * known + [fraction] * unknown,
        )
        for seat, hole in enumerate(holes)
    ]
    held = [poker_cards.hand_row(shape, hole, best_hand(shape, hole, centre)) for hole in holes]
    chances = [_chances(shape, equity) for equity in equities]
    setting = {"variant": shape.name, "opponents": opponents, "trials": trials}
    rows = [setting | odds | cards for odds, cards in zip(chances, held, strict=True)]
    shown = [
        poker_cards.headed(cards | {name: percent(chance) for name, chance in odds.items()})
        for odds, cards in zip(chances, held, strict=True)
    ]
    data = rows[0] | {"equities": [equity.share for equity in equities]}
    note = f"From {counted(trials, 'deal')} to {opponents + 1} players."
    show(form, data, rows, [poker_cards.board_text(shape, centre), Table(rows=shown), note])


def _nothing_face_up(shape: Shape, centre: Sequence[Card], unknown: int) -> list[tuple[Card, ...]]:
    """Once any cards are exposed, the hidden ones count as live. That must be the user's word."""
    if unknown and judge_of(shape, centre).dead:
        raise InputError('give each unknown hand\'s dead cards with --exposed, or "" for none.')
    return [()] * unknown


def _chances(shape: Shape, equity: Equity) -> dict[str, float]:
    chances = {"equity": equity.share}
    if shape.split is not Split.NONE:
        chances |= {"wins_high": equity.high, "wins_low": equity.low, "scoops": equity.scoop}
    return chances
