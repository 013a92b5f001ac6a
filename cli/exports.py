"""Writes a stored run as CSV, JSON Lines or PHH, a stretch of games at a time."""

import csv
import io
import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from typing import TextIO

from commune.cli.output import csv_cell, notice
from commune.cli.reports.verdicts import counted
from commune.cli.session import progress_bar
from commune.core.arena.jobs import export
from commune.core.arena.jobs.replay import Playback
from commune.core.arena.jobs.terms import Setting, StoredRun
from commune.core.inputs.errors import InputError
from commune.core.poker.engine import PokerEngine
from commune.core.poker.phh.codes import phh_code
from commune.core.poker.phh.export import export_hands, phh_text
from commune.core.poker.variant import PokerVariant

Blocks = Iterable[Iterable[Playback]]


def write_rows(run: StoredRun, file: TextIO, per: str, jobs: int | None, *, as_csv: bool) -> None:
    if per == "game":
        columns = export.column_names(run)
        _write(file, [dict(zip(columns, columns, strict=True))] * as_csv, columns, as_csv)
        _write(file, export.seat_rows(run), columns, as_csv)
        return
    is_hands = per == "hand"
    columns = (export.hand_columns if is_hands else export.decision_columns)(run.plan)
    reader = partial(_text, export.hand_rows if is_hands else export.decision_rows, columns, as_csv)
    check = export.require_hands if is_hands else lambda _: None
    with progress_bar(miniters=0) as (advance, _):
        texts = export.read_games(run, reader, check, jobs, advance, notice)
        first = next(texts, "")  # So that a refusal comes before any output.
        _write(file, [dict(zip(columns, columns, strict=True))] * as_csv, columns, as_csv)
        file.writelines(chain([first], texts))


def _text(
    rows_of: Callable[[Playback], Iterator[export.Row]],
    columns: Sequence[str],
    as_csv: bool,
    blocks: Blocks,
) -> str:
    text = io.StringIO()
    _write(text, chain.from_iterable(map(rows_of, chain.from_iterable(blocks))), columns, as_csv)
    return text.getvalue()


def _write(
    file: TextIO, rows: Iterable[Mapping[str, object]], columns: Sequence[str], as_csv: bool
) -> None:
    if as_csv:
        cells = ([csv_cell(row.get(name)) for name in columns] for row in rows)
        csv.writer(file, lineterminator="\n").writerows(cells)
    else:
        file.writelines(f"{json.dumps(row)}\n" for row in rows)


def write_histories(run: StoredRun, file: TextIO, jobs: int | None) -> None:
    written, left_out = 0, Counter[str]()
    with progress_bar(miniters=0) as (advance, _):
        for tables, missed in export.read_games(
            run, _histories, _require_phh, jobs, advance, notice
        ):
            file.write(phh_text(tables, written + 1))
            written += len(tables)
            left_out += missed
    for reason, count in left_out.items():
        notice(f"Left out {counted(count, 'hand')}: {reason}")


def _histories(blocks: Blocks) -> tuple[list[dict[str, object]], Counter[str]]:
    tables, left_out = [], Counter[str]()
    for playback in chain.from_iterable(blocks):
        playback.finish()
        assert isinstance(playback.engine, PokerEngine)
        hands = export_hands(playback.engine, playback.labels)
        tables += [table | {"_game": playback.game} for table in hands.tables]
        left_out += hands.left_out
    return tables, left_out


def _require_phh(setting: Setting) -> None:
    if not isinstance(setting.variant, PokerVariant):
        raise InputError("PHH is for poker.")
    phh_code(setting.variant)
