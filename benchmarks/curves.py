"""Large languages and learning curves: recovery, speed, Fleet, and the fit to people.

Name the parts to run, or none for all. `--fleet COMMAND` is a program around Fleet's first-order
model. It is called with a seed and a limit in CPU seconds, and reads lines `set shape color size
label`, where the label 2 asks for a prediction. It prints a JSON object: `scored` hypotheses in
`seconds`, `to_target` (when one first fitted every label, or null) and `predictions`.
"""

import csv
import json
import shlex
import statistics
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from intension import curve, fit, learn_concept
from intension.concepts.domain import Universe
from intension.concepts.evaluate import Evaluator
from intension.concepts.likelihood import Likelihood
from intension.concepts.posterior import infer
from intension.concepts.search.enumeration import enumerate_rules
from intension.concepts.search.guided import Budget, Search
from intension.concepts.search.misfit import Misfit, error_costs
from intension.concepts.search.shortlist import search_space, shortlist
from intension.concepts.space import Space
from intension.concepts.worlds import random_worlds, stack
from intension.files.concept_table import read_concepts
from intension.files.grammar_file import read_grammar
from intension.runtime.deadline import Deadline
from measure import benchmark_parser, intension, measure, print_table
from set_concepts import true_definitions

FLEET_SECONDS = 8
#: Fleet's labels are right with probability 0.975, as they are under this noise.
FLEET_NOISE = 0.05
SEEDS = (1, 2)


def rows_of(path):
    with open(path, newline="") as lines:
        return list(csv.DictReader(lines))


class SetConcepts:
    """The data of Piantadosi, Tenenbaum and Goodman, with the true rules."""

    def __init__(self, data):
        folder = data / "human" / "piantadosi2016"
        self.path, self.index = folder / "trials_list1.csv", folder / "concepts.csv"
        self.table = read_concepts(self.path)
        self.universe = Universe(self.table.domain, 5)
        self.grammar = read_grammar("first-order", self.table.domain)
        self.truths = true_definitions(self.grammar, self.index)

    def fresh_worlds(self, each_size, rng):
        distinct = replace(self.universe, distinct=True)
        batches = [random_worlds(distinct, size, each_size, rng) for size in distinct.sizes]
        return stack([world for batch in batches for world in batch])


def recovery(options):
    """Whether the best rule found is as probable as the true one, and how it does on new worlds."""
    sets = SetConcepts(options.data)
    grammar, domain = sets.grammar, sets.table.domain
    worlds = sets.fresh_worlds(200, np.random.default_rng(1))
    fresh, present = Evaluator(domain, worlds), worlds[:, :, 0] >= 0
    log_weights = grammar.log_weights()
    expressed, outcomes = 0, {"sampled": [], "chosen": []}
    for name, seen in sets.table.concepts.items():
        truth = sets.truths[name].formula(grammar)
        expressed += (Evaluator(domain, seen.worlds).labels(truth) == seen.labels)[
            seen.present
        ].all()
        table = replace(sets.table, concepts={name: seen})
        found = search_space(grammar, sets.universe, table, Likelihood())
        # The space starts with the library's first rule, which shows how priors were normalised.
        first = enumerate_rules(grammar, sets.universe).derivation(0)
        odds = log_weights[sets.truths[name].uses()].sum() - log_weights[first.uses()].sum()
        priors = [*found.log_prior, found.log_prior[0] + odds]
        space = Space.of([*found.factors, truth], [*found.lengths, 0], priors)
        for kind, results in outcomes.items():
            posterior = infer(space, sets.universe, table, Likelihood(kind)).posteriors[name]
            scores = dict(zip(posterior.rules.tolist(), posterior.log_probability, strict=True))
            true_score = scores.pop(len(found))
            best = max(scores, key=scores.get, default=0)
            agree = fresh.labels(space.formula(best)) == fresh.labels(truth)
            results.append((scores.get(best, -np.inf) >= true_score - 1e-9, agree[present].mean()))
    rows = []
    for kind, results in outcomes.items():
        probable, accuracy = np.array(results).T
        figures = f"{accuracy.mean():.4f}", f"{accuracy.min():.3f}", (accuracy == 1).sum()
        rows.append([kind, expressed, int(probable.sum()), *figures])
    header = ["likelihood", "expressed", "best ≥ true", "mean accuracy", "least", "perfect"]
    print_table(header, rows)


