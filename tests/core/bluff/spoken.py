"""Ways to say a bid, made from its printed text alone."""

NUMBERS = ["", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]
WORDS = dict(zip("23456789TJQKA", [*NUMBERS[2:], "jack", "queen", "king", "ace"], strict=True))
SUITS = {"c": "club", "d": "diamond", "h": "heart", "s": "spade"}
ALIKE = {"pair": 2, "trips": 3, "quads": 4, "five": 5, "six": 6, "seven": 7, "eight": 8}
SET_WORDS = {2: ["pair", "a pair", "one pair"], 3: ["trips", "a set", "a triplet"], 4: ["quads"]}
ROW = "A23456789TJQKA"


def one(rank, rng):
    return rng.choice([WORDS[rank], WORDS[rank], "10" if rank == "T" else rank])


def many(rank, rng):
    return rng.choice([WORDS[rank] + ("es" if rank == "6" else "s"), f"{rank}s", f"{rank}'s"])


def a(rank):
    return f"{'an' if rank in '8A' else 'a'} {WORDS[rank]}"


def listed(words):
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def set_names(count):
    return [*SET_WORDS.get(count, []), f"{NUMBERS[count]} of a kind"]


def a_set(count, rank, rng):
    return rng.choice(
        [
            f"{NUMBERS[count]} {many(rank, rng)}",
            f"{count} {many(rank, rng)}",
            f"{rng.choice(set_names(count))} of {many(rank, rng)}",
            f"{rng.choice(set_names(count))} of {WORDS[rank]}",
        ]
    )


def with_kickers(said, ranks, rng):
    if not ranks:
        return said
    ranks = rng.sample(ranks, len(ranks))
    cards = [a(rank) for rank in ranks]
    falling = [WORDS[rank] for rank in sorted(ranks, key=ROW.rindex, reverse=True)]
    return rng.choice(
        [
            listed([said, *cards]),
            f"{said} with {listed(cards)}",
            f"{said}, {'-'.join(falling)} kicker{'s' * (len(ranks) > 1)}",
            f"{said}, kickers {', '.join(falling)}",
        ]
    )


def two_sets(name, ranks, rng):
    size, words = (3, "full house") if name == "full-house" else (2, "two pair")
    if not ranks:
        return [words, f"a {words}", f"{set_names(size)[-1]} and a pair"]
    top = many(ranks[0], rng)
    if len(ranks) == 1:
        short = f"{top} {'full' if size == 3 else 'up'}"
        return [short, f"{words}, {top}", f"{a_set(size, ranks[0], rng)} and a pair"]
    under = many(ranks[1], rng)
    both = " and ".join(rng.sample([a_set(size, ranks[0], rng), a_set(2, ranks[1], rng)], 2))
    short = f"{top} full of {under}" if size == 3 else f"{under} and {top}"
    forms = [both, f"{words} consisting of {both}", f"{words}, {top} over {under}", short]
    return [with_kickers(form, ranks[2:], rng) for form in forms]


def run(name, suit, ranks, rng):
    name = name.replace("-", " ")
    if suit:
        name = rng.choice([f"{SUITS[suit]} {name}", f"{name} of {SUITS[suit]}s"])
    if not ranks:
        return [f"a {name}"]
    if len(ranks) > 1:
        words = [WORDS[rank] for rank in ranks]
        return [f"{name}, consisting of {listed(words)}", f"{name} {''.join(ranks)}"]
    top = ranks[0]
    forms = [f"{a(top)}-high {name}", f"{name}, high card {one(top, rng)}"]
    forms += [f"{name} with highest card {a(top)}", f"{name} to the {WORDS[top]}"]
    if "straight" in name:
        cards = ROW[ROW.rindex(top) - 4 : ROW.rindex(top) + 1]
        ends = f"{one(cards[0], rng)} to {one(top, rng)}"
        forms += [f"{name} from {ends}", f"{name} {ends}", f"{name} {'-'.join(cards)}"]
    return forms


def spoken_forms(text, rng):
    name, *ranks = text.split()
    suit = ranks.pop(0) if ranks and ranks[0] in SUITS else None
    if name in ("two-pair", "full-house"):
        return two_sets(name, ranks, rng)
    if name not in ALIKE and name != "high":
        return run(name, suit, ranks, rng)
    if not ranks:
        return ["high card", "a high card"] if name == "high" else set_names(ALIKE[name])
    if name == "high":
        forms = [f"{one(ranks[0], rng)} high", f"high card {one(ranks[0], rng)}", a(ranks[0])]
    else:
        forms = [a_set(ALIKE[name], ranks[0], rng) for _ in range(3)]
    return [with_kickers(form, ranks[1:], rng) for form in forms]
