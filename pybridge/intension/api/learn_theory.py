"""`learn theory`: laws and core facts that explain relational data."""

import math
import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

from intension.api.theory_result import TheoryResult
from intension.api.trials import plan_trials
from intension.errors import InputError
from intension.files.table import TableSource
from intension.files.theory_data import Program, TheoryData, read_problem
from intension.logic.clauses import as_goal
from intension.logic.printer import format_term
from intension.logic.reader import located, parse_term
from intension.logic.terms import Struct, Term, is_ground
from intension.runtime.deadline import anytime
from intension.runtime.paths import FilePath
from intension.runtime.progress import Progress
from intension.runtime.workers import Workers
from intension.theories.clustered import with_clusters
from intension.theories.learn import Learned, lawless_predicates, learn
from intension.theories.posterior import Theory, answer
from intension.theories.problem import Likelihood, Noise, Prior, Problem
from intension.theories.queries import check_query
from intension.theories.scoring import Scorer
from intension.theories.search import Effort

__all__ = ["learn_theory"]

# After a checkpoint the search runs this many times as long as the writing took.
_WORK_PER_CHECKPOINT = 4
_QUICK_CHECKPOINT_SECONDS = 0.1


def learn_theory(
    data: TheoryData,
    *,
    prior: Prior = "grammar",
    likelihood: Likelihood | None = None,
    background: Program | None = None,
    clusters: FilePath | None = None,
    new: str | Iterable[Term] = (),
    query: str | Iterable[str | Struct] = (),
    noisy: bool = False,
    noise: Noise = None,
    max_vars: int | None = None,
    max_body: int | None = None,
    widen: str | Iterable[str] = (),
    target: str | None = None,
    trust: bool = False,
    test: FilePath | TableSource | None = None,
    folds: int | FilePath | None = None,
    effort: float = 1.0,
    output: FilePath | None = None,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> TheoryResult:
    """Return a posterior over the theories that explain facts or labelled examples.

    `data` is a file of Prolog facts, a table, or clauses in memory. Without a `likelihood`, facts
    are taken as a sample of those that are true. `new` objects join the domain, and each `query`
    gets the probability that it is true. At `timeout` or Ctrl-C the best so far is returned;
    `output` holds the best so far throughout. Bad input raises `InputError`. `clusters` names a
    model saved by `learn clusters`, whose kinds become candidate invented predicates.

    `data` may also be a Popper task folder, an Aleph `.b` file, or a table whose `target` column
    is to be told from the others. The result's `accuracy` is then measured on `test` examples, and
    by cross-validation over a number or a table of `folds`. See `docs/labelled.md`.
    """
    with anytime(timeout) as deadline:
        problem = read_problem(
            data,
            background=background,
            new=new,
            prior=prior,
            likelihood=likelihood,
            noisy=noisy,
            noise=noise,
            max_vars=max_vars,
            max_body=max_body,
            widen=widen,
            target=target,
            trust=trust,
        )
        if clusters is not None:
            from intension.files.cluster_model import read_partition

            with located(clusters):
                problem = with_clusters(problem, read_partition(clusters))
        queries = _queries([query] if isinstance(query, str) else query, problem)
        run = Effort(deadline, seed, Workers(jobs, scheduler), patience=effort)
        trials = plan_trials(problem, test, folds, target, seed)
        result = _learn(problem, queries, trials.first(run), output)
        if likelihood is None and problem.likelihood == "sampled":
            result = _beside_complete(result, queries, run)
        result = _with_constraints(result, run)
        result = replace(result, accuracy=trials.accuracy(result.best.clauses, run))
    if output is not None:
        result.save(output)
    return result


def _learn(
    problem: Problem, queries: Mapping[str, Struct], effort: Effort, output: FilePath | None
) -> TheoryResult:
    scorer = Scorer(problem)
    with Progress("learning a theory") as progress:
        watcher = _Watcher(scorer, progress, output)
        learned = learn(scorer, replace(effort, report=watcher.report), watcher.improved)
    result = TheoryResult(scorer, learned)
    return replace(result, queries={text: _chance(fact, result) for text, fact in queries.items()})


class _Watcher:
    """Shows a search's progress, and keeps its best theory on disk."""

    def __init__(self, scorer: Scorer, progress: Progress, output: FilePath | None) -> None:
        self._scorer, self._progress, self._output = scorer, progress, output
        self._bits = math.inf
        self._unsaved: Theory | None = None
        self._next_save = 0.0

    def improved(self, theory: Theory) -> None:
        self._bits, self._unsaved = theory.score.bits, theory
        self.report("searching")

    def report(self, stage: str) -> None:
        self._progress.advance(status=f"{stage}; best {self._bits:,.1f} bits")
        started = time.monotonic()
        if self._output is not None and self._unsaved and started >= self._next_save:
            TheoryResult(self._scorer, Learned((self._unsaved,))).save(self._output)
            self._unsaved = None
            if (took := time.monotonic() - started) > _QUICK_CHECKPOINT_SECONDS:
                self._next_save = started + took * (1 + _WORK_PER_CHECKPOINT)


def _beside_complete(
    result: TheoryResult, queries: Mapping[str, Struct], effort: Effort
) -> TheoryResult:
    """Add the best theory of complete data, where the sample alone shows no law."""
    scorer = result.scorer
    lawless = lawless_predicates(scorer, scorer.model(result.best.clauses))
    if not lawless:
        return result
    complete = _learn(replace(scorer.problem, likelihood="complete"), queries, effort, None)
    return replace(result, lawless=lawless, complete=complete)


def _with_constraints(result: TheoryResult, effort: Effort) -> TheoryResult:
    """Add the constraints that the best theory's facts support, unless they are no finite table."""
    problem, best = result.scorer.problem, result.best.clauses
    if problem.prover is not None:
        return result
    from intension.modal.propose import propose_constraints

    clauses = (*best, *problem.background)
    proposed = propose_constraints(result.scorer.model(best), clauses, effort.deadline)
    return replace(result, constraints=proposed)


def _queries(given: Iterable[str | Struct], problem: Problem) -> dict[str, Struct]:
    queries = {}
    for query in given:
        text = query if isinstance(query, str) else format_term(query)
        fact = queries[text] = as_goal(parse_term(text))
        if not is_ground(fact):
            mend = "name its objects, or save the theory with `-o` and ask `predict`"
            raise InputError(f"the query {text} has a variable", mend=mend)
        check_query(fact, problem.predicates, None if problem.prover else problem.constants)
    return queries


def _chance(fact: Struct, result: TheoryResult) -> float:
    model, prover = result.model, result.scorer.problem.prover
    if prover is None:
        return answer(fact, model.models).get(fact, 0.0)
    return math.fsum(mass for clauses, mass in model.hypotheses if prover(clauses, [fact])[0])
