"""An Aleph task: modes, settings and background in `NAME.b`, examples in `NAME.f` and `NAME.n`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from intension.clauses.constants import CONSTANT, filled_in
from intension.clauses.language import Language, Mode, Slot
from intension.errors import InputError
from intension.files.prolog_source import Source, read_source
from intension.files.task import Task, background_of, ground_fact
from intension.logic.clauses import Literal, as_goal
from intension.logic.flat_facts import Run
from intension.logic.printer import format_term
from intension.logic.reader import Sentence, located
from intension.logic.terms import ListTerm, Predicate, Struct, Term, Var
from intension.runtime.progress import note

__all__ = ["read_aleph", "read_aleph_examples"]

_OPERATORS = [(500, "fy", "#"), (500, "fy", "*"), (900, "xfy", "because")]
_DEFAULTS: dict[str, Term] = {"clauselength": 4, "i": 2, "noise": 0, "minacc": 0}
_HOOKS = {("false", 0), ("prune", 1), ("refine", 2), ("cost", 3), ("prove", 2), ("redundant", 2)}
_IGNORED = ("abducible", "commutative", "symmetric", "lazy_evaluate", "positive_only", "model")
_MOST_VARIABLES = 10


@dataclass
class _Declarations:
    heads: list[Mode] = field(default_factory=list)
    bodies: list[Mode] = field(default_factory=list)
    determinations: set[tuple[Term, Term]] = field(default_factory=set)
    settings: dict[str, Term] = field(default_factory=lambda: dict(_DEFAULTS))
    ignored: list[str] = field(default_factory=list)


def read_aleph(
    path: Path,
    more: Source,
    trusted: bool,
    max_vars: int | None = None,
    max_body: int | None = None,
) -> Task:
    """Return the task of a `.b` file, with `more` background. A note names what is ignored."""
    declared = _Declarations()
    source = [piece for piece in read_source(path, _OPERATORS) if not _declare(piece, declared)]
    if declared.ignored:
        note(f"{path}: ignored {', '.join(dict.fromkeys(declared.ignored))}")
    positives, negatives = read_aleph_examples(path)
    targets = dict.fromkeys(fact.predicate for fact in positives)
    heads = [mode for mode in declared.heads if mode.predicate in targets]
    for target in targets.keys() - {head.predicate for head in heads}:
        mend = f"declare one, as in `:- modeh(1, {target.name}(+type, ...)).`"
        raise InputError(f"there is no head mode for {target}", path=path, mend=mend)
    bodies = [mode for mode in declared.bodies if _determines(mode, heads, declared)]
    modes = [mode for mode in bodies if mode.predicate not in targets]
    background = background_of([*source, *more], (mode.literal.atom for mode in modes), trusted)
    with located(path):
        heads, modes, scales = filled_in(heads, modes, positives + negatives, background.knowledge)
    settings = declared.settings
    longest = max_body or _whole(settings, "clauselength", path) - 1
    widest = max(len(mode.slots) for mode in heads)
    outputs = max((sum(not slot.input for slot in mode.slots) for mode in modes), default=0)
    language = Language(
        tuple(heads),
        tuple(modes),
        max_vars=max_vars or min(max(widest + longest * outputs, 6), _MOST_VARIABLES),
        max_body=longest,
        max_depth=_whole(settings, "i", path),
        detached=True,
        scales=tuple(scales),
        calls=tuple(mode for mode in bodies if mode.predicate in targets and _is_plain(mode)),
    )
    noisy = bool(negatives) and (settings["noise"] != 0 or settings["minacc"] not in (0, 1))
    return Task(positives, negatives, background, language, noisy, from_peer=True)


def read_aleph_examples(path: Path) -> tuple[list[Struct], list[Struct]]:
    """Return the facts of the `.f` and `.n` files beside a file. The second may be absent."""
    negatives = path.with_suffix(".n")
    return [*_facts(path.with_suffix(".f"))], [*_facts(negatives)] if negatives.is_file() else []


def _facts(path: Path) -> Iterator[Struct]:
    for piece in read_source(path):
        if isinstance(piece, Run):
            yield from piece.facts
        elif piece.directive is None:
            if piece.clause().body:
                raise piece.error("examples are listed as facts, and this is a rule")
            yield ground_fact(piece.term, piece)


def _declare(piece: Run | Sentence, declared: _Declarations) -> bool:
    """Record a sentence that is meant for Aleph, and return whether it was."""
    if isinstance(piece, Run):
        return False
    match piece.directive:
        case Struct("mode" | "modeh" | "modeb" as kind, (_, template)):
            with located(piece.path, piece.line):
                mode = _mode(template)
            declared.heads += [mode] * (kind != "modeb")
            declared.bodies += [mode] * (kind != "modeh")
        case Struct("determination", (target, body)):
            declared.determinations.add((target, body))
        case Struct("set" | "aleph_set", (str(name), value)) if name in _DEFAULTS:
            declared.settings[name] = value
        case Struct("set" | "aleph_set", ("evalfn", "posonly")):
            pass  # Positives alone are read as a sample anyway.
        case Struct("set" | "aleph_set", (name, _)):
            declared.ignored.append(f"set({format_term(name)}, _)")
        case Struct(name, args) if name in _IGNORED:
            declared.ignored.append(f"{name}/{len(args)}")
        case None if (hook := piece.clause().head.predicate) in _HOOKS:
            declared.ignored.append(f"the clauses for {hook}")
        case _:
            return False
    return True


def _mode(template: Term) -> Mode:
    slots: list[Slot] = []

    def with_slots(term: Term) -> Term:
        match term:
            case Struct("+" | "-" | "#" as sign, (kind,)):
                name = Var(f"{CONSTANT if sign == '#' else 'A'}{len(slots)}")
                slots.append(Slot(name, format_term(kind), input=sign == "+"))
                return name
            case Struct(name, args):
                return Struct(name, tuple(map(with_slots, args)))
            case ListTerm(items):
                return ListTerm(tuple(map(with_slots, items)))
            case Var(name):
                raise InputError(
                    f"a mode has the variable {name}", mend="use +type, -type or #type"
                )
        return term

    return Mode(Literal.from_term(as_goal(with_slots(template))), tuple(slots))


def _determines(mode: Mode, heads: list[Mode], declared: _Declarations) -> bool:
    """Return whether a body mode may serve a target. With no determinations, all may."""

    def indicator(predicate: Predicate) -> Struct:
        return Struct("/", tuple(predicate))

    names = [mode.literal.to_term().predicate, *[Predicate("not", 1)] * mode.literal.negated]
    pairs = {(indicator(head.predicate), indicator(name)) for head in heads for name in names}
    return not declared.determinations or not pairs.isdisjoint(declared.determinations)


def _is_plain(mode: Mode) -> bool:
    names = tuple(s.variable for s in mode.slots if not s.variable.name.startswith(CONSTANT))
    return mode.literal.atom.args == names and not mode.literal.negated


def _whole(settings: dict[str, Term], name: str, path: Path) -> int:
    value = settings[name]
    if not isinstance(value, int) or value < 1:
        raise InputError(f"the setting {name} must be a whole number, 1 or more", path=path)
    return value