def curves(options):
    """All the curves, as a whole process, with two seeds."""
    path = SetConcepts(options.data).path
    runs = [intension("curve", path, "--seed", seed, "--json") for seed in SEEDS]
    rows = []
    for seed, run in zip(SEEDS, runs, strict=True):
        agreements = [each["agreement"] for each in run.json["curves"]]
        cost = f"{run.seconds:.1f}", f"{run.cpu_seconds:.1f}", f"{run.megabytes:.0f}"
        gap = np.abs(np.subtract(run.json["predictions"], runs[0].json["predictions"])).max()
        agreed = f"{statistics.median(agreements):.3f}", f"{min(agreements):.3f}"
        rows.append([seed, *cost, f"{run.json['r_squared']:.3f}", f"{gap:.3g}", *agreed])
    header = ["seed", "s", "CPU s", "MB", "R²", "from first seed", "median agreement", "least"]
    print_table(header, rows)


def validation(options):
    """The fit to people on held-out concepts, with and without guessing by likeness."""
    sets = SetConcepts(options.data)
    full = fit(sets.path, groups=sets.index)
    plain = fit(sets.path, groups=sets.index, languages="first-order", fixed={"reliance": 0})
    rows = [
        [each.learner.language, guesses, f"{each.log_likelihood:,.0f}", f"{each.r_squared:.3f}"]
        for guesses, result in [("by likeness", full), ("at a fixed rate", plain)]
        for each in result.languages
    ]
    print_table(["language", "guesses", "held-out log likelihood", "held-out R²"], rows)


def fleet(options):
    """Every fifth distinct concept that needs a quantifier, beside Fleet, in CPU seconds."""
    if not options.fleet and not (options.kept and options.kept.exists()):
        return print("Fleet skipped: give --fleet COMMAND.\n")
    sets = SetConcepts(options.data)
    index = rows_of(sets.index)
    names = [r["concept"] for r in index if r["uses_context"] == "1" and not r["same_as"]][2::5]
    questions = sets.fresh_worlds(8, np.random.default_rng(2))
    library = enumerate_rules(sets.grammar, sets.universe)
    kept = json.loads(options.kept.read_text()) if options.kept and options.kept.exists() else {}
    rows, rates, ratios = [], [], []
    for name in names:
        seen = sets.table.concepts[name]
        objects = _objects(sets.table.domain, seen, questions)
        if name not in kept:
            text = "".join(" ".join(map(str, row)) + "\n" for row in objects)
            commands = [[*shlex.split(options.fleet), seed, FLEET_SECONDS] for seed in SEEDS]
            kept[name] = [measure(command, stdin=text).json for command in commands]
        theirs = kept[name]
        scored, seconds, to_target = _time_search(library, seen)
        table = [["set", *sets.table.domain.names, "label"]]
        table += [[*row[:-1], "" if row[-1] == 2 else row[-1]] for row in objects]
        model = {"language": "first-order", "likelihood": "chosen", "noise": FLEET_NOISE}
        started = time.process_time()
        ours = [learn_concept(table, **model, seed=seed).to_json() for seed in SEEDS]
        whole = (time.process_time() - started) / len(SEEDS)
        ours = [result["concepts"]["concept"] for result in ours]
        waits = [run["to_target"] or FLEET_SECONDS for run in theirs]
        rates.append(
            [scored, seconds, *(sum(run[k] for run in theirs) for k in ("scored", "seconds"))]
        )
        ratios.append(statistics.mean(waits) / to_target)
        shown = ", ".join(
            f"{run['to_target']:.2f}" if run["to_target"] else "missed" for run in theirs
        )
        gaps = [
            np.ptp([run["predictions"] for run in runs], axis=0).max() for runs in (ours, theirs)
        ]
        rows.append(
            [
                name,
                f"{to_target:.3f}",
                shown,
                f"{ratios[-1]:.1f}",
                f"{whole:.2f}",
                *(f"{gap:.3f}" for gap in gaps),
            ]
        )
    if options.kept:
        options.kept.write_text(json.dumps(kept))
    header = ["concept", "to target", "Fleet", "sooner by", "whole call", "seed gap", "Fleet's"]
    print_table(header, rows)
    scored, seconds, their_scored, their_seconds = np.sum(rates, axis=0)
    speeds = f"{scored / seconds:,.0f}", f"{their_scored / their_seconds:,.0f}"
    start_up = intension(
        "learn",
        "concept",
        "/dev/stdin",
        "--language",
        "first-order",
        stdin="size,label\n1,1\n2,0\n",
    )
    summary = [*speeds, f"{statistics.median(ratios):.0f}", f"{start_up.cpu_seconds:.2f}"]
    print_table(["rules a second", "Fleet", "median times sooner", "start-up s"], [summary])


def _objects(domain, seen, questions):
    """Rows of set, values and label: a concept's worlds, then the questions with the label 2."""
    labels = [*seen.labels.tolist(), *[[2] * questions.shape[1]] * len(questions)]
    return [
        [number, *values.values(), label]
        for number, world in enumerate([*seen.worlds, *questions])
        for values, label in zip(domain.decode(world), labels[number], strict=False)
    ]


