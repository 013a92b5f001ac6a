"""Plays a snapshot's games: by its script while the strategy keeps to it, and live from there."""

import pdb
from collections.abc import Iterator, Sequence
from typing import Any

from attrs import frozen

from commune.core.arena.planning.keys import block_keys
from commune.core.arena.planning.plan import Plan
from commune.core.arena.playing.blocks import seed_shared_generators
from commune.core.arena.playing.seat import Faulted, Mishap, Seat, move_text, player_of
from commune.core.arena.playing.watch import Watch
from commune.core.arena.snapshots.file import Move, Script, Section
from commune.core.game.engine import GAME_OVER, IllegalMove
from commune.core.inputs.errors import InputError

PINNED = 0  # The strategy is the plan's first entrant. Any others are live opponents.


@frozen(kw_only=True)
class Outcome:
    """The moves of a game, up to a fault or, without live opponents, to the first that changed."""

    game: int
    moves: Script | None  # None if they were lost with the worker.
    mishap: Mishap | None = None

    @property
    def is_fatal(self) -> bool:
        return self.mishap is not None and self.mishap.is_fatal


class Game:
    def __init__(self, section: Section, seed: int, game: int) -> None:
        self.section, self.number, self.block = section, game, game - section.first_game
        self.seat, self.script = self.block % section.players, section.games[self.block]
        variant, players = section.variant, section.players
        self.deal, self.shared_seed = block_keys(seed, variant, self.block, players)
        self.engine = variant.start(players, self.deal, variant.new_tally(players))
        self.moves: list[Move] = []

    @property
    def is_over(self) -> bool:
        engine = self.engine
        is_out = engine.actor == GAME_OVER or not engine.is_in(self.seat)
        return is_out or engine.hands >= self.section.hands

    def follow(self, steps: int) -> None:
        """Plays that many of the script's next moves."""
        engine, first = self.engine, len(self.moves)
        for move in self.script[first : first + steps]:
            if self.is_over or (engine.hands, engine.actor == self.seat) != (move.hand, move.own):
                raise InputError(f'"{move.text[:60]}" in hand {move.hand} is out of turn.')
            view = engine.view()
            try:
                parsed = self.section.variant.parse_move(move.text, view)
                engine.apply(parsed)
            except (IllegalMove, InputError) as error:
                raise InputError(f"hand {move.hand}: {error}") from None
            self.moves.append(move._replace(text=move_text(parsed, view)))


def verified(section: Section, seed: int) -> Iterator[Script]:
    """Each game's script, proved legal and whole, and spelt as a recording would spell it."""
    for number in range(section.first_game, section.first_game + len(section.games)):
        game = Game(section, seed, number)
        try:
            game.follow(len(game.script))
            if not game.is_over:
                raise InputError("its last moves are missing.")
        except InputError as error:
            raise InputError(
                f"game {number} cannot be played back: {error} Restore the file or record it again."
            ) from None
        yield tuple(game.moves)


def play_games(plan: Plan, section: Section, games: Sequence[int], watch: Watch) -> list[Outcome]:
    outcomes: list[Outcome] = []
    for number in games:
        outcomes.append(_play(plan, Game(section, plan.seed, number), watch))
        if outcomes[-1].is_fatal:
            break
    return outcomes


def _play(plan: Plan, game: Game, watch: Watch) -> Outcome:
    sitting = Sitting(game)
    try:
        sitting.begin(plan, watch)
        while not game.is_over and (sitting.is_on_script or len(plan.entrants) > 1):
            sitting.step()
    except Faulted as fault:
        return Outcome(game=game.number, moves=tuple(game.moves), mishap=fault.mishap)
    finally:
        sitting.end()
    return Outcome(game=game.number, moves=tuple(game.moves))


class Sitting:
    """The global generators are seeded before each call, so that no opponent's draws matter."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.is_on_script = bool(game.script)
        self._seats: dict[int, Seat] = {}

    def begin(self, plan: Plan, watch: Watch) -> None:
        game = self._game
        watch.game(game.number)
        for seat, entrant in _lineup(game, len(plan.entrants) - 1).items():
            player_of(plan, entrant, watch)  # First, since it may import NumPy.
            seed_shared_generators(game.shared_seed)
            self._seats[seat] = Seat(plan, entrant, game.section.variant, seat, game.deal, watch)

    def end(self) -> None:
        for seat in self._seats.values():
            seat.leave()

    def step(self) -> None:
        game, engine, step = self._game, self._game.engine, len(self._game.moves)
        hand, own, seat = engine.hands, engine.actor == game.seat, self._seats.get(engine.actor)
        if seat is not None:
            seed_shared_generators(game.shared_seed + 2 * step + 1)
        if self.is_on_script and not own:
            if seat is not None:
                seat.choose(engine, step)  # So that it is in its stride if it has to take over.
            game.follow(1)
        else:
            assert seat is not None
            game.moves.append(Move(hand, own, seat.play(engine, step)))
            self.is_on_script = self.is_on_script and game.moves[step] == game.script[step]
        if engine.hands > hand:
            for listener in self._seats.values():
                seed_shared_generators(game.shared_seed + 2 * step + 2)
                listener.hear(engine, step + 1)

    def debug(self, step: int) -> Any:
        """Plays up to that decision of the strategy, and opens the debugger in it."""
        game = self._game
        while len(game.moves) < step:
            self.step()
        seed_shared_generators(game.shared_seed + 2 * step + 1)
        return pdb.runcall(self._seats[game.seat].method(game.engine), game.engine.view())


def _lineup(game: Game, opponents: int) -> dict[int, int]:
    """Each live seat's entrant. Opponents move round once the strategy has had every seat."""
    players = game.section.players
    lineup = {game.seat: PINNED}
    for place in range(players - 1 if opponents else 0):
        turn = place + game.block // players
        lineup[(game.seat + 1 + place) % players] = 1 + turn % opponents
    return lineup
