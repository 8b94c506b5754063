"""`learn theory` on positive facts: the slides' systems, planted theories and kinship data."""

import random
import sys
import tempfile
from pathlib import Path
from statistics import mean

from intension import score
from intension.logic.printer import format_terms
from intension.logic.reader import read_sentences
from measure import EXAMPLES, ROOT, benchmark_parser, intension, print_table

sys.path.append(str(ROOT / "tests" / "theories"))  # The tests' generator serves here too.
from planted import DOMAINS, as_text, plant

RELATIONAL = EXAMPLES / "relational"
LENGTHS = {
    "star": 8,
    "bipartite": 17,
    "exception": 25,
    "symmetric": 27,
    "transitive": 30,
    "random": 52,
}
HEADER = ("data", "facts", "runs", "bits / planted", "recall", "precision", "seconds", "MB")


def systems(options, scratch):
    """The six systems under the length prior, beside their authors' theories."""
    rows = []
    for name, length in LENGTHS.items():
        run = learn(RELATIONAL / f"{name}.pl", "--prior", "length", "--likelihood", "complete")
        found = f"{run.json['theories'][0]['prior_bits']:.0f}"
        rows.append((name, length, found, f"{run.seconds:.1f}", run.json["bounds"] or "unproved"))
    print_table(("system", "authors'", "found", "seconds", "proved best within"), rows)


def family(options, scratch):
    """The example family, whole and with a fifth of its facts hidden."""
    facts, laws = (clauses_of(RELATIONAL / name) for name in ("family.pl", "family_laws.pl"))
    theory = laws + [fact for fact in facts if fact.head.name in ("parent", "female")]
    orders = (random.Random(seed).sample(facts, len(facts)) for seed in range(options.seeds))
    count = len(facts) // 5
    samples = [(theory, order[count:], order[:count]) for order in orders]
    rows = [row("whole", [(theory, facts, [])], scratch), row("a fifth hidden", samples, scratch)]
    print_table(HEADER, rows)


def planted(options, scratch):
    """Planted theories about 100 objects, whole and with a fifth of their facts hidden."""
    rows = []
    for domain in DOMAINS:
        rows.append(row(domain, [plant(domain, seed=options.first_seed)], scratch))
        seeds = range(options.first_seed, options.first_seed + options.seeds)
        samples = [plant(domain, seed=seed, hidden=0.2) for seed in seeds]
        rows.append(row(f"{domain}, a fifth hidden", samples, scratch))
    print_table(HEADER, rows)


def scale(options, scratch):
    """Generated families of growing size."""
    sizes = (1_000, 10_000, 20_000)
    rows = [row(f"{n:,} people", [plant("family", n)], scratch) for n in sizes]
    print_table(HEADER, rows)


def kinship(options, scratch):
    """The laws found under defaults in Hinton's families and in a real, incomplete family tree."""
    for path in ("hinton/kinship.pl", "relational/family/train.tsv"):
        if not (options.data / path).exists():
            print(f"Skipped {path}: it is not in {options.data}.\n")
            continue
        run = learn(options.data / path)
        saved, predicted = run.json["bits_saved"], len(run.json["predicted"])
        print(f"{path}: {bits_of(run):,.0f} bits, {saved:,.0f} saved, {predicted:,} predicted,")
        print(f"{run.seconds:.1f} s, {run.megabytes:.0f} MB\n")
        print_table(("law", "explains"), [(x["clause"], x["explains"]) for x in run.json["laws"]])


def row(name, problems, scratch):
    """Return the mean and the worst of each measure over some planted problems."""
    ratios, recalls, precisions, runs = [], [], [], []
    for theory, observed, hidden in problems:
        (path := scratch / "facts.pl").write_text(as_text(observed))
        runs.append(run := learn(path))
        generating = score(theory, observed)
        ratios.append(bits_of(run) / (generating.prior_bits + generating.data_bits))
        if hidden:
            predicted = set(run.json["predicted"])
            right = len(predicted.intersection(format_terms(fact.head for fact in hidden)))
            recalls.append(right / len(hidden))
            precisions.append(right / max(len(predicted), 1))
    return (
        name,
        f"{mean(len(observed) for _, observed, _ in problems):,.0f}",
        len(runs),
        spread(ratios, max, ".3f"),
        spread(recalls, min, ".1%"),
        spread(precisions, min, ".1%"),
        spread([run.seconds for run in runs], max, ".1f"),
        f"{max(run.megabytes for run in runs):.0f}",
    )


def spread(values, worst, form):
    if len(values) < 2:
        return "".join(f"{value:{form}}" for value in values)
    return f"{mean(values):{form}} (worst {worst(values):{form}})"


def learn(path, *settings):
    return intension("learn", "theory", path, *settings, "--json")


def bits_of(run):
    best = run.json["theories"][0]
    return best["prior_bits"] + best["data_bits"]


def clauses_of(path):
    return [sentence.clause() for sentence in read_sentences(path)]


PARTS = {part.__name__: part for part in (systems, family, planted, scale, kinship)}

if __name__ == "__main__":
    parser = benchmark_parser(__doc__)
    parser.add_argument("parts", nargs="*", default=list(PARTS), help=", ".join(PARTS))
    parser.add_argument("--seeds", type=int, default=3, help="samples of each incomplete problem")
    parser.add_argument("--first-seed", type=int, default=100, help="of the planted theories")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in options.parts:
            print(PARTS[name].__doc__, end="\n\n")
            PARTS[name](options, Path(folder))
