"""Reads which concepts mean the same, so that cross-validation keeps them together."""

from collections.abc import Collection
from pathlib import Path

from intension.files.table import TableSource, read_table
from intension.runtime.paths import FilePath

__all__ = ["groups_beside", "read_groups"]


def groups_beside(trials: FilePath) -> Path | None:
    """The `concepts.csv` in the trials' folder, if there is one with a `same_as` column."""
    path = Path(trials).with_name("concepts.csv")
    return path if path.is_file() and read_table(path).find("same_as") is not None else None


def read_groups(source: TableSource, concepts: Collection[str]) -> dict[str, str]:
    """For each concept, the name of a group that all the concepts linked by `same_as` share."""
    import networkx

    table = read_table(source)
    named, same = table.find("concept"), table.find("same_as")
    if named is None or same is None:
        raise table.error(None, "groups need the columns `concept` and `same_as`")
    known = {*concepts, *(row[named] for row in table.rows)}
    links = networkx.empty_graph(known)
    for number, row in enumerate(table.rows):
        if row[same] and row[same] not in known:
            raise table.error(number, f"`{row[same]}` is not one of the concepts")
        links.add_edge(row[named], row[same] or row[named])
    return {name: min(networkx.node_connected_component(links, name)) for name in concepts}
