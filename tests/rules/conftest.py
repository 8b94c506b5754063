import pytest

from intension import learn_rules


@pytest.fixture(scope="session")
def splits(examples):
    return {name: examples / "rules" / f"{name}.tsv" for name in ("train", "valid", "test")}


@pytest.fixture(scope="session")
def family(splits):
    return learn_rules(**splits)


@pytest.fixture(scope="session")
def saved_family(family, tmp_path_factory):
    path = tmp_path_factory.mktemp("rules") / "family.pl"
    family.save(path)
    return path
