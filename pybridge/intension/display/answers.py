"""Answers to modal questions as people read them: a verdict, then a witness or the reason."""

from functools import partial

from intension.concepts.domain import Domain
from intension.display.blocks import Block, Code, Figure, Grid, Heading, Text, format_probability
from intension.logic.printer import format_clauses, format_terms
from intension.logic.terms import Struct, Var
from intension.modal.answers import Answer
from intension.modal.beliefs import Beliefs, ConceptBeliefs
from intension.modal.solving.witness import Witness
from intension.modal.solving.world import World, value_codes

__all__ = ["answer_blocks", "describe_domain", "setting_blocks", "witness_svg", "world_figure"]

_VERDICTS = {
    "possible": ("Impossible", "Possible"),
    "necessary": ("Not necessary", "Necessary"),
    "same": ("Not the same", "The same"),
}
_ITEMS_SHOWN = 24


def describe_domain(domain: Domain) -> str:
    return f"Domain: {'  '.join(map(str, domain.dimensions))}"


def setting_blocks(beliefs: Beliefs) -> list[Block]:
    """Return what every answer rests on: the domain or what varies, and the constraints."""
    theory = beliefs.theory
    if theory.domain:
        blocks: list[Block] = [Text(describe_domain(theory.domain))]
    else:
        varying = ", ".join(map(str, sorted(theory.varying))) or "nothing but the objects"
        blocks = [Text(f"{beliefs.reading} What varies between worlds: {varying}.".strip())]
    if theory.constraints:
        blocks += [Text("Constraints in force:"), Code(format_clauses(theory.constraints))]
    return blocks


def answer_blocks(answer: Answer, beliefs: Beliefs) -> list[Block]:
    learned = (
        beliefs.model is not None
        if isinstance(beliefs, ConceptBeliefs)
        else len(beliefs.theories) > 1
    )
    blocks: list[Block] = [
        Heading(answer.statement),
        Text(" ".join([_verdict(answer), *answer.notes])),
    ]
    if answer.responsible:
        whose = "Under the most probable theory, these" if learned else "These"
        what = "an example" if answer.kind == "possible" else "a counterexample"
        needed = "and each is needed" if answer.minimal else "though fewer might do"
        blocks += [
            Text(f"{whose} clauses rule out {what}, {needed}:"),
            Code(format_clauses(answer.responsible)),
        ]
    if answer.witness:
        blocks += _witness_blocks(answer.kind, answer.witness, beliefs.theory.domain)
        if learned:
            chance = format_probability(answer.witness.probability)
            laws = _first(format_clauses(answer.witness.hypothesis))
            title = f"The most probable hypothesis that has one, with probability {chance}"
            blocks += [Text(f"{title}:"), Code(laws)] if laws else [Text(f"{title}, needs no law.")]
    return blocks


def world_figure(world: World, domain: Domain | None) -> Figure:
    return Figure(partial(witness_svg, world, domain))


def witness_svg(world: World | Witness, domain: Domain | None) -> str:
    """Return a drawing of a world: a row of shapes in a domain, and otherwise a graph."""
    if domain is None:
        from intension.display.relational_world import relational_svg

        return relational_svg(World(world.objects, world.facts, world.derived))
    from intension.display.concept_world import world_svg

    captions = [str(name) for name in world.objects]
    return world_svg(domain, value_codes(world.facts, domain), _instances(world), captions)


def _verdict(answer: Answer) -> str:
    if answer.every_size:
        worlds = "worlds of every size"
    else:
        worlds = (
            f"worlds of {'up to ' * (answer.min_size < answer.max_size)}{_objects(answer.max_size)}"
        )
    no, yes = _VERDICTS[answer.kind]
    if answer.error_bound >= 1 and answer.witness is None:
        searched = f" There is no witness in {worlds}." * (answer.probability in (0, 1))
        return f"Undecided.{searched}"
    if answer.error_bound == 0 and answer.probability in (0, 1):
        verdict = f"{yes if answer.probability else no}: probability {answer.probability:.0f}"
    else:
        error = f" ± {answer.error_bound:.0e}" if answer.error_bound else ""
        verdict = f"Probability {format_probability(answer.probability)}{error}"
    if answer.every_size:
        proof = (
            f"by the small-model argument, worlds of up to {_objects(answer.max_size)} settle it"
        )
        return f"{verdict}, in {worlds} ({proof})."
    return f"{verdict}, in {worlds}."


def _witness_blocks(kind: str, witness: Witness, domain: Domain | None) -> list[Block]:
    title = "example" if kind == "possible" else "counterexample"
    title = f"A smallest {title}" if witness.smallest else f"The smallest {title} found"
    values = format_terms(witness.bindings.values())
    where = ", ".join(
        f"{name} = {value}" for name, value in zip(witness.bindings, values, strict=True)
    )
    blocks: list[Block] = [
        Text(f"{title} has {_objects(witness.size)}{f', with {where}' * bool(where)}:")
    ]
    derived = witness.derived
    if domain is None:
        blocks.append(Code(format_clauses(witness.facts) or ["% no facts"]))
    else:
        blocks.append(_table(witness, domain))
        derived = tuple(f for f in derived if len(f.args) != 1 and {*f.args} <= {*witness.objects})
    if derived:
        blocks += [Text(f"The laws add: {', '.join(_first(format_terms(derived)))}.")]
    return [*blocks, Figure(partial(witness_svg, witness, domain))]


def _table(witness: Witness, domain: Domain) -> Grid:
    instances = _instances(witness)
    rows = [
        [name, *values.values(), *("yes" if flags[place] else "no" for flags in instances.values())]
        for place, (name, values) in enumerate(
            zip(witness.objects, domain.decode(value_codes(witness.facts, domain)), strict=True)
        )
    ]
    return Grid(["object", *domain.names, *instances], rows)


def _instances(world: World | Witness) -> dict[str, list[bool]]:
    """For each concept, which objects are its instances."""
    named = [clause.head for clause in world.hypothesis] if isinstance(world, Witness) else []
    heads = [head for head in named if head.args[:1] and isinstance(head.args[0], Var)]
    heads += [fact for fact in world.derived if fact.args[:1] and fact.args[0] in world.objects]
    return {
        head.name: [Struct(head.name, (name,)) in world.derived for name in world.objects]
        for head in heads
        if len(head.args) == 1
    }


def _objects(number: int) -> str:
    return f"{number} object{'s' * (number != 1)}"


def _first(items: list[str]) -> list[str]:
    hidden = len(items) - _ITEMS_SHOWN
    return [*items[:_ITEMS_SHOWN], f"and {hidden:,} more"] if hidden > 0 else items
