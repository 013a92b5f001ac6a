"""A small hand history, made up for the tests."""

SIDE_POT = """\
variant = "NT"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [50, 200, 120]
actions = [
  "d dh p1 AsAh", "d dh p2 KsKh", "d dh p3 ????",
  "p3 cbr 6", "p1 cbr 50", "p2 cc", "p3 cc",
  "d db 2c7d9h", "p2 cbr 30", "p3 cc",
  "d db Js", "p2 cc", "p3 cc",
  "d db 3s", "p2 cc", "p3 cc  # gives up",
  "p1 sm -", "p2 sm KsKh", "p3 sm",
]
players = ["Ana", "Zoé", "Bo"]
finishing_stacks = [150, 180, 40]
"""