def _time_search(library, seen):
    """Rules scored by a whole search, its seconds, and the seconds until one fitted every label."""
    likelihood = Likelihood("chosen", FLEET_NOISE)
    started = time.process_time()
    scored = shortlist(library, seen, likelihood).scored
    seconds = time.process_time() - started

    class Stopwatch(Misfit):
        to_target = np.inf

        def __call__(self, rules):
            misfits = super().__call__(rules)
            if not misfits.all():
                self.to_target = min(self.to_target, time.process_time() - started)
            return misfits

    started = time.process_time()
    misfit = Stopwatch(seen.labels, error_costs(likelihood, seen.labels))
    search = Search(library, library.grammar.log_weights(), seen.worlds)
    search.explore(misfit, Budget(), [0], Deadline())
    return scored, seconds, misfit.to_target


def _default_and_refitted(rows, score):
    """Table rows for the default learner, and for one fitted to these very answers."""
    refitted = fit(rows, languages="first-order", folds=1).learner
    learners = {"default": "people", "refitted": refitted}
    return [
        [name, *score(np.array(curve(rows, parameters=learner).predictions))]
        for name, learner in learners.items()
    ]


def six_types(options, orders=8):
    """Errors in 16 blocks of 16 trials. For the refit, each trial takes its block's human error."""
    folder, rng = options.data / "human" / "nosofsky1994_six_types", np.random.default_rng(0)
    stimuli = rows_of(folder / "structures.csv")
    human = np.array([float(row["human_error"]) for row in rows_of(folder / "errors.csv")]).reshape(
        6, 16
    )
    rows = []
    for kind, order, half in np.ndindex(6, orders, 32):
        for place in rng.permutation(8):
            stimulus, wrong = stimuli[8 * kind + place], 40 / orders * human[kind, half // 2]
            answers = [40 / orders - wrong, wrong][:: 1 if stimulus["label"] == "1" else -1]
            values = {name: "ab"[int(stimulus[name])] for name in ("d1", "d2", "d3")}
            rows.append(
                {
                    "concept": kind,
                    "list": order,
                    **values,
                    "label": stimulus["label"],
                    "human_yes": answers[0],
                    "human_no": answers[1],
                }
            )
    labels = np.array([int(row["label"]) for row in rows])

    def score(predictions):
        errors = np.abs(predictions - labels).reshape(6, orders, 16, 16).mean(axis=(1, 3))
        return [*(f"{mean:.3f}" for mean in errors.mean(axis=1)), *_match(errors, human)]

    people = ["people", *(f"{mean:.3f}" for mean in human.mean(axis=1)), "", ""]
    header = ["mean error", "I", "II", "III", "IV", "V", "VI", "R² over blocks", "RMSE"]
    print_table(header, [people, *_default_and_refitted(rows, score)])


def five_four(options, orders=8, blocks=4):
    """P(A) for the 16 stimuli at test, after some blocks of the 9 training items."""
    stimuli = rows_of(options.data / "human" / "medin_schaffer_5_4" / "stimuli.csv")
    human, rng = np.array([float(row["human_p_a"]) for row in stimuli]), np.random.default_rng(0)
    rows = []
    for order in range(orders):
        training = [stimuli[place] for _ in range(blocks) for place in rng.permutation(9)]
        for number, stimulus in enumerate([*training, *stimuli]):
            tested, share = number >= len(training), float(stimulus["human_p_a"])
            values = {name: "ab"[int(stimulus[name])] for name in ("d1", "d2", "d3", "d4")}
            answers = {"human_yes": 5 * share * tested, "human_no": 5 * (1 - share) * tested}
            rows.append(
                {"list": order, **values, "label": "" if tested else stimulus["label"], **answers}
            )

    def score(predictions):
        return _match(predictions.reshape(orders, -1)[:, -len(stimuli) :].mean(axis=0), human)

    print_table(["5-4 structure", "R² over stimuli", "RMSE"], _default_and_refitted(rows, score))


def _match(model, human):
    r_squared = np.corrcoef(model.ravel(), human.ravel())[0, 1] ** 2
    return f"{r_squared:.3f}", f"{np.sqrt(np.mean((model - human) ** 2)):.3f}"


def main():
    parts = {
        part.__name__: part for part in (recovery, curves, validation, fleet, six_types, five_four)
    }
    parser = benchmark_parser(__doc__)
    parser.add_argument("parts", nargs="*", choices=parts)
    parser.add_argument("--fleet", metavar="COMMAND")
    parser.add_argument("--kept", type=Path, metavar="FILE.json", help="keeps Fleet's results")
    options = parser.parse_args()
    if not (options.data / "human").is_dir():
        return print(f"Skipped: no human data in {options.data}.")
    for name in options.parts or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
