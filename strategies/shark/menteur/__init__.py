"""How `shark` plays Five Card Menteur."""

from commune.strategies.shark.menteur.play import MenteurShark

__all__ = ["MenteurShark"]
