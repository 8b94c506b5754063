"""Bottom-up generalisation: a fact and the facts that link its objects become a clause."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product

from intension.facts.joins import Database, fits, variables_of
from intension.facts.tables import Rows
from intension.logic.clauses import Clause, Literal, variable_named
from intension.logic.terms import Predicate, Struct, Var

__all__ = ["FactGraph", "generalisations"]

type _Fact = tuple[Predicate, tuple[int, ...]]
type _Chain = tuple[_Fact, ...]

_NEIGHBOURS_FOLLOWED = 30
_CHAINS_PER_FACT = 150


class FactGraph:
    """The facts of a world, looked up by object, to be chained at most `longest` at a time."""

    def __init__(self, world: Database, longest: int) -> None:
        self.longest = longest
        self._mentions: defaultdict[int, list[_Fact]] = defaultdict(list)
        self._links: dict[int, dict[int, list[_Fact]]] = {}
        for predicate, table in world.tables.items():
            for row in map(tuple, table.rows.tolist()):
                for thing in dict.fromkeys(row):
                    self._mentions[thing].append((predicate, row))

    def mentions(self, thing: int) -> list[_Fact]:
        return self._mentions[thing]

    def properties(self, thing: int) -> list[_Fact]:
        return [fact for fact in self._mentions[thing] if len(fact[1]) == 1]

    def links(self, thing: int) -> dict[int, list[_Fact]]:
        """Return for each neighbour of an object the facts that mention both."""
        if thing not in self._links:
            links = self._links[thing] = {}
            for fact in self._mentions[thing]:
                for other in fact[1]:
                    if other != thing:
                        links.setdefault(other, []).append(fact)
        return self._links[thing]

    def chains(
        self, start: int, end: int, length: int, avoided: tuple[int, ...] = ()
    ) -> Iterator[_Chain]:
        """Yield the ways to get from one object to another through exactly `length` facts."""
        links = self.links(start)
        if length == 1:
            yield from ((fact,) for fact in links.get(end, ()))
            return
        middles = [thing for thing in links if thing != end and thing not in avoided]
        if length == 2:
            middles = [thing for thing in middles if thing in self.links(end)]
        # An object with few facts is the likelier link, and the cheaper to follow.
        for middle in sorted(middles, key=lambda each: len(self._mentions[each]))[
            :_NEIGHBOURS_FOLLOWED
        ]:
            for rest in self.chains(middle, end, length - 1, (*avoided, start)):
                yield from ((fact, *rest) for fact in links[middle] if fact not in rest)


def generalisations(head: Struct, rows: Rows, graph: FactGraph, world: Database) -> Counter[Clause]:
    """Return clauses with this head that would derive some of these facts, and how many each."""
    names = variables_of(head)
    places = [head.args.index(name) for name in names]
    shapes: Counter[_Chain] = Counter()
    for row in rows[fits(head, rows, world)].tolist():
        things = [row[place] for place in places]
        if len(set(things)) == len(things):
            fact = head.predicate, tuple(row)
            bodies = (body for body in _explanations(things, graph) if fact not in body)
            shapes.update(dict.fromkeys((_shape(things, body) for body in bodies), 1))
    head_names = {name: variable_named(number) for number, name in enumerate(names)}
    head = Clause(head).substitute(head_names).head
    return Counter(
        {
            _clause(head, shape): count
            for shape, count in shapes.items()
            if count > 1 or len(rows) == 1
        }
    )


def _explanations(things: Sequence[int], graph: FactGraph) -> Iterator[_Chain]:
    """Yield sets of facts that mention all of some objects: linked chains, or a property each."""
    if len(things) == 1:
        yield from ((fact,) for fact in graph.mentions(things[0]))
        yield from islice(_inheritances(things[0], graph), _CHAINS_PER_FACT)
        return
    yield from islice(_trees(things[:1], things[1:], graph.longest, graph), _CHAINS_PER_FACT)
    yield from islice(product(*map(graph.properties, things)), _CHAINS_PER_FACT)


def _inheritances(thing: int, graph: FactGraph) -> Iterator[_Chain]:
    """Yield a link to a neighbour with one of that neighbour's properties."""
    for neighbour, links in islice(graph.links(thing).items(), _NEIGHBOURS_FOLLOWED):
        yield from product(links, graph.properties(neighbour))


def _trees(
    reached: Sequence[int], pending: Sequence[int], room: int, graph: FactGraph
) -> Iterator[_Chain]:
    """Yield sets of at most `room` facts that link the pending objects to those reached."""
    if not pending:
        yield ()
        return
    for length, start in product(range(1, room + 1), reached):
        for chain in graph.chains(start, pending[0], length):
            met = list(dict.fromkeys([*reached, *(thing for _, row in chain for thing in row)]))
            left = [thing for thing in pending if thing not in met]
            yield from (chain + rest for rest in _trees(met, left, room - length, graph))


def _shape(things: Sequence[int], body: _Chain) -> _Chain:
    """Return the facts with their objects numbered in order of occurrence, the head's first."""
    numbers = {thing: number for number, thing in enumerate(things)}
    return tuple(
        [(p, tuple([numbers.setdefault(thing, len(numbers)) for thing in row])) for p, row in body]
    )


def _clause(head: Struct, shape: _Chain) -> Clause:
    def names(numbers: tuple[int, ...]) -> tuple[Var, ...]:
        return tuple(map(variable_named, numbers))

    return Clause(head, tuple([Literal(Struct(p.name, names(row))) for p, row in shape]))
