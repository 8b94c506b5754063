"""Tasks rewritten for Aleph, and split into folds, so that every learner gets the same data."""

import csv
import random
import re
import shutil

CLAUSE_SETTINGS = ":- set(i,4).\n:- set(clauselength,7).\n:- set(nodes,50000).\n"
NOISE_SETTINGS = (
    ":- set(i,3).\n:- set(clauselength,5).\n"
    ":- set(noise,20).\n:- set(minacc,0.7).\n:- set(minpos,2).\n"
)


def examples_of(task):
    """Return (label, fact) for each example of a Popper folder or an Aleph `.b` file."""
    if task.is_dir():
        return re.findall(r"^(pos|neg)\((.*)\)\.", (task / "exs.pl").read_text(), re.MULTILINE)
    files = {"pos": task.with_suffix(".f"), "neg": task.with_suffix(".n")}
    return [
        (label, fact)
        for label, path in files.items()
        if path.exists()
        for fact in re.findall(r"^(\w.*)\.", path.read_text(), re.MULTILINE)
    ]


def write_labelled(path, examples):
    path.write_text("".join(f"{label}({fact}).\n" for label, fact in examples))
    return path


def as_popper(task, examples, folder):
    """Copy a Popper task with other examples, and return the folder."""
    shutil.copytree(task, folder, copy_function=shutil.copyfile)
    write_labelled(folder / "exs.pl", examples)
    return folder


def as_aleph(task, examples, folder, settings=CLAUSE_SETTINGS):
    """Write a task for Aleph with these examples, and return its `.b` file."""
    shutil.copytree(task if task.is_dir() else task.parent, folder, copy_function=shutil.copyfile)
    path = folder / ("task.b" if task.is_dir() else task.name)
    if task.is_dir():
        declarations = "".join(_modes((task / "bias.pl").read_text()))
        path.write_text(f"{settings}{declarations}:- style_check(-discontiguous).\n:- [bk].\n")
    for suffix, wanted in ((".f", "pos"), (".n", "neg")):
        facts = (f"{fact}.\n" for label, fact in examples if label == wanted)
        path.with_suffix(suffix).write_text("".join(facts))
    return path


def _modes(bias):
    """Yield modes from types: a head's arguments are inputs, as is a body literal's first."""
    types = dict(re.findall(r"^type\((\w+),\s*\((.*?),?\)\)", bias, re.MULTILINE))
    [(target, arity)] = re.findall(r"^head_pred\((\w+),(\d+)\)", bias, re.MULTILINE)
    yield f":- modeh(1,{target}(+{types[target].replace(',', ',+')})).\n"
    for name, count in re.findall(r"^body_pred\((\w+),(\d+)\)", bias, re.MULTILINE):
        yield f":- modeb(*,{name}(+{types[name].replace(',', ',-')})).\n"
        yield f":- determination({target}/{arity},{name}/{count}).\n"


def splits(task, count):
    """Yield training and test examples. Published folds are merged, and others drawn at random."""
    examples = examples_of(task)
    if (published := task.parent / "folds.csv").exists():
        with published.open() as rows:
            folds = {row["example"]: int(row["fold"]) for row in csv.DictReader(rows)}
    else:
        shuffled = random.Random(0).sample(examples, len(examples))
        folds = {
            fact: place for place, (_, fact) in enumerate(sorted(shuffled, key=lambda e: e[0]))
        }
    for fold in range(count):
        yield tuple(
            [example for example in examples if (folds[example[1]] % count == fold) == held_out]
            for held_out in (False, True)
        )
