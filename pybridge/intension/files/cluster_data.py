"""Reading the data for `learn clusters`: tables, Prolog facts, networkx graphs and folders."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol, runtime_checkable

from intension.clusters.data import Dataset
from intension.clusters.listing import ENTITY, RELATION, Listing, build_dataset, infer_types
from intension.clusters.prediction import Observation
from intension.errors import InputError
from intension.files.cluster_table import table_listing
from intension.files.saved import is_prolog_path, read_prolog
from intension.files.table import TableSource, as_constant
from intension.logic.clauses import as_goal
from intension.logic.reader import Sentence, located
from intension.logic.terms import Predicate, Struct, Term, Var, is_ground
from intension.runtime.paths import FilePath, path_of

__all__ = ["Graph", "Source", "read_dataset", "read_observations"]

_WRAPPERS = {"pos": True, "neg": False, "-": False, "\\+": False, "missing": None}
_FOLDER_DATA = ("triples", "edges", "attributes", "features", "facts")


@runtime_checkable
class Graph(Protocol):
    """A networkx graph."""

    @property
    def nodes(self) -> Iterable[Hashable]: ...

    def edges(self, *, data: str) -> Iterable[tuple[Hashable, Hashable, object]]: ...

    def is_directed(self) -> bool: ...


type Source = TableSource | Graph


def read_dataset(
    sources: Sequence[Source],
    missing: Source | None = None,
    types: Sequence[str] = (),
    *,
    closed: bool = True,
    undirected: bool = False,
) -> Dataset:
    """Return all the sources as one data set. Those that list the same relation are joined."""
    listings: dict[Predicate, Listing] = {}
    members: dict[str, list[Term]] = {}
    hidden = [] if missing is None else [missing]
    for source in _unpacked(sources, hidden):
        if isinstance(source, Graph):
            members.setdefault(ENTITY, []).extend(map(_node_name, source.nodes))
        for listing in _listings(source, types):
            _join(listings.setdefault(listing.predicate, listing), listing)
    for source in hidden:
        for listing in _listings(source, types, guess=False):
            with located(path_of(source)):
                target = listings[_counterpart(listing, listings)]
            target.missing += listing.true + listing.missing
            target.patterns += listing.patterns
    with located(path_of(sources[0]) if len(sources) == 1 else None):
        infer_types([*listings.values()])
        for listing in listings.values():
            is_pairing = len(listing.types) > 1 and listing.types == listing.types[::-1]
            listing.undirected |= undirected and is_pairing
            listing.closed &= closed
        if undirected and not any(listing.undirected for listing in listings.values()):
            raise InputError("no relation can be undirected: none joins a type to itself")
        return build_dataset([*listings.values()], members)


def read_observations(source: Source, data: Dataset) -> list[Observation]:
    """Return the true and false cells that a source lists, for a model of `data`."""
    predicates = [relation.predicate for relation in data.relations]
    observations = []
    for listing in _listings(source, (), guess=False):
        name = listing.name if is_prolog_path(source) else _counterpart(listing, predicates).name
        for holds in (True, False):
            observations += [
                Observation(Struct(name, (*row,)), holds) for row in listing.rows(holds)
            ]
    return observations


def _unpacked(sources: Sequence[Source], hidden: list[Source]) -> Iterator[Source]:
    """Yield the sources, with each folder's data files in its place; note its missing cells."""
    for source in sources:
        if (path := path_of(source)) is None or not Path(path).is_dir():
            yield source
            continue
        files = sorted(Path(path).iterdir())
        if not (found := [file for file in files if file.stem in _FOLDER_DATA]):
            cause = f"this folder has no file called {', '.join(_FOLDER_DATA)} or the like"
            raise InputError(cause, path=path, mend="name the data files themselves")
        hidden += [file for file in files if file.stem == "missing"]
        yield from found


def _listings(source: Source, types: Sequence[str], *, guess: bool = True) -> list[Listing]:
    if isinstance(source, Graph):
        return [_graph_listing(source)]
    if is_prolog_path(source):
        return _fact_listings(source)
    return [table_listing(source, types, guess=guess)]


def _graph_listing(graph: Graph) -> Listing:
    """Return a graph's edges: as triples if they have a `relation`, else as `link/2`."""
    edges = [(_node_name(a), name, _node_name(b)) for a, b, name in graph.edges(data="relation")]
    if all(name is None for _, name, _ in edges):
        listing = Listing("link", (ENTITY, ENTITY), [(a, b) for a, _, b in edges])
    else:
        triples = [(a, "link" if name is None else _node_name(name), b) for a, name, b in edges]
        listing = Listing("triple", (ENTITY, RELATION, ENTITY), [*triples])
    listing.undirected = not graph.is_directed()
    return listing


def _node_name(node: object) -> Term:
    return as_constant(str(node))


def _fact_listings(path: FilePath) -> list[Listing]:
    """Return a relation for each predicate. One with false facts leaves its unlisted ones open."""
    file = read_prolog(path)
    if file.kind:
        raise InputError("this is a saved model, not data", path=path, mend="use it with `predict`")
    listings: dict[Predicate, Listing] = {}
    for sentence in file.sentences:
        if sentence.directive is not None:
            continue
        fact, value = _cell(sentence)
        if (listing := listings.get(fact.predicate)) is None:
            listing = listings[fact.predicate] = Listing(fact.name, ("",) * len(fact.args))
        if is_ground(fact):
            listing.rows(value).append(fact.args)
        elif value is None and all(isinstance(t, Var) or is_ground(t) for t in fact.args):
            listing.patterns.append(fact.args)
        else:
            mend = "quote a name that starts with a capital; only `missing/1` takes variables"
            raise sentence.error("this fact has a variable", mend)
        listing.closed &= value is not False
    return list(listings.values())


def _cell(sentence: Sentence) -> tuple[Struct, bool | None]:
    """Return a fact, and whether it is true, false or missing."""
    term = sentence.term
    value: bool | None = True
    match term:
        case Struct(":-", _):
            raise sentence.error("clusters are learned from facts, and this is a rule")
        case Struct(wrapper, (Struct() as inner,)) if wrapper in _WRAPPERS:
            term, value = inner, _WRAPPERS[wrapper]
    with located(sentence.path, sentence.line):
        fact = as_goal(term)
    if not fact.args:
        raise sentence.error(f"`{fact.name}` has no arguments, so it relates nothing")
    return fact, value


def _join(whole: Listing, part: Listing) -> None:
    if whole is not part:
        for value in (True, False, None):
            whole.rows(value).extend(part.rows(value))
        whole.patterns += part.patterns
        whole.closed &= part.closed


def _counterpart(listing: Listing, predicates: Iterable[Predicate]) -> Predicate:
    """Return the relation of the data that a further file is about: by name, or else by arity."""
    alike = [predicate for predicate in predicates if predicate.arity == len(listing.types)]
    if listing.predicate in alike:
        return listing.predicate
    if len(alike) != 1:
        cause = f"the data have {len(alike) or 'no'} relations with {len(listing.types)} arguments"
        raise InputError(cause, mend="give these cells as Prolog facts, which name their relation")
    return alike[0]
