"""The rules of a poker variant in words, built from its keys so that any variant has them."""

from commune.core.cards.card import rank_letter
from commune.core.poker.rules.idle_rules import idle_rules
from commune.core.poker.rules.rules import PokerRules
from commune.core.poker.rules.shape import BothTies, Combine, Deck, Layout, Split, Wild
from commune.core.poker.rules.stakes import Limit

LAYOUTS = {
    Layout.ROW: "in a row",
    Layout.CROSS: "in a cross, turned at 3, 6, 9 and 12 o'clock and then in the middle",
    Layout.GRID: "in a grid, turned corners first, then 3, 6, 9 and 12 o'clock and the middle",
    Layout.LINES: "numbered as they turn up",
    Layout.GOOD_EVIL: "in a good row and an evil row, turned one of each at a time",
}
USABLE = {
    Layout.ROW: "the centre",
    Layout.CROSS: "one bar",
    Layout.GRID: "one row, column or diagonal",
    Layout.GOOD_EVIL: "the good row",
    Layout.LINES: "one line",
}
WILDS = {
    Wild.NONE: "",
    Wild.LOWEST: "The lowest rank in the centre is wild; the ace counts high.",
    Wild.LAST: "The rank of the last centre card is wild.",
}
SPLITS = {
    Split.NONE: "The best high hand takes the pot.",
    Split.LINES: "The best high hand on each line takes an equal share of the pot.",
    Split.LOW: "The best high hand and the best ace-to-five low take half the pot each.",
    Split.POINTS: "The best high hand and the fewest points in live hole cards (ace 1, faces 10) "
    "take half the pot each.",
}
DEAD_RANKS = (
    "A rank in the evil row is dead in the good row and in hole cards, which are turned face up."
)
SHORT_DECK = "The deck is sixes to aces. A flush beats a full house, and A-6-7-8-9 is a straight."
STRADDLE = "With three or more in, the seat left of the big blind posts twice that, and acts last."
GAGUINE = "A player who loses every hole card wins at once."


def describe(rules: PokerRules) -> str:
    paragraphs = [_cards(rules), _pot(rules), _betting(rules), _game(rules)]
    if rules.rotation:
        turn = f"{rules.hands_each:,} hands" if rules.hands_each else "round of the button"
        games = [f"{game.title or game.name} ({game.stakes})" for game in rules.games]
        mixed = f"For up to {rules.most_players} players. The game changes every {turn}:"
        paragraphs[:3] = [
            [mixed, f"{'; '.join(games)}.", f"Stacks start at {_stacks(rules)} chips."]
        ]
    return "\n\n".join(" ".join(filter(None, sentences)) for sentences in paragraphs)


def _cards(rules: PokerRules) -> list[str]:
    steps = [f"turn {count}, bet" if count else "bet" for count in rules.reveal]
    for number, count in enumerate(rules.discards):
        steps[number] += f", discard {count} unseen" if count else ""
    steps += ["declare, bet"] if rules.has_declare else []
    usable = USABLE[rules.layout]
    lines = ", ".join("-".join(map(str, line)) for line in rules.lines)
    return [
        f"For 2 to {rules.most_players} players. Each gets {rules.hole} hole cards, and "
        f"{rules.centre_size} go to the centre, {LAYOUTS[rules.layout]}.",
        f"The lines are {lines}." if rules.layout is Layout.LINES else "",
        f"The order of play: {'; '.join(steps)}.",
        f"A hand is exactly two hole cards and three from {usable}."
        if rules.combine is Combine.TWO_AND_THREE
        else f"A hand is any five cards from the hole and {usable}.",
        "At most two may be hole cards." if rules.combine is Combine.AT_MOST_TWO else "",
        SHORT_DECK if rules.deck is Deck.SHORT else "",
        ("", "One joker is added, and is wild.", "Two jokers are added, and are wild.")[
            rules.jokers
        ],
        f"Always wild: {', '.join(map(str, rules.wild_ranks))}." if rules.wild_ranks else "",
        WILDS[rules.wild],
        DEAD_RANKS if rules.layout is Layout.GOOD_EVIL else "",
        GAGUINE if rules.gaguine else "",
    ]


def _pot(rules: PokerRules) -> list[str]:
    sentences = [SPLITS[rules.split]]
    if rules.qualifier is not None:
        sentences.append(
            f"A low needs five different ranks, {rank_letter(rules.qualifier)} or lower."
        )
    if rules.has_declare:
        tie = "shares that half" if rules.both_ties is BothTies.SHARE else "counts as a loss"
        sentences.append(
            "Everyone declares high, low or both in secret. "
            f"Going both ways wins nothing if either side loses, and a tie {tie}."
        )
    elif rules.has_low:
        sentences.append("Cards speak, and without a low the high hand takes all.")
    return sentences


