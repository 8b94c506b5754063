"""A Popper task: a folder with `exs.pl`, `bk.pl` and perhaps `bias.pl`."""

from pathlib import Path

from intension.errors import InputError
from intension.files.prolog_source import Source, read_source
from intension.files.task import Task, background_of, read_labelled

__all__ = ["read_popper"]


def read_popper(
    folder: Path,
    more: Source,
    trusted: bool,
    max_vars: int | None = None,
    max_body: int | None = None,
) -> Task:
    """Return the task in a folder, with `more` background. Bounds override those of its bias."""
    examples, background, bias = (folder / name for name in ("exs.pl", "bk.pl", "bias.pl"))
    if not examples.is_file():
        mend = "a task folder holds exs.pl, bk.pl and perhaps bias.pl; for Aleph name the .b file"
        raise InputError("this folder has no exs.pl", path=folder, mend=mend)
    positives, negatives, rest = read_labelled(examples)
    source = [*(read_source(background) if background.is_file() else ()), *rest, *more]
    if not bias.is_file():
        return Task(positives, negatives, background_of(source, (), trusted), from_peer=True)
    from intension.files.popper_bias import read_bias

    language = read_bias(bias, max_vars, max_body)
    targets = {head.predicate for head in language.heads}
    for fact in {(fact[0], len(fact[1])): fact for fact in positives + negatives}.values():
        if fact.predicate not in targets:
            cause = f"there are examples of {fact.predicate}, which is no head_pred of the bias"
            raise InputError(cause, path=examples)
    goals = (mode.literal.atom for mode in language.modes)
    return Task(
        positives, negatives, background_of(source, goals, trusted), language, from_peer=True
    )
