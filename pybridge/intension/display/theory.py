"""A theory's clauses and score, as people read them."""

import math
from collections import defaultdict
from collections.abc import Sequence

from intension.display.blocks import Block, Code, Grid, Text
from intension.facts.programs import is_listed_fact
from intension.logic.clauses import Clause
from intension.logic.printer import format_clauses
from intension.logic.terms import Predicate, Struct
from intension.theories.account import Account, Entry
from intension.theories.scoring import Score

__all__ = ["clause_blocks", "fact_lines", "score_sentence"]

_FACTS_SHOWN = 24
_LAWS_SHOWN = 40
_LINE_WIDTH = 96


def score_sentence(score: Score, prior: str, likelihood: str) -> str:
    theory = f"{score.prior_bits:,.2f} for the theory ({prior} prior)"
    if math.isinf(score.data_bits):
        return f"The data are impossible ({likelihood} likelihood). Bits: {theory}."
    data = f"{score.data_bits:,.2f} for the data ({likelihood} likelihood)"
    return f"{score.bits:,.2f} bits: {theory} and {data}."


def clause_blocks(account: Account) -> list[Block]:
    """Return a table of the laws and of each predicate's core facts, then those facts if few."""
    laws = [entry for entry in account.entries if not is_listed_fact(entry.clause)]
    facts: defaultdict[Predicate, list[Entry]] = defaultdict(list)
    for entry in account.entries:
        if is_listed_fact(entry.clause):
            facts[entry.clause.head.predicate].append(entry)
    texts = format_clauses(entry.clause for entry in laws[:_LAWS_SHOWN])
    rows = [_row(text, [entry]) for text, entry in zip(texts, laws, strict=False)]
    if rest := laws[_LAWS_SHOWN:]:
        rows.append(_row(f"% {len(rest):,} more laws and exceptions", rest))
    rows += [_row(f"% core facts of {p}: {len(each):,}", each) for p, each in facts.items()]
    if account.set_bits:
        rows.append(("% the end of the program, less its orders", "", f"{account.set_bits:,.2f}"))
    listed = [entry.clause.head for entries in facts.values() for entry in entries]
    grid = Grid(("clause", "facts explained", "bits"), rows, code=("clause",))
    blocks: list[Block] = [grid if rows else Text("The theory has no clauses.")]
    return [*blocks, Code(fact_lines(listed))] if 0 < len(listed) <= _FACTS_SHOWN else blocks


def fact_lines(facts: Sequence[Struct]) -> list[str]:
    """Return the first few facts, several to a line."""
    lines: list[str] = []
    for text in format_clauses(map(Clause, facts[:_FACTS_SHOWN])):
        if lines and len(lines[-1]) + len(text) < _LINE_WIDTH:
            lines[-1] += f" {text}"
        else:
            lines.append(text)
    hidden = len(facts) - _FACTS_SHOWN
    return [*lines, f"% and {hidden:,} more"] if hidden > 0 else lines


def _row(text: str, entries: Sequence[Entry]) -> tuple[str, str, str]:
    explains = entries[0].explains if len(entries) == 1 else None
    bits = math.fsum(entry.bits for entry in entries)
    return text, "" if explains is None else f"{explains:,}", f"{bits:,.2f}"
