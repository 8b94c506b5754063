"""The tree of refinements over some goals, in which equivalent bodies are met once."""

from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import batched, starmap, zip_longest
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from intension.clauses.bindings import Table, coverage, fingerprint, first_table, narrowed, probed
from intension.clauses.examples import Goals
from intension.clauses.knowledge import numbered
from intension.clauses.language import Mode
from intension.clauses.refine import BINDS, MENTIONS, MODE, Draft, Menu, Refiner, Step
from intension.errors import LimitError
from intension.facts.bitsets import WORD, Words, pack
from intension.facts.joins import matching
from intension.facts.tables import Mask, Positions
from intension.logic.clauses import Clause
from intension.logic.terms import Struct, Var

__all__ = ["Children", "Node", "Tree"]

MAX_BINDINGS = 100_000
_CACHED_BYTES = 32 << 20
_CELLS_PER_UNIT_OF_WORK = 12_000


class Node(NamedTuple):
    """A clause whose children have been listed."""

    draft: Draft
    menu: Menu
    cost: float
    parent: int
    literal: int
    #: Each variable named by the literal that brought it in, and the body in those names.
    names: tuple[int, ...]
    body: frozenset[int]
    #: The new variables of each literal that excludes no negative and feeds no other yet.
    loose: tuple[int, ...] = ()


class Children(NamedTuple):
    """Clauses, each given as a node and the number of a literal in its menu."""

    parents: Positions
    literals: Positions
    costs: NDArray[np.float64]
    variables: Positions
    loose_ends: Positions
    #: Whether the body has every variable that it must.
    whole: Mask
    covers: Words

    def take(self, which: Positions) -> "Children":
        return Children._make(column.take(which, axis=0) for column in self)

    @staticmethod
    def joined(parts: Sequence["Children"]) -> "Children":
        return Children(*map(np.concatenate, zip(*parts, strict=True)))


