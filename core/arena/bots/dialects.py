"""Finds the adapter for a bot that was written for another arena."""

from importlib import import_module
from pathlib import Path
from typing import Any

from commune.core.arena.bots.entries import Kind, Source
from commune.core.arena.bots.neighbours import import_file
from commune.core.game.strategy import Strategy
from commune.core.inputs.errors import look_up


def adapter_of(source: Source) -> Any:
    return import_module(f"commune.core.adapters.{source.dialect}")


def adapted_strategies(source: Source, file: Path) -> dict[str, type[Strategy]]:
    adapter = adapter_of(source)
    if source.kind is Kind.EXEC:
        return {"Player": adapter.adapted(source.location, source.folder)}
    if source.dialect == "pokerbots":
        return {"Player": adapter.adapted(file)}
    module = import_file(file)
    if source.class_name is None:
        return {name: adapter.adapted(one) for name, one in adapter.players_in(module).items()}
    named = {name: one for name, one in vars(module).items() if callable(one)}
    return {source.class_name: adapter.adapted(look_up("class", source.class_name, named))}
