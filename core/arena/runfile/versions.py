"""Each version of the run file's layout, and the migration that leads to it.

A new file is an empty one of version 1 taken through the same statements, so the two cannot
differ. Nothing here may use the arena's records, which are free to change.

What a row of each table holds:

run          the seed, the options under their config keys, and each setting's rules, size and
             field, as JSON; also the source of any measures
entrants     a strategy's label, source, parameters and fingerprint, and the hash of each file that
             it read, as JSON; in a league or a contest also its `copy`, and its `version` or where
             it was `sent`
files        a copied file, zlib-compressed, under the SHA-256 of its content. An entrant's `copy`
             is the hash of one that lists the rest, with their times, as JSON
batches      a stretch of the schedule and, unless the whole field is seated, its tables, as JSON.
             A league has one for each round
chunks       a stretch of the schedule, and eight bytes of hash for each of its blocks
pieces       one variant's blocks within a chunk, as zlib-compressed little-endian columns with a
             value per game or seat; their statistics' counters; and any luck terms
faults       one seat's first fault in one game, and any that earned a strike
durations    an entrant's longest decision, and how many took each time, in nanoseconds
corrections  how many of an entrant's moves its adapter corrected
measures     a setting's exact sums by measure, text and fold, as compressed JSON
prints       what an entrant printed in one game, or under game 0 as it loaded
moves        one game's moves, as zlib-compressed lines, each with any note as JSON after a tab
"""

import hashlib
import json
import sqlite3
from collections.abc import Callable
from typing import Any, NamedTuple

from commune.core.arena.runfile.rows import Damaged, checked, insert

# Up to version 3 these were the fingerprints of the bundled strategies, in studies too.
OLD_MARKS = {
    "3682fe8048b3024a388a5d568659fe5db1553fa7be01ee3d07cd7354d37cc76e": "bluffer",
    "30d9fb286204e2d13618a2cf8328ec139cdd14015738b2bf75399e5ba3cc2960": "caller",
    "expert 1": "expert",
    "627e663593d4599bf8fdc2bfe7c793a32b3cfccecb4bbfc8ae496a579f5ae6e8": "honest",
    "27d56cdb883fe0d913ee6a208992a2ea1021e0452544dfdda41754edc4ce8637": "maniac",
    "af096de48098d1d648157547618308236bcab02fbd70084ecff9336f9399d371": "odds",
    "cd02f35534bd68e3e0f3ea9516369b5466dddb98bf18fbe9a300c7f15e6bc52e": "random",
    "d9b4ad8ed84c0cc41570f3f59369bc990b333f420750fbf27ce46601c3c0e0bf": "rock",
    "3844f3d9dc033faf0fb0ce1a4a86ea8dfc91d55e80145f290fffea8ebdde1ecb": "shark",
}


class Version(NamedTuple):
    statements: tuple[str, ...]
    move_rows: Callable[[sqlite3.Connection], None] = lambda _: None  # After the statements.


def _split_the_plan(database: sqlite3.Connection) -> None:
    """Version 1 held the whole plan in one row. Its games become one batch."""
    text, release, settled = checked(database.execute("SELECT * FROM run").fetchone())
    plan = json.loads(text)
    for number, old in enumerate(plan["entrants"]):
        old |= old.pop("source") | {"fingerprint": old.pop("source_hash"), "reads": {}}
        old |= {"copy": None, "version": None}
        insert(database, "entrants", [(number, json.dumps(old))])
    insert(
        database, "batches", [(0, json.dumps({"start": 0, "stop": plan["games"], "tables": []}))]
    )
    options = plan["limits"] | {
        key: plan[key] for key in ("isolate", "on_fault", "score", "anchor")
    }
    if plan["settle_margin"] is not None:
        options |= {"until_settled": True, "margin": plan["settle_margin"]}
    for setting in plan["settings"]:
        setting["rules"] = setting.pop("variant")
    run = {key: plan[key] for key in ("seed", "duel", "record", "folds", "notices", "settings")}
    run |= {"secret_seed": plan.get("secret_seed", False), "folder": plan.get("folder")}
    run |= {"gauntlet": None, "league": False}
    database.execute("DELETE FROM run")
    insert(database, "run", [(json.dumps(run | {"options": options}), release, settled)])


def renewed_mark(fingerprint: str) -> str:
    name = OLD_MARKS.get(fingerprint)
    return fingerprint if name is None else f"commune.strategies.{name}"


def _renew(bundled: dict[str, Any]) -> None:
    """In a league, the identity of its version is a hash of its mark, among other things."""
    bundled["fingerprint"] = renewed_mark(bundled["fingerprint"])
    if bundled["version"] and bundled["kind"] == "name":
        parts = [bundled[key] for key in ("location", "class_name", "fingerprint", "parameters")]
        text = json.dumps([*parts, []], sort_keys=True)
        bundled["version"]["identity"] = hashlib.sha256(text.encode()).hexdigest()


