"""How `expert` plays Five Card Menteur."""

from commune.strategies.shark.menteur import MenteurShark


class MenteurExpert(MenteurShark):
    """Plays as `shark` does."""
