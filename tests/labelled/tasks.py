"""Small tasks written as text, and what is learned from them."""

from intension import learn_theory
from intension.logic.printer import format_clauses
from intension.logic.reader import parse_clauses


def labelled(positives, negatives):
    lines = [f"pos({fact})." for fact in positives] + [f"neg({fact})." for fact in negatives]
    return "\n".join(lines) + "\n"


def learned(text, **options):
    return learn_theory(parse_clauses(text), **{"effort": 0.3} | options)


def best(result):
    return sorted(format_clauses(result.best.clauses))


def folder(path, **files):
    """Write `exs`, `bk` and `bias` as a Popper task, and return it."""
    path.mkdir(exist_ok=True)
    for name, text in files.items():
        (path / f"{name}.pl").write_text(text)
    return path
