"""A network that reads tags must learn from tags as wrong as those that it will be given."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..pipeline.analyser import Analyser
from ..pipeline.component import Component
from ..pipeline.request import Request
from ..structures.analysis import as_examples
from ..structures.batch import Batch
from ..structures.example import Example
from .data import Data
from .options import Options
from .plan import Plan
from .planning import plan_for
from .schedule import settings_for
from .tasks.tagger import Tagging

FOLDS = 10
# Trains a plan on some data. The label tells its checkpoint from others of the same task.
Fit = Callable[[Plan, Data, str], Component]


def with_tagger(plan: Plan, data: Data, options: Options, start: Component | None, fit: Fit) -> tuple[Component, Data]:
    """A tagger for input without tags, and the data as taggers tag it that have not seen it."""
    column = plan.spec.hint_column
    own = Options(Tagging.name, epochs=options.epochs and min(options.epochs, 6), seed=options.seed)
    tagger = fit(plan_for(Tagging.name, data, own, start, column), data, "")
    # CoNLL-2000's own tags are automatic already.
    usual_folds = FOLDS if data.gold[0].heads else 0
    folds = min(usual_folds if options.jackknife is None else options.jackknife, len(data.gold))
    if folds < 2:
        return tagger, data
    epochs = max(1, settings_for(Tagging, column, data, own, None).local_epochs // 3)
    quick = replace(own, objective="local", epochs=epochs, changes={"predicts_tags": False})
    retagged: list[Example] = []
    for fold in range(folds):
        first, end = len(data.gold) * fold // folds, len(data.gold) * (fold + 1) // folds
        rest = Data([*data.gold[:first], *data.gold[end:]], vectors=data.vectors)
        fold_tagger = fit(plan_for(Tagging.name, rest, quick, None, column), rest, f"-fold{fold}")
        retagged += _retagged(data.gold[first:end], fold_tagger, column)
    return tagger, replace(data, gold=retagged, dev=_retagged(data.dev, tagger, column))


def _retagged(examples: Sequence[Example], tagger: Component, column: str) -> list[Example]:
    analysis = Analyser({Tagging.name: tagger}).best(Batch.of([example.forms for example in examples]), Request())
    pairs = zip(examples, as_examples(examples, analysis), strict=True)
    return [replace(example, columns=example.columns | {column: found.columns[column]}) for example, found in pairs]
