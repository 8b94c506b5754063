"""Saved rule models: Prolog programs that compute the same probabilities by themselves."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

import numpy as np

from intension.errors import InputError
from intension.files.saved import PrologFile, Section, write_model
from intension.files.table import TableSource, as_constant
from intension.files.triples import read_triples
from intension.logic import prolog
from intension.logic.clauses import Clause, Literal, as_goal
from intension.logic.reader import Sentence, located, parse_clauses
from intension.logic.terms import ListTerm, Struct, Term, Var, is_ground, struct
from intension.rules.clauses import Notation, strongest_first
from intension.rules.graph import Fact, Graph, Path
from intension.rules.model import RuleModel, RuleSet
from intension.rules.traits import ANYTHING
from intension.runtime.paths import FilePath

__all__ = ["load_rules", "read_facts", "save_rules"]

_TITLE = """\
Weighted rules, learned by `intension learn rules`.
Each rule is weight(Number, Weight, Fact) :- Body. With N proofs it adds Weight * log2(1 + N) to \
the log-odds of Fact. probability/2 adds these up for a ground fact that is not listed below."""

_PROBABILITY = """
probability(Fact, P) :-
    aggregate_all(sum(Weight * log(1 + N) / log(2)),
                  (bagof(proof, weight(Rule, Weight, Fact), Proofs), length(Proofs, N)), LogOdds),
    P is 1 / (1 + exp(-LogOdds)).