class Tree:
    """Lists the children of clauses, and counts the `work` that it takes: about 1 a clause.

    `whole` turns false if a clause had to be passed over for having too many bindings.
    """

    def __init__(
        self, refiner: Refiner, goals: Goals, clause_bits: Callable[[Clause], float]
    ) -> None:
        self.refiner = refiner
        self.goals = goals
        self.nodes: list[Node] = []
        self.work = 0.0
        self.whole = True
        self.literal_bits = refiner.literal_bits(clause_bits)
        self._clause_bits = clause_bits
        self._first_negative = goals.positive_words * WORD
        self._roots: dict[int, Table] = {}
        self._tables: OrderedDict[int, Table] = OrderedDict()
        self._cached_bytes = 0
        self._names: dict[object, int] = {}
        self._bodies: set[frozenset[int]] = set()
        self._meanings: dict[tuple[object, ...], float] = {}

    def plant(self, roots: Iterable[Draft]) -> Iterator[tuple[int, Words]]:
        """Yield the node of each bodiless clause that covers a positive, and all that it covers."""
        for draft in roots:
            head = draft.head
            table = self._head_table(head)
            if len(table.examples) and table.examples[0] < self._first_negative:
                menu = self.refiner.menu(head, draft.types)
                cost = self._clause_bits(self.refiner.clause(draft))
                names = tuple(self._name((head, place)) for place in range(len(draft.types)))
                number = len(self.nodes)
                self.nodes.append(Node(draft, menu, cost, -1, -1, names, frozenset(names)))
                self._roots[number] = probed(table, menu)
                fitting = np.zeros(self.goals.words * WORD, dtype=np.bool_)
                fitting[table.examples] = True
                yield number, pack(fitting)

    def draft(self, parent: int, literal: int) -> Draft:
        return self.refiner.extend(self.nodes[parent].draft, self._step(parent, literal))

    def clause(self, parent: int, literal: int) -> Clause:
        return self.refiner.clause(self.draft(parent, literal)).renamed()

    def grow(self, parent: int, literal: int, cost: float, loose_ends: int = 0) -> int | None:
        """Return the node of a child, or `None` if a clause as good has been grown already."""
        names, body = self._named(self.nodes[parent], self._step(parent, literal))
        self.work += 0.03
        if body in self._bodies:
            return None
        self._bodies.add(body)
        try:
            table = self._narrowed(parent, literal)
        except LimitError:
            self.whole = False
            return None
        draft = self.draft(parent, literal)
        self.work += 0.4 + 2 * table.values.size / _CELLS_PER_UNIT_OF_WORK
        if self._only_copies(draft, table) or self._is_known(draft, table, cost):
            return None
        menu = self.refiner.menu(draft.head, draft.types)
        before = self.nodes[parent]
        used = before.menu.facts[MENTIONS, literal]
        loose = [ends for ends in before.loose if not ends & used]
        if len(loose) < loose_ends:
            loose.append((1 << len(names)) - (1 << len(before.names)))
        self.nodes.append(Node(draft, menu, cost, parent, literal, names, body, tuple(loose)))
        self._keep(len(self.nodes) - 1, table)
        return len(self.nodes) - 1

    def children(self, numbers: Sequence[int], *, selective: bool = True) -> Children:
        """Return the children of some nodes that cover a positive.

        If `selective`, a test that every binding of every negative passes is left out: dropping
        it from any descendant would give a shorter clause that is no worse.
        """
        facts, literals, idles, covers = [], [], [], []
        for number in numbers:
            node, table = self.nodes[number], self.table(number)
            useful, idle = self._useful(node, table, selective)
            idles.append(idle)
            literals.append(useful)
            facts.append(node.menu.facts.take(useful, axis=1))
            covers.append(coverage(table, useful, self.goals.words))
            cells = len(table.bits) * (len(table.examples) + 4 * WORD * self.goals.words)
            cells += 2 * covers[-1].size + 40 * len(useful)
            self.work += 0.5 + cells / _CELLS_PER_UNIT_OF_WORK
        sizes, fact = [len(each) for each in literals], np.concatenate(facts, axis=1)
        nodes = [self.nodes[number] for number in numbers]
        loose_ends = np.concatenate(idles) & (fact[BINDS] > 0)
        for ends in zip_longest(*(node.loose for node in nodes), fillvalue=0):
            masks = np.repeat(ends, sizes)
            loose_ends += (masks > 0) & (masks & fact[MENTIONS] == 0)
        return Children(
            np.repeat(numbers, sizes),
            np.concatenate(literals),
            np.repeat([node.cost for node in nodes], sizes) + self.literal_bits[fact[MODE]],
            np.repeat([len(node.names) for node in nodes], sizes) + fact[BINDS],
            loose_ends,
            np.repeat([node.draft.owed for node in nodes], sizes) & ~fact[MENTIONS] == 0,
            np.concatenate(covers),
        )

    def enumerate(
        self, roots: Sequence[Draft], wanted: Callable[[Words], Mask], longest: int
    ) -> Iterator[list[tuple[Draft, float, Words]]]:
        """Yield a few at a time, shortest first, the clauses whose coverage is `wanted`.

        A clause that is not wanted must have no descendant that is.
        """
        planted = [(n, fit) for n, fit in self.plant(roots) if wanted(fit[None])[0]]
        yield [(self.nodes[n].draft, self.nodes[n].cost, fit) for n, fit in planted]
        level: Iterable[int | None] = [number for number, _ in planted]
        for _ in range(longest):
            found: list[tuple[int, int, float]] = []
            for numbers in batched((number for number in level if number is not None), 8):
                children = self.children(numbers, selective=False)
                children = children.take(wanted(children.covers).nonzero()[0])
                places = list(zip(*(column.tolist() for column in children[:3]), strict=True))
                found += places
                pairs = zip(places, children.covers, strict=True)
                yield [(self.draft(*place[:2]), place[2], covers) for place, covers in pairs]
            level = starmap(self.grow, found)

    def table(self, number: int) -> Table:
        """Return a node's bindings, rebuilt from its parent's if they have left the cache."""
        if number in self._roots:
            return self._roots[number]
        if number not in self._tables:
            node = self.nodes[number]
            self._keep(number, self._narrowed(node.parent, node.literal))
        self._tables.move_to_end(number)
        return self._tables[number]

    def _useful(self, node: Node, table: Table, selective: bool) -> tuple[Positions, Positions]:
        """Return the literals worth adding, and for each 1 if it excludes no negative."""
        split = table.examples.searchsorted(self._first_negative)
        facts = node.menu.facts
        ends = np.empty((2, len(table.bits)), dtype=np.uint64)
        np.bitwise_or.reduce(table.bits[:, :split], axis=1, out=ends[0])
        np.bitwise_and.reduce(table.bits[:, split * selective :], axis=1, out=ends[1])
        possible, idle = np.unpackbits(
            ends.view(np.uint8), axis=1, count=facts.shape[1], bitorder="little"
        )
        offered, tests = self.refiner.offered(node.draft, node.menu)
        useful = ((possible & offered) > (idle & tests)).nonzero()[0]
        return useful, idle.take(useful).astype(np.intp)

    def _step(self, parent: int, literal: int) -> Step:
        step = self.nodes[parent].menu.steps[literal]
        assert step is not None
        return step

    def _narrowed(self, parent: int, literal: int) -> Table:
        step, knowledge = self._step(parent, literal), self.refiner.knowledge
        return narrowed(self.table(parent), literal, step, knowledge, MAX_BINDINGS)

    def _keep(self, number: int, table: Table) -> None:
        menu = self.nodes[number].menu
        probes = len(menu.sections) - table.sections
        self.work += probes * (0.04 + len(table.examples) / _CELLS_PER_UNIT_OF_WORK)
        self._tables[number] = table = probed(table, menu)
        self._cached_bytes += table.size
        while self._cached_bytes > _CACHED_BYTES and len(self._tables) > 1:
            self._cached_bytes -= self._tables.popitem(last=False)[1].size

    def _head_table(self, head: Mode) -> Table:
        positions, rows = self.goals.atoms.about(head.predicate)
        database, example = self.refiner.knowledge.database, Var("$example")
        names = numbered(len(head.slots))
        atom = Struct("head", (example, *head.filled(names).atom.args))
        bits = self.goals.bits(self.goals.examples[positions])
        found = matching(atom, np.column_stack([bits.astype(np.int32), rows]), database)
        columns = np.ascontiguousarray(found.values((example, *names), database).T, dtype=np.intp)
        return first_table(columns[0], columns[1:])

    def _name(self, meaning: object) -> int:
        return self._names.setdefault(meaning, len(self._names))

    def _named(self, parent: Node, step: Step) -> tuple[tuple[int, ...], frozenset[int]]:
        """Return a child's variables and body, named alike whatever the order of its literals."""
        pattern, given = step
        names, known = parent.names, len(given)
        args = [names[given[place]] if place < known else -1 for place in pattern.places]
        literal = self._name((pattern.mode, *args))
        while literal in parent.body:
            literal = self._name(("again", literal))
        if pattern.new_types and not pattern.negated:
            names += tuple([self._name((-1, literal, n)) for n in range(len(pattern.new_types))])
        return names, parent.body | {literal}

    def _only_copies(self, draft: Draft, table: Table) -> bool:
        """Return whether the last literal repeats an earlier one, as a function called twice."""
        pattern = draft.steps[-1].pattern
        if pattern.negated or not pattern.new_types or draft.steps[-1] not in draft.steps[:-1]:
            return False
        old = len(draft.types) - len(pattern.new_types)
        values = table.values
        return all((values[:old] == column).all(axis=1).any() for column in values[old:])

    def _is_known(self, draft: Draft, table: Table, cost: float) -> bool:
        meaning = fingerprint(table, len(draft.head.slots), draft.types)
        key = (draft.head, draft.ready, draft.owed, draft.room, *meaning)
        if self.refiner.language.max_depth is not None:
            key += tuple(sorted(draft.depths))
        if self._meanings.get(key, np.inf) <= cost + 1e-9:
            return True
        self._meanings[key] = cost
        return False
