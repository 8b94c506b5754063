"""`learn rules`: weighted rules that predict the facts missing from a table of triples."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from intension.api.rules_result import RulesResult
from intension.errors import InputError
from intension.files.rule_model import read_facts, save_rules
from intension.files.table import TableSource
from intension.rules.evaluation import evaluate_model
from intension.rules.graph import Fact, Graph
from intension.rules.kernels import MAX_LENGTH
from intension.rules.learning import Learner
from intension.runtime.deadline import anytime
from intension.runtime.paths import FilePath, path_of
from intension.runtime.progress import note
from intension.runtime.workers import Workers

__all__ = ["learn_rules"]


def learn_rules(
    train: TableSource,
    *,
    valid: TableSource | None = None,
    test: TableSource | None = None,
    size: int | None = None,
    max_length: int = 5,
    clusters: FilePath | None = None,
    output: FilePath | None = None,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> RulesResult:
    """Return rules that give any triple a probability, learned from the `train` triples.

    Settings and calibration come from `valid`, or else from a tenth of `train`. The `test`
    triples are only scored. `size` bounds the number of rules, and `max_length` their paths.
    `clusters` names a model saved by `learn clusters`, whose memberships rules may then use.
    """
    if size is not None and size < 0:
        raise InputError(f"the size must be 0 rules or more, not {size}")
    if not 1 <= max_length <= MAX_LENGTH:
        raise InputError(f"the longest path must have 1 to {MAX_LENGTH} steps, not {max_length}")
    with anytime(timeout) as deadline:
        workers = Workers(jobs, scheduler)
        graph = Graph.of(read_facts(train))
        validation, tests = _held_out(valid, "validation", graph), _held_out(test, "test", graph)
        if clusters is not None:
            graph = _with_clusters(graph, clusters)
        checkpoint = None if output is None else partial(save_rules, output)
        learner = Learner(max_length, size, seed, workers, deadline, checkpoint)
        model, setting, validated, complete = learner.learn(graph, validation)
    if checkpoint:
        checkpoint(model)
    tested = evaluate_model(model, tests, also_true=validation) if tests else None
    reported = validated if validation and complete else None
    return RulesResult(model, setting, reported, tested, complete)


def _held_out(source: TableSource | None, purpose: str, graph: Graph) -> Sequence[Fact]:
    """Return the distinct facts of a table, which must be about the same graph."""
    if source is None:
        return []
    facts = list(dict.fromkeys(read_facts(source)))
    strange = [name for _, name, _ in facts if name not in graph.relation_codes]
    if len(strange) == len(facts):
        cause = f"the {purpose} facts share no relation with the training facts"
        path = path_of(source)
        raise InputError(cause, path=path, mend="check that the columns are head, relation, tail")
    if strange:
        note(f"{len(strange)} {purpose} facts have a relation unseen in training: `{strange[0]}`")
    return facts


def _with_clusters(graph: Graph, path: FilePath) -> Graph:
    from intension.files.cluster_model import read_partition

    codes = graph.entities.codes
    partition = read_partition(path).items()
    members = {codes[each]: name for name, names in partition for each in names if each in codes}
    if not members:
        raise InputError("these clusters hold no entity of the training facts", path=path)
    return replace(graph, clusters=members)
