"""The deterministic theories of Kemp's "Learning relational theories"."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from intension.api.learn_theory import learn_theory
from intension.api.theory_result import TheoryResult
from intension.display.blocks import Bar, Block, Code, Grid, Heading, Text, demoted
from intension.files.table import read_table
from intension.logic.clauses import Clause
from intension.logic.printer import format_clauses
from intension.logic.reader import parse_clauses, read_sentences
from intension.logic.terms import Struct, struct
from intension.papers.part import Finding, Part, Setting
from intension.runtime.paths import EXAMPLES
from intension.theories.forms import canonical
from intension.theories.problem import Prior

__all__ = ["PARTS", "SLIDES"]

SLIDES = 'Kemp, "Learning relational theories"'

_PAPER = 'Kemp, Goodman & Tenenbaum, "Learning and using relational theories"'
_SYSTEMS = EXAMPLES / "relational"
_AUTHORS_LENGTHS = {
    "star": 8,
    "bipartite": 17,
    "exception": 25,
    "symmetric": 27,
    "transitive": 30,
    "random": 52,
}
# One fact about a new object, and the others that the slides then expect.
_INDUCTIONS = {
    struct("r", 9, 6): [struct("r", 9, second) for second in (7, 8)],
    struct("r", 2, 9): [struct("r", first, 9) for first in (1, 3, 4, 5)],
}
_SLIDES_TRIPLES = {
    "r(X,X,X).": [struct("r", n, n, n) for n in (1, 2, 3, 4)],
    "r(X,X,1).": [struct("r", n, n, 1) for n in (2, 3, 4, 5)],
}
_ALPHABET = range(1, 10)
_PRIORS: tuple[Prior, ...] = ("grammar", "length")


def _six_systems(setting: Setting) -> Finding:
    results = {
        name: learn_theory(
            _SYSTEMS / f"{name}.pl", prior="length", likelihood="complete", **setting.run
        )
        for name in _AUTHORS_LENGTHS
    }
    lengths = {name: round(result.best.score.prior_bits) for name, result in results.items()}
    ranked = sorted(lengths, key=lengths.__getitem__)
    rows = [(name, lengths[name], _AUTHORS_LENGTHS[name], _proof(results[name])) for name in ranked]
    blocks: list[Block] = [Grid(("system", "length", "the authors'", "proved shortest"), rows)]
    for name in ranked:
        pairs = (",".join(map(str, fact.args)) for fact in results[name].scorer.problem.positives)
        blocks += [Heading(name.capitalize(), 3), Text(f"Pairs: {'  '.join(pairs)}")]
        blocks.append(Code(format_clauses(results[name].best.clauses)))
    agrees = all(lengths[name] <= most for name, most in _AUTHORS_LENGTHS.items())
    in_order = all(a <= b for a, b in pairwise(lengths.values()))
    order = "in the authors' order" if in_order else "in another order than the authors'"
    return Finding(agrees, f"lengths {', '.join(map(str, lengths.values()))}, {order}", blocks)


def _proof(result: TheoryResult) -> str:
    return f"among theories of {result.learned.bounds}" if result.proved_best else "no"


def _induction(setting: Setting) -> Finding:
    known = [sentence.clause() for sentence in read_sentences(_SYSTEMS / "exception.pl")]
    old = range(1, 9)
    queries = [*(struct("r", 9, n) for n in old), *(struct("r", n, 9) for n in old)]
    blocks: list[Block] = []
    verdicts = []
    for seen, expected in _INDUCTIONS.items():
        result = learn_theory(
            [*known, Clause(seen)],
            prior="length",
            likelihood="complete",
            new=[9],
            query=queries,
            **setting.run,
        )
        rows = []
        for fact, (text, probability) in zip(queries, result.queries.items(), strict=True):
            if fact != seen:
                verdicts.append((probability > 0.5) == (fact in expected))
                rows.append((text, Bar(probability), "true" if fact in expected else ""))
        blocks.append(Heading(f"After seeing {format_clauses([seen])[0]}", 3))
        blocks.append(Grid(("fact", "probability", "the slides"), rows, code=("fact",)))
    summary = f"{sum(verdicts)} of {len(verdicts)} new pairs are judged as on the slides"
    return Finding(all(verdicts), summary, blocks)


def _slides_triples(setting: Setting) -> Finding:
    return _from_positives(_SLIDES_TRIPLES, {}, setting)


def _published_triples(setting: Setting) -> Finding:
    table = read_table(setting.published("human/kemp2008_relational/exp2_triples.csv"))
    facts: dict[str, dict[str, list[Struct]]] = defaultdict(lambda: defaultdict(list))
    for _, theory, role, *triple in table.rows:
        facts[role][theory.replace("R(", "r(")].append(struct("r", *map(int, triple)))
    return _from_positives(facts["observed"], facts["test"], setting)


def _from_positives(
    observed: Mapping[str, Sequence[Struct]],
    tested: Mapping[str, Iterable[Struct]],
    setting: Setting,
) -> Finding:
    """Learn each condition under both priors of the slides. The default one decides the verdict."""
    blocks: list[Block] = []
    found: Counter[Prior] = Counter()
    for law, facts in observed.items():
        results = {
            prior: learn_theory(
                [*map(Clause, facts)],
                prior=prior,
                likelihood="sampled",
                new=[n for n in _ALPHABET if all(n not in fact.args for fact in facts)],
                query=tested.get(law, ()),
                **setting.run,
            )
            for prior in _PRIORS
        }
        expected = {canonical(*parse_clauses(law))}
        for prior, result in results.items():
            found[prior] += {*map(canonical, result.best.clauses)} == expected
        blocks += [Heading(f"Expected: {law}", 3), Code([" ".join(format_clauses(facts))])]
        blocks += _comparison(results)
    summary = (
        f"the expected theory is the best in {found['grammar']} of {len(observed)} conditions "
        f"({found['length']} under the length prior)"
    )
    return Finding(found["grammar"] == len(observed), summary, blocks)


def _comparison(results: Mapping[Prior, TheoryResult]) -> Iterator[Block]:
    rows = [
        (prior, " ".join(format_clauses(theory.clauses)), Bar(theory.probability))
        for prior, result in results.items()
        for theory in result.theories[:2]
    ]
    yield Grid(("prior", "theory", "probability"), rows, code=("theory",))
    if triples := results["grammar"].queries:
        bars = [(text, *(Bar(each.queries[text]) for each in results.values())) for text in triples]
        yield Grid(("new triple", *results), bars, code=("new triple",))


def _kinship(setting: Setting) -> Finding:
    result = learn_theory(_SYSTEMS / "family.pl", **setting.run)
    laws = [clause for clause in result.best.clauses if clause.body]
    defined = {law.head.name for law in laws} >= {"sibling", "ancestor", "uncle"}
    summary = f"{len(laws)} laws save {result.bits_saved:,.0f} bits"
    return Finding(defined and not result.predicted, summary, demoted(result.blocks()))


PARTS = (
    Part(
        "systems",
        "Which theories are hard to learn",
        f"{SLIDES}; {_PAPER}",
        "A system of pairs is as hard to learn as its shortest theory is long. The authors' "
        "theories have lengths 8, 17, 25, 27, 30 and 52, and they believed them the shortest.",
        _six_systems,
    ),
    Part(
        "induction",
        "Predictions about a new object",
        SLIDES,
        "In the exception system, one fact about a new object places it in a class, and so "
        "predicts its other facts.",
        _induction,
    ),
    Part(
        "positives",
        "Learning from positive examples",
        SLIDES,
        "Four examples, taken as a sample of what is true, are enough for r(X,X,X) or r(X,X,1).",
        _slides_triples,
    ),
    Part(
        "triples",
        "Five conditions of positive examples",
        f"{_PAPER}, Experiment 2",
        "In each condition four triples lead to the theory that generated them.",
        _published_triples,
    ),
    Part(
        "kinship",
        "Laws of kinship",
        SLIDES,
        "Facts about a family are best explained by laws for sibling, ancestor and uncle.",
        _kinship,
        "The slides list only a few facts. This family is generated.",
    ),
)