"""
_BASE = ANYTHING, ANYTHING


def read_facts(source: TableSource) -> list[Fact]:
    """Return a table of triples as facts whose entities are Prolog constants."""
    return [(as_constant(h), relation, as_constant(t)) for h, relation, t in read_triples(source)]


def save_rules(path: FilePath, model: RuleModel) -> None:
    """Write the rules, strongest first, and the facts that they are evaluated on."""
    graph, notation = model.graph, Notation(model.graph)
    awkward = _awkward(graph.relations)
    ranked = [*strongest_first(model, sign=1), *strongest_first(model, sign=-1)]
    lines = [_line(number, *rule, awkward) for number, rule in enumerate(ranked, 1)]
    in_favour = sum(rule.weight > 0 for rule in ranked)
    bases = [
        _line(0, float(rules.weights[base]), notation.clause(rules, base), awkward)
        for rules in model.rule_sets
        for base in np.flatnonzero(rules.is_base).tolist()
    ]
    facts = [
        _spelled(fact, awkward)
        for code, name in sorted(enumerate(graph.relations), key=lambda each: each[1] in awkward)
        for fact in graph.entities.facts(name, graph.pairs(code))
    ]
    members = sorted((name, entity) for entity, name in graph.clusters.items())
    sections = [
        Section("Rules for a fact, strongest first.", lines[:in_favour]),
        Section("Rules against a fact, strongest first.", lines[in_favour:]),
        Section("Base rates: the log-odds of a fact that no rule speaks of.", bases),
        Section("", parse_clauses(_PROBABILITY)),
        Section("Clusters.", [struct(name, graph.entities.terms[each]) for name, each in members]),
        Section("The training facts.", facts),
    ]
    write_model(path, "rules", _TITLE, [section for section in sections if section.clauses])


def load_rules(file: PrologFile, more_facts: Sequence[Fact] = ()) -> RuleModel:
    """Return a saved model, whose rules see any `more_facts` beside its own."""
    facts: list[Fact] = []
    clusters: dict[Term, str] = {}
    rules: list[Sentence] = []
    for sentence in file.require("rules"):
        match sentence.term:
            case Struct(":-", (_,) | (Struct("probability", (_, _)), _)):
                pass
            case Struct(":-", (_, _)) | Struct("weight", (_, _, _)):
                rules.append(sentence)
            case Struct(name, (member,)) if is_ground(member):
                clusters[member] = name
            case term:
                facts.append(_fact(term, sentence))
    if not facts:
        raise InputError("this model holds no facts for its rules to work on", path=file.path)
    if strange := {name for _, name, _ in more_facts}.difference(name for _, name, _ in facts):
        raise InputError(f"the given facts use `{min(strange)}`, a relation that the model lacks")
    graph = Graph.of([*facts, *more_facts]).widened(clusters)
    graph = replace(graph, clusters={graph.entities.codes[e]: n for e, n in clusters.items()})
    return RuleModel(graph, list(_rule_sets(graph, rules)))


def _awkward(relations: Sequence[str]) -> set[str]:
    """Return the relations that cannot be predicates of a program, such as `is` and `:-`."""
    reserved = prolog.call("theory", "reserved", [[name, 2] for name in relations])
    symbols = (name for name in relations if not any(map(str.isalnum, name)))
    return {"probability", "intension_model", *symbols, *(name for name, _ in reserved)}


def _spelled(atom: Struct, awkward: Collection[str]) -> Struct:
    if atom.name in awkward and len(atom.args) == 2:
        return struct("triple", atom.args[0], atom.name, atom.args[1])
    return atom


def _unspelled(term: Term) -> Struct:
    match term:
        case Struct("triple", (head, str(name), tail)):
            return struct(name, head, tail)
    return as_goal(term)


def _line(number: int, weight: float, rule: Clause, awkward: Collection[str]) -> Clause:
    """Return a rule with the goals that make Prolog count its proofs as the model does."""
    atoms = [atom for atom, _ in rule.body]
    goals = [_spelled(atom, awkward) for atom in atoms]
    for place, atom in enumerate(atoms):
        if any(isinstance(arg, Var) and arg.name.startswith("_") for arg in atom.args):
            goals[place] = struct("once", goals[place])
    if len(atoms) > 1 and all(len(atom.args) == 2 for atom in atoms):
        goals.append(struct("is_set", ListTerm(tuple(rule.variables()))))
    head = struct("weight", number, weight, _spelled(rule.head, awkward))
    return Clause(head, tuple(map(Literal, goals)))


def _rule(line: Clause) -> tuple[float, Clause]:
    """Return the weight and the rule that `_line` wrote."""
    match line.head:
        case Struct("weight", (_, int(weight) | float(weight), head)) if abs(weight) < 1e6:
            goals = [literal.to_term() for literal in line.body]
            goals = [goal for goal in goals if goal.predicate != ("is_set", 1)]
            atoms = [goal.args[0] if goal.predicate == ("once", 1) else goal for goal in goals]
            body = tuple(Literal(_unspelled(atom)) for atom in atoms)
            return float(weight), Clause(_unspelled(head), body)
    raise InputError("expected a rule of the form `weight(Number, Weight, Fact) :- Body`")


def _fact(term: Term, sentence: Sentence) -> Fact:
    if isinstance(term, Struct) and is_ground(term):
        name, args = _unspelled(term)
        if len(args) == 2:
            return args[0], name, args[1]
    raise sentence.error("expected a weighted rule, or a fact about two entities")


def _rule_sets(graph: Graph, sentences: Sequence[Sentence]) -> Iterator[RuleSet]:
    """Yield each relation's rules. The weights of a rule that is written twice add up."""
    notation = Notation(graph)
    paths: list[dict[Path, float]] = [defaultdict(float) for _ in graph.relations]
    traits: list[dict[tuple[int, int], float]] = [defaultdict(float) for _ in graph.relations]
    for sentence in sentences:
        with located(sentence.path, sentence.line):
            weight, rule = _rule(sentence.clause())
            relation = notation.relation(rule.head)
            if (path := notation.path(rule)) is not None:
                paths[relation][path] += weight
            elif (pair := notation.traits(rule)) is not None:
                traits[relation][pair] += weight
    for relation, (by_path, by_traits) in enumerate(zip(paths, traits, strict=True)):
        by_traits.setdefault(_BASE, math.log(len(graph.pairs(relation)) / graph.size**2))
        weights = np.array([*by_path.values(), *by_traits.values()])
        yield RuleSet(relation, list(by_path), np.array(list(by_traits)), weights).sorted()
