"""What a life is worth to `shark` in the bluffing games."""

from functools import lru_cache


def rivals(lives: tuple[int, ...]) -> int:
    """How many other seats are still in."""
    return len(lives) - lives.count(0) - 1


@lru_cache(maxsize=4096)
def gain_from(lives: tuple[int, ...], seat: int, loser: int) -> float:
    """The value of that seat's losing the hand: 0 is one's own loss, and 1 an average rival's.

    The chance of outlasting a rival is taken to be one's share of the two seats' lives.
    """
    others = [other for other, left in enumerate(lives) if left and other != seat]
    mine = lives[seat]

    def standing(loss: int) -> float:
        own = mine - (loss == seat)
        return sum([own / (own + lives[other] - (other == loss)) for other in others])

    floor, average = standing(seat), sum(map(standing, others)) / len(others)
    return (standing(loser) - floor) / (average - floor)
