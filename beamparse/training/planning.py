"""Decide what a network starts from, and which heads it trains."""

from collections.abc import Mapping
from dataclasses import replace

from ..base.errors import BeamparseError
from ..pipeline.component import Component
from ..pipeline.tasks import TASKS, Output
from .data import Data
from .messages import report
from .options import Options
from .plan import Plan
from .schedule import settings_for
from .tasks.task import task_named

SPAN_TASK = "chunker"


def starting_point(name: str, options: Options, earlier: Mapping[str, Component]) -> Component | None:
    """The network that has the task's head already or, failing that, one whose encoder it can use."""
    column = options.column or TASKS[name].columns[0]
    readers = [earlier[task] for task, row in TASKS.items() if task in earlier and row.output is not Output.TOKENS]
    own = next((network for network in earlier.values() if column in network.heads), earlier.get(name))
    if own and column in own.heads and (other := own.heads[column].spec.task) != name:
        raise BeamparseError(f"a {name} cannot continue the model's {column} head, which is a {other}'s")
    if own or TASKS[name].output is Output.TOKENS:
        return own
    if options.freeze:
        return next(iter(readers), None)
    # A parser's encoder knows much about words already.
    can_borrow = TASKS[name].output is Output.SPANS and "parser" in earlier and not earlier["parser"].spec.hint_column
    return earlier["parser"] if can_borrow else None


def plan_for(name: str, data: Data, options: Options, start: Component | None, column: str | None = None) -> Plan:
    """A fault in the data shows here, before any training."""
    first = task_named(name)
    if TASKS[name].output is Output.TOKENS:
        options = replace(options, freeze=False, span_columns=())
    if start and start.spec.name == name and not options.column:
        column = start.spec.heads[0].column
    columns = [column or options.column or first.usual_column(data), *options.span_columns]
    if start and not options.freeze and (others := _heads_without_data(start, name, columns)):
        if TASKS[name].output is Output.LABELS or start.spec.hint_column:
            raise BeamparseError(f"training would spoil the model's {others}: give data for every head with --spans")
        report(f"the encoder stays as it is, since there is no data for the model's {others}")
        options = replace(options, freeze=True)
    if options.freeze and options.lemmas:
        raise BeamparseError("lemmas belong to the encoder, which is frozen: leave out --lemmas")
    tasks = []
    for number, own_column in enumerate(columns):
        task = task_named(SPAN_TASK) if number else first
        earlier = start.heads[own_column].spec if start and own_column in start.heads else None
        tasks.append(task(data, settings_for(task, own_column, data, options, start), own_column, earlier))
        for example in filter(tasks[-1].is_annotated, (*data.gold, *data.dev)):
            tasks[-1].check(example)
    return first.plan(tasks, data, start)


def _heads_without_data(start: Component, name: str, columns: list[str]) -> str:
    """Those of the heads that the new model will keep."""
    is_kept = start.spec.name == name or columns[0] in start.heads
    return ", ".join(f"{column} head" for column in start.heads if is_kept and column not in columns)