def _betting(rules: PokerRules) -> list[str]:
    stakes = rules.stakes
    late_rounds = rules.rounds - rules.first_late_round
    late = "the last round" if late_rounds == 1 else f"the last {late_rounds} rounds"
    cap = f"A round allows a bet and {rules.max_raises} raises."
    limits = {
        Limit.NONE: f"No limit, and the least bet is {stakes.min_bet}.",
        Limit.POT: f"Pot limit, and the least bet is {stakes.min_bet}.",
        Limit.FIXED: f"Fixed limit: bets are {stakes.min_bet}"
        + (f", and {stakes.late_min_bet} in {late}. {cap}" if late_rounds else f". {cap}"),
        Limit.SPREAD: f"Spread limit: bets are {stakes.min_bet} to {stakes.max_bet}, and up to "
        f"{stakes.late_max_bet} in {late}. {cap}",
    }
    straddle = STRADDLE if rules.straddle else ""
    return [f"Stacks start at {_stacks(rules)} chips; {stakes}.", straddle, limits[rules.limit]]


def _stacks(rules: PokerRules) -> str:
    return " / ".join(f"{stack:,}" for stack in rules.stacks or [rules.stack])


def _game(rules: PokerRules) -> list[str]:
    if rules.is_cash:
        return [f"A cash game: {rules.hands:,} hands, each from full stacks, ranked by net chips."]
    rise = f"are multiplied by {rules.growth:g}"
    if rules.levels and not rules.rotation:
        rise = f"go up a level ({', '.join(rules.levels)}; the last one stays)"
    return [
        f"A freezeout: the stakes {rise} every {rules.level_hands:,} "
        f"hands until one player has all the chips. After {rules.max_hands:,} hands, those left "
        "rank by their chips."
    ]


def meanings(rules: PokerRules) -> dict[str, str | None]:
    """An option that the others leave without effect, or would refuse, has None."""
    is_evil, is_split = rules.layout is Layout.GOOD_EVIL, rules.has_low
    is_short, limit = rules.deck is Deck.SHORT, rules.limit
    idle = idle_rules(rules).keys() - {"min_bet"}  # A larger one would have an effect.
    may_be_wild = not (is_evil or is_short or rules.split is Split.POINTS)
    has_wilds = rules.jokers or rules.wild_ranks or rules.wild is not Wild.NONE
    may_be_short = not (is_evil or is_split or has_wilds or rules.combine is Combine.TWO_AND_THREE)
    is_capped = limit in (Limit.FIXED, Limit.SPREAD)
    may_straddle = rules.stakes.big_blind and not (is_capped or rules.rotation)
    options: dict[str, tuple[object, str]] = {
        "hole": (True, "cards dealt to each player"),
        "layout": (True, "how the centre lies, and so which of its cards go together"),
        "lines": (not is_evil, "the sets of centre cards that go together, as in 1/2/3,4/5/6"),
        "reveal": (True, "centre cards turned before each betting round"),
        "discards": (not is_evil, "hole cards given up after each betting round; 0 for none"),
        "combine": (not is_evil, "how many hole cards a hand uses"),
        "wild": (may_be_wild, "which centre card makes its rank wild"),
        "split": (not is_short or rules.lines, "what else wins a share of the pot"),
        "qualifier": (rules.split is Split.LOW, "the highest rank in a low, from 5 to 13"),
        "showdown": (True, "how players come to compete for each half"),
        "both_ties": (True, "what a tie does to a player who declared both"),
        "gaguine": (is_evil, "whether losing every hole card wins"),
        "jokers": (may_be_wild, "wild jokers in the deck"),
        "wild_ranks": (may_be_wild, "ranks that are always wild, as in 2,J"),
        "deck": (may_be_short, "52 cards, or sixes to aces"),
        "limit": (True, "the betting structure"),
        "stack": (True, "starting chips"),
        "blinds": (True, "the small and the big blind, as in 10/20"),
        "ante": (True, "what everyone pays before the deal"),
        "min_bet": (limit is not Limit.FIXED, "the least bet, but never under the big blind"),
        "max_bet": (True, "the most that a raise adds; none for five big blinds or antes"),
        "late_max_bet": (True, "the same in the late rounds; none for twice that"),
        "max_raises": (True, "raises in one round"),
        "mode": (True, "play until one has all the chips, or hands from full stacks"),
        "growth": (True, "the factor by which the stakes rise"),
        "levels": (True, "blinds and any ante for each level, as in 10/20,25/50/5"),
        "level_hands": (True, "hands between rises"),
        "max_hands": (True, "hands after which the stacks decide"),
        "hands": (True, "hands in a game"),
        "stacks": (True, "each seat's starting chips, in place of stack"),
        "straddle": (may_straddle, "whether the next seat posts twice the big blind"),
        "rotation": (True, "variants or their files to play in turn, as in holdem,omaha"),
        "hands_each": (rules.rotation, "hands of each game; none for a round of the button"),
    }
    return {
        key: text if fits and key not in idle else None for key, (fits, text) in options.items()
    }
