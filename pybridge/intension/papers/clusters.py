"""The probabilistic theories of Kemp's "Learning relational theories"."""

from collections import Counter
from collections.abc import Sequence

from intension.api.cluster_result import ClusterResult
from intension.api.learn_clusters import learn_clusters
from intension.clusters.posterior import cluster_name
from intension.display.blocks import Block, Grid, Heading, demoted
from intension.logic.terms import Term
from intension.papers.part import Finding, Part, Setting
from intension.papers.theories import SLIDES
from intension.runtime.paths import EXAMPLES

__all__ = ["PARTS"]

_WORLDS = EXAMPLES / "clusters"
_LOST = "The slides' figure is not available. This is our own world of that kind."
# The number of kinds of block with which each world was built.
_BLOCK_WORLDS = {"one_way": 2, "mutual": 2, "alike": 2, "chain": 3}
_SOCIAL_GROUPS = 3
# The slides' lists, under the names that the data give these concepts.
_MEDICAL_CONCEPTS = {
    "Organisms": "Alga Amphibian Animal Archaeon Bacterium Bird",
    "Chemicals": "Amino_Acid,_Peptide,_or_Protein Carbohydrate Chemical Eicosanoid "
    "Element,_Ion,_or_Isotope Steroid",
    "Biological functions": "Biologic_Function Cell_Function Genetic_Function Mental_Process "
    "Molecular_Function Physiologic_Function",
    "Bio-active substances": "Antibiotic Enzyme Hazardous_or_Poisonous_Substance Hormone "
    "Pharmacologic_Substance Vitamin",
    "Diseases": "Cell_or_Molecular_Dysfunction Disease_or_Syndrome Neoplastic_Process "
    "Mental_or_Behavioral_Dysfunction Pathologic_Function Experimental_Model_of_Disease",
}


def _social(setting: Setting) -> Finding:
    result = learn_clusters(_WORLDS / "social.pl", **setting.run)
    groups = len(result.clusters["person"])
    summary = f"{groups} kinds of person, where {_SOCIAL_GROUPS} were built in"
    return Finding(groups == _SOCIAL_GROUPS, summary, demoted(result.blocks()))


def _blocks(setting: Setting) -> Finding:
    blocks: list[Block] = []
    verdicts = []
    for name, kinds in _BLOCK_WORLDS.items():
        result = learn_clusters(_WORLDS / f"blocks_{name}.pl", **setting.run)
        verdicts.append(len(result.clusters["block"]) == kinds)
        blocks.append(Heading(name.replace("_", " ").capitalize(), 3))
        blocks += [block for block in result.blocks() if not isinstance(block, Heading)]
    summary = f"the number of kinds is found in {sum(verdicts)} of {len(verdicts)} worlds"
    return Finding(all(verdicts), summary, blocks)


def _medical(setting: Setting) -> Finding:
    result = learn_clusters(setting.published("relational/umls-kemp/triples.tsv"), **setting.run)
    homes = {name: _home(result, names.split()) for name, names in _MEDICAL_CONCEPTS.items()}
    rows = [(name, cluster, f"{found} of 6") for name, (cluster, found) in homes.items()]
    apart = len({cluster for cluster, found in homes.values() if found > 3})
    grid = Grid(("the slides' concept", "our cluster", "examples in it"), rows)
    summary = f"{apart} of the {len(homes)} concepts have a cluster of their own"
    return Finding(apart == len(homes), summary, [grid, *demoted(result.blocks())])


def _home(result: ClusterResult, names: Sequence[Term]) -> tuple[str, int]:
    """Return the cluster that holds most of these entities, and how many it holds."""
    clusters = enumerate(result.clusters["entity"])
    counts = Counter({cluster_name("entity", n): len({*names} & {*each}) for n, each in clusters})
    return counts.most_common(1)[0]


PARTS = (
    Part(
        "social",
        "A social theory",
        SLIDES,
        "From who relates to whom, the Infinite Relational Model finds the kinds of people and the "
        "laws between the kinds.",
        _social,
        _LOST,
    ),
    Part(
        "blocks",
        "Four worlds of blocks",
        f"{SLIDES}, after Tenenbaum & Niyogi",
        "Blocks that look alike fall into hidden kinds by which others they activate.",
        _blocks,
        _LOST,
    ),
    Part(
        "medical",
        "A medical theory",
        f"{SLIDES}, on McCray's UMLS data",
        "135 entities and 49 relations yield concepts such as organisms, chemicals, biological "
        "functions, bio-active substances and diseases.",
        _medical,
    ),
)
