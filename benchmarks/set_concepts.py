"""The true definitions of the published set concepts, as derivations of the first-order grammar."""

import csv
from pathlib import Path

from intension.concepts.formula import walk
from intension.concepts.search.library import Derivation
from intension.logic.reader import read_sentences
from intension.logic.terms import Struct, substitute


def true_definitions(grammar, concepts_file):
    """Return each concept's derivation. Raises if the grammar lacks a production that one needs."""
    facts = [sentence.term for sentence in read_sentences(Path(__file__).with_suffix(".pl"))]
    shorts = [fact.args for fact in facts if fact.name == "short"]
    written = dict(fact.args for fact in facts if fact.name == "concept")
    with open(concepts_file, newline="") as lines:
        sources = {
            row["concept"]: row["same_as"] or row["concept"] for row in csv.DictReader(lines)
        }
    return {
        concept: _derive(written[source], grammar.start, grammar, shorts)
        for concept, source in sources.items()
    }


def _derive(term, nonterminal, grammar, shorts):
    name, arguments = _parts(term)
    for short, meaning in shorts:
        if _parts(short)[0] == name:
            expanded = substitute(meaning, dict(zip(_parts(short)[1], arguments, strict=True)))
            return _derive(expanded, nonterminal, grammar, shorts)
    named = [
        (number, production)
        for number, production in enumerate(grammar.productions)
        if (production.name, production.nonterminal) == (name, nonterminal)
    ]
    holes = named[0][1].children
    picks, fillers = arguments[: len(arguments) - len(holes)], arguments[-len(holes) :]
    if not holes:
        return Derivation(next(n for n, each in named if set(picks) <= set(walk(each.template))))
    number, production = named[picks[0] if picks else 0]
    parts = zip(fillers, production.children, strict=True)
    return Derivation(number, tuple(_derive(part, hole, grammar, shorts) for part, hole in parts))


def _parts(term):
    return (term.name, term.args) if isinstance(term, Struct) else (term, ())
