"""Every command, its Python function and its REPL form, on usual and ten times larger inputs."""

import csv
import random
import sys
import tempfile
from pathlib import Path

from measure import EXAMPLES, ROOT, intension, measure, print_table

sys.path.append(str(ROOT / "tests" / "theories"))  # The tests' generator serves here too.
from planted import as_text, plant

BOTH = "possible((tallest(X), twin(X)))"
CYCLE = "possible((ancestor(X,Y), ancestor(Y,X)))"
UNCLE = "uncle(X,Y)"
KINSHIP = str(EXAMPLES / "modal" / "kinship.pl")

# A job's command, the same as a call of `intension`, and the same as REPL queries.
JOBS = [
    ("learn concept trials.csv", "learn_concept('trials.csv')", "learn_concept('trials.csv')."),
    (
        ["ask", "trials.csv", BOTH],
        f"ask('trials.csv', '{BOTH}')",
        f"learn_concept('trials.csv'). {BOTH}.",
    ),
    ("curve trials.csv", "curve('trials.csv')", None),
    (
        "fit trials.csv --language boolean --folds 1",
        "fit('trials.csv', languages=['boolean'], folds=1)",
        None,
    ),
    (
        "learn theory family.pl -o model.pl",
        "learn_theory('family.pl', output='model.pl')",
        "learn_theory('family.pl'). save('model.pl').",
    ),
    ("score model.pl family.pl", "score('model.pl', 'family.pl')", None),
    (
        ["predict", "model.pl", UNCLE],
        f"predict('model.pl', '{UNCLE}')",
        f"load('model.pl'). probability({UNCLE}, P).",
    ),
    (["ask", "model.pl", CYCLE], f"ask('model.pl', '{CYCLE}')", f"load('model.pl'). {CYCLE}."),
    (
        ["worlds", KINSHIP, "--size", "3", "--count"],
        f"worlds('{KINSHIP}', size=3, count=True)",
        f"load('{KINSHIP}'). aggregate_all(count, world(3,_), N).",
    ),
    ("learn clusters links.tsv", "learn_clusters('links.tsv')", "learn_clusters('links.tsv')."),
    ("learn rules links.tsv", "learn_rules('links.tsv')", "learn_rules('links.tsv')."),
]


def write_inputs(folder, scale):
    """Write 10 worlds for each of two concepts, and a family of 100, times `scale`."""
    rng = random.Random(scale)
    meanings = {
        "tallest": lambda x, others: all(y[0] < x[0] for y in others),
        "twin": lambda x, others: any(y[1] == x[1] for y in others),
    }
    rows = [("concept", "world", "height", "hue", "form", "label", "human_yes", "human_no")]
    for name, meaning in meanings.items():
        for number in range(10 * scale):
            world = [[rng.randint(1, 4) for _ in range(3)] for _ in range(rng.randint(2, 4))]
            for place, each in enumerate(world):
                label = meaning(each, world[:place] + world[place + 1 :])
                yes = rng.binomialvariate(20, 0.8 if label else 0.2)
                rows.append((name, number, *each, int(label), yes, 20 - yes))
    with open(folder / "trials.csv", "w", newline="") as file:
        csv.writer(file).writerows(rows)
    facts = plant("family", 100 * scale, seed=7).observed
    (folder / "family.pl").write_text(as_text(facts))
    pairs = (fact.head for fact in facts if len(fact.head.args) == 2)
    (folder / "links.tsv").write_text("".join(f"{a}\t{name}\t{b}\n" for name, (a, b) in pairs))


def seconds(run):
    if run.status != 0:
        raise RuntimeError(run.err)
    return f"{run.seconds:.2f}"


def time_job(command, call, queries, folder, every_form):
    words = command.split() if isinstance(command, str) else command
    if not every_form:
        run = intension(*words, cwd=folder)
        return [seconds(run), f"{run.megabytes:.0f}"]
    intension(*words, cwd=folder)  # Fills the caches.
    script = f"import intension; intension.{call}.show()"
    return [
        seconds(intension(*words, cwd=folder)),
        seconds(measure([sys.executable, "-c", script], cwd=folder)),
        seconds(intension("repl", stdin=queries, cwd=folder)) if queries else "",
    ]


def main():
    rows = [("`--help`", seconds(intension("--help")))]
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        write_inputs(Path(usual), 1)
        write_inputs(Path(large), 10)
        for command, call, queries in JOBS:
            name = call.split("(")[0].replace("_", " ")
            source = Path(call.split("'")[1])
            small = time_job(command, call, queries, usual, every_form=True)
            grown = [] if source.is_absolute() else time_job(command, call, None, large, False)
            rows.append((f"`{name} {source.name}`", *small, *grown))
            print(*rows[-1], file=sys.stderr)
    print_table(("job", "command", "Python", "REPL", "command, 10× input", "MB"), rows)


if __name__ == "__main__":
    main()
