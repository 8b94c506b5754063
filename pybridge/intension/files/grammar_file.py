"""Finds a hypothesis language by name or path, and reads it."""

from functools import lru_cache
from pathlib import Path

from intension.concepts.domain import Domain
from intension.concepts.language.grammar import Grammar, ground_grammar
from intension.errors import InputError
from intension.logic.reader import located, parse_sentences
from intension.runtime.disk import read_text
from intension.runtime.paths import PROLOG, FilePath

__all__ = ["language_path", "read_grammar"]

_LANGUAGES = PROLOG / "languages"


def language_path(language: FilePath) -> Path:
    """The grammar file of a built-in language, or the user's own."""
    built_in = {path.stem: path for path in sorted(_LANGUAGES.glob("*.pl"))}
    path = built_in.get(str(language).replace("-", "_"), Path(language))
    if not path.suffix and not path.exists():
        mend = f"choose among {', '.join(built_in)}, or name a grammar file"
        raise InputError(f"there is no language called `{language}`", mend=mend)
    return path


def read_grammar(language: FilePath, domain: Domain) -> Grammar:
    """A language's productions for the domain. The file's clauses are interpreted, never run."""
    path = language_path(language)
    return _grounded(path, read_text(path), domain)


@lru_cache(maxsize=16)
def _grounded(path: Path, text: str, domain: Domain) -> Grammar:
    with located(path):
        return ground_grammar(path.stem, parse_sentences(text, path), domain)
