"""Work out the shares of the pot of poker hands and ranges."""

from collections.abc import Sequence
from contextlib import suppress

import click

from commune.cli import options, poker_cards
from commune.cli.output import Format, Table, format_option, percent, show
from commune.cli.reports.verdicts.verdicts import counted
from commune.core.cards.card import Card, parse_cards
from commune.core.cards.stream import Key
from commune.core.inputs.errors import InputError, located
from commune.core.inputs.records import require_between
from commune.core.poker.equity.discarding import best_keep
from commune.core.poker.equity.equity import Equity
from commune.core.poker.equity.partial_holes import read_partial
from commune.core.poker.equity.ranges import names_cards, parse_range
from commune.core.poker.equity.shares import Question, find_shares
from commune.core.poker.rules.best_hand import best_hand, judge_of
from commune.core.poker.rules.shape import Shape, Split


@click.command()
@poker_cards.variant_option
@options.rule_option
@poker_cards.hands_option(
    "Your hole cards, a part of them such as AA** or As2s***, or a range such as TT+,AQs+. "
    "Repeat it for each opponent that you know."
)
@poker_cards.board_option
@click.option(
    "--opponents",
    type=int,
    metavar="N",
    help="How many stay against the first hand. [default: the other hands, or 1]",
)
@click.option(
    "--trials",
    default=200_000,
    show_default=True,
    help="How many deals to sample. If there are no more than that, all are counted.",
)
@click.option("--exact", is_flag=True, help="Count every deal, up to a billion.")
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
    exact: bool,
    fraction: float,
    exposed: tuple[str, ...],
    gone: str,
    seed: str | None,
    form: Format,
) -> None:
    """Work out the share of the pot of each hand or range, if all stay in and cards speak.

    \b
    Example:
      commune equity --hand AsKs --hand QdQh --exact
      commune equity --hand AKs --hand "TT+,AQo+,KQs" --board "Qs 7s 2d"
      commune equity -v omaha --hand "As Ks Qd Jd" --board "Ts 9s 2c" --opponents 2
      commune equity -v omaha --hand "AA**" --hand "Js Ts 9d 8d"
    """
    shape = poker_cards.read_shape(variants, rules)
    centre = shape.from_text_order(poker_cards.read_cards("--board", board))
    most_opponents, out = shape.most_players - 1, [*poker_cards.read_cards("--gone", gone)]
    holes = []
    for hand in hands:
        hole, spare = _read_kept(shape, hand, centre, opponents or max(1, len(hands) - 1))
        holes.append(hole)
        out += spare
    known = [hole for hole in holes if not isinstance(hole, str)]
    final = shape.after_discards
    final.check_cards([hole[: final.hole] if shape.discards else hole for hole in known], centre)
    first, *others = holes
    opponents = max(1, len(others)) if opponents is None else opponents
    require_between("opponents", opponents, max(1, len(others)), most_opponents)
    unknown = opponents - len(others)
    if not unknown and (exposed or fraction != 1):
        raise InputError("--range and --exposed are for unknown hands. Add some with --opponents.")
    face_up = [poker_cards.read_cards("--exposed", cards) for cards in exposed]
    if face_up and len(face_up) != unknown:
        raise InputError(f"give --exposed once for each unknown opponent: {unknown} in all.")
    if others and not face_up:
        face_up = _nothing_face_up(shape, centre, unknown)
    question = Question(
        shape=shape,
        hole=first,
        centre=centre,
        ranges=[*(hole if isinstance(hole, str) else 1 for hole in others), *[fraction] * unknown],
        exposed=[*(() if isinstance(hole, str) else hole for hole in others), *face_up] or None,
        gone=out,
        scored=len(holes),
    )
    found = find_shares(question, trials, poker_cards.read_key(seed).stream(0), exact=exact)
    held = [_hand_row(shape, hole, centre) for hole in holes]
    chances = [_chances(shape, equity) for equity in found.equities]
    setting = {"variant": shape.name, "opponents": opponents, "trials": trials}
    method = {"exact": found.exact, "deals": found.deals}
    rows = [setting | odds | cards | method for odds, cards in zip(chances, held, strict=True)]
    shown = [
        poker_cards.headed(cards | {name: percent(chance) for name, chance in odds.items()})
        for odds, cards in zip(chances, held, strict=True)
    ]
    data = rows[0] | {"equities": [equity.share for equity in found.equities]}
    source = "Exact, over" if found.exact else "From"
    note = f"{source} {counted(found.deals, 'deal')} to {opponents + 1} players."
    show(form, data, rows, [poker_cards.board_text(shape, centre), Table(rows=shown), note])


def _read_kept(
    shape: Shape, text: str, centre: Sequence[Card], opponents: int
) -> tuple[tuple[Card, ...] | str, tuple[Card, ...]]:
    """A hand as it goes to the showdown, or as it is if its last discard is yet to come; and
    the cards that it has discarded.
    """
    final = shape.after_discards
    cards: tuple[Card, ...] = ()
    with suppress(InputError):  # It may be a range.
        cards = parse_cards(text) if shape.discards else ()
    if not final.hole < len(cards) <= shape.hole:
        if len(cards) > shape.hole:
            shape.check_cards([cards], ())
        return _read_hand(final, text), ()
    last = max(number for number, count in enumerate(shape.discards) if count)
    if len(centre) < (shown := sum(shape.reveal[: last + 1])):
        return cards, ()
    return best_keep(shape, cards, centre[:shown], opponents, (), Key())


def _read_hand(shape: Shape, text: str) -> tuple[Card, ...] | str:
    """Cards, or the text of a partly known hole or a range that the game can deal."""
    with located("--hand"):
        if (partial := read_partial(text, shape.hole)) is not None:
            partial.known_parts(shape.card_sets[0])
            return str(partial)
    if names_cards(text, shape.hole):
        return poker_cards.read_cards("--hand", text)
    with located("--hand"):
        parse_range(text, shape.hole, shape.card_sets[0])
    return text


def _hand_row(
    shape: Shape, hole: Sequence[Card] | str, centre: Sequence[Card]
) -> dict[str, object]:
    if not isinstance(hole, str):
        return poker_cards.hand_row(shape, hole, best_hand(shape, hole, centre))
    headings = poker_cards.hand_row(shape, (), best_hand(shape, (), ()))
    return dict.fromkeys(headings) | {"hand": " ".join(hole.split())}


def _nothing_face_up(shape: Shape, centre: Sequence[Card], unknown: int) -> list[tuple[Card, ...]]:
    """Once any cards are exposed, the hidden ones count as live. That must be the user's word."""
    if unknown and judge_of(shape, centre).dead:
        raise InputError('give each unknown hand\'s dead cards with --exposed, or "" for none.')
    return [()] * unknown


def _chances(shape: Shape, equity: Equity) -> dict[str, float]:
    chances = {"equity": equity.share}
    if shape.split is Split.LINES:
        chances |= {"scoops": equity.scoop}
    elif shape.has_low:
        chances |= {"wins_high": equity.high, "wins_low": equity.low, "scoops": equity.scoop}
    return chances
