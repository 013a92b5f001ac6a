"""Hold'em bots that each have one trick, and otherwise play their cards at face value."""

from commune.core import CALL, FOLD, Strategy, raise_to


def raise_by(view, pots):
    if view.max_raise_to is None:
        return CALL
    total = round(max(view.bets) + pots * (view.pot + view.to_call))
    return raise_to(min(max(total, view.min_raise_to), view.max_raise_to))


def raises_so_far(view):
    return sum(one.kind in ("bet", "raise") and one.round == view.round for one in view.history)


class Plain(Strategy):
    """Bets its good hands, and calls if it has the odds against the better half of holes."""

    size = 0.75

    def bet(self, view):
        raises, even = raises_so_far(view), 1 / len(view.in_hand)
        if pots := self.trick(view, raises):
            return raise_by(view, pots)
        share = view.equity(200, ranges=0.5**raises)
        if share > even + 0.17:
            return raise_by(view, self.size)
        return CALL if share >= view.to_call / (view.pot + view.to_call) else FOLD

    def trick(self, view, raises):
        """The part of the pot that it raises by, whatever it holds; or 0."""
        return 0


class Steal(Plain):
    def trick(self, view, raises):
        return view.round == raises == 0


class ThreeBet(Plain):
    def trick(self, view, raises):
        return view.round == 0 and raises == 1


class BluffFlop(Plain):
    def trick(self, view, raises):
        return 0.66 * (view.round == 1 and raises == 0)


class Overbet(Plain):
    size = 3

    def trick(self, view, raises):
        return self.size * (view.round > 0 and raises == 0 and self.rng.random() < 0.3)
