"""Stand-ins for large libraries, which are imported only when a test uses them.

Many tests fork the test process, and with these loaded a fork takes three times as long. So
conftest.py runs last the files that hold a stand-in.
"""

from importlib import import_module


class Library:
    def __init__(self, name):
        self.name = name

    def __getattr__(self, attribute):
        if attribute.startswith("_"):  # As pytest asks of everything, in search of tests.
            raise AttributeError(attribute)
        return getattr(import_module(self.name), attribute)


choix = Library("choix")
distributed = Library("distributed")
openai = Library("openai")
pandas = Library("pandas")
pokerkit = Library("pokerkit")
stats = Library("scipy.stats")