def _complete_the_shapes(database: sqlite3.Connection) -> None:
    """Adds the keys that came after version 2, and names bundled strategies by their modules."""
    added: dict[str, Any] = dict.fromkeys(("dialect", "sent", "home", "nearby")) | {"shared": []}
    for number, text in map(checked, database.execute("SELECT * FROM entrants").fetchall()):
        entrant = added | json.loads(text)
        if entrant["fingerprint"] in OLD_MARKS:
            _renew(entrant)
        insert(database, "entrants", [(number, json.dumps(entrant))])
    text, release, settled = checked(database.execute("SELECT * FROM run").fetchone())
    database.execute("DELETE FROM run")
    run = json.loads(text) | {"refusals": {}, "measures": []}
    insert(database, "run", [(json.dumps(run), release, settled)])


VERSIONS = (
    Version(
        (
            "CREATE TABLE run (plan TEXT, version TEXT, settled INTEGER, checksum INTEGER)",
            "CREATE TABLE chunks (start INTEGER PRIMARY KEY, stop INTEGER, hashes BLOB, "
            "checksum INTEGER)",
            "CREATE TABLE pieces (start INTEGER, setting INTEGER, first_block INTEGER, "
            "entrants BLOB, places BLOB, faults BLOB, chips BLOB, hands BLOB, decisions BLOB, "
            "counters BLOB, thinking BLOB, checksum INTEGER)",
            "CREATE TABLE faults (game INTEGER, step INTEGER, seat INTEGER, entrant INTEGER, "
            "kind TEXT, cause TEXT, message TEXT, stack TEXT, checksum INTEGER)",
            "CREATE INDEX faults_by_game ON faults (game)",
            "CREATE TABLE moves (game INTEGER PRIMARY KEY, moves BLOB, checksum INTEGER)",
        )
    ),
    Version(
        (
            "CREATE TABLE entrants (number INTEGER PRIMARY KEY, entrant TEXT, checksum INTEGER)",
            "CREATE TABLE batches (number INTEGER PRIMARY KEY, batch TEXT, checksum INTEGER)",
            "CREATE TABLE files (hash TEXT PRIMARY KEY, content BLOB, checksum INTEGER)",
            # Pieces gain a column. While it is empty, it leaves a row's checksum as it was.
            "ALTER TABLE pieces RENAME TO old_pieces",
            "CREATE TABLE pieces (start INTEGER, setting INTEGER, first_block INTEGER, "
            "entrants BLOB, places BLOB, faults BLOB, chips BLOB, hands BLOB, decisions BLOB, "
            "counters BLOB, thinking BLOB, luck BLOB, checksum INTEGER)",
            "INSERT INTO pieces SELECT start, setting, first_block, entrants, places, faults, "
            "chips, hands, decisions, counters, thinking, x'', checksum FROM old_pieces "
            "ORDER BY rowid",
            "DROP TABLE old_pieces",
        ),
        _split_the_plan,
    ),
    Version(
        (
            "CREATE TABLE durations (entrant INTEGER PRIMARY KEY, longest INTEGER, counts TEXT, "
            "checksum INTEGER)",
            "CREATE TABLE prints (entrant INTEGER, game INTEGER, printed BLOB, checksum INTEGER, "
            "PRIMARY KEY (entrant, game))",
            "CREATE TABLE corrections (start INTEGER, entrant INTEGER, moves INTEGER, "
            "checksum INTEGER)",
        )
    ),
    Version(
        ("CREATE TABLE measures (setting INTEGER PRIMARY KEY, sums BLOB, checksum INTEGER)",),
        _complete_the_shapes,
    ),
)
FORMAT = len(VERSIONS)
# The columns before the checksum, as the newest version has them.
PIECE_COLUMNS = (
    *("setting", "first_block", "entrants", "places", "faults", "chips"),
    *("hands", "decisions", "counters", "thinking", "luck"),
)
FAULT_COLUMNS = ("game", "step", "seat", "entrant", "kind", "cause", "message", "stack")


def version_of(database: sqlite3.Connection) -> int:
    return int(database.execute("PRAGMA user_version").fetchone()[0])


def migrate(database: sqlite3.Connection, to: int = FORMAT) -> None:
    """In one transaction, so that a kill at any moment leaves the old version or the new."""
    if (start := version_of(database)) >= to:
        return
    with database:
        database.execute("BEGIN IMMEDIATE")
        for version in VERSIONS[start:to]:
            for statement in version.statements:
                database.execute(statement)
            try:
                if start:
                    version.move_rows(database)
            except (ValueError, TypeError, KeyError, AttributeError) as error:
                raise Damaged(f"its plan cannot be read ({error})") from None
        database.execute(f"PRAGMA user_version = {to}")
