"""`reproduce`: every part, rerun and set beside its claim."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from intension.api.result import Json, Result
from intension.display.blocks import Block, Grid, Heading
from intension.display.text import render_text
from intension.errors import InputError
from intension.papers import clusters, concepts, theories
from intension.papers.part import Finding, MissingData, Part, Run, Setting
from intension.runtime.deadline import Deadline, anytime
from intension.runtime.paths import FilePath

__all__ = ["Reproduction", "reproduce"]

_PARTS = {part.name: part for part in (*concepts.PARTS, *theories.PARTS, *clusters.PARTS)}
_VERDICTS = {True: "agrees", False: "differs", None: "not run"}


@dataclass(frozen=True)
class Reproduction(Result):
    """What each part found, by its name."""

    title = "Intension: the papers' results, run again"

    findings: Mapping[str, Finding]

    def show(self) -> None:
        """Print the overview alone: the rest is for the report."""
        print(render_text([self._overview()]))

    def to_json(self) -> Mapping[str, Json]:
        parts: dict[str, Json] = {
            name: {
                "claim": _PARTS[name].claim,
                "reconstruction": bool(_PARTS[name].reconstructed),
                "agrees": finding.agrees,
                "summary": finding.summary,
            }
            for name, finding in self.findings.items()
        }
        return {"parts": parts}

    def blocks(self) -> list[Block]:
        blocks: list[Block] = [self._overview()]
        for name, (agrees, summary, details) in self.findings.items():
            part = _PARTS[name]
            rows = [
                ("Claim", part.claim),
                ("Here", f"{_VERDICTS[agrees].capitalize()}: {summary}."),
            ]
            if part.reconstructed:
                rows.append(("Reconstruction", part.reconstructed))
            blocks += [Heading(part.title), Grid(("Source", part.source), rows), *details]
        return blocks

    def _overview(self) -> Grid:
        rows = [
            (name, _inputs(_PARTS[name]), _VERDICTS[agrees], summary)
            for name, (agrees, summary, _) in self.findings.items()
        ]
        return Grid(("part", "data", "verdict", "result"), rows)


def reproduce(
    names: str | Sequence[str] = (),
    *,
    data: FilePath | None = None,
    seed: int = 0,
    timeout: float | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Reproduction:
    """Rerun the parts with these names, or all of them. The result's `report` writes the page.

    `data` is a folder of published data sets. A part that needs a missing one is not run.
    """
    chosen = [names] if isinstance(names, str) else list(names or _PARTS)
    if unknown := [name for name in chosen if name not in _PARTS]:
        raise InputError(
            f"there is no part `{unknown[0]}`", mend=f"choose from {', '.join(_PARTS)}"
        )
    if data is not None and not Path(data).is_dir():
        raise InputError("there is no such folder", path=data)
    folder = None if data is None else Path(data)
    findings = {}
    with anytime(timeout) as deadline:
        for name in chosen:
            left = None if timeout is None else deadline.remaining
            run = Run(seed=seed, timeout=left, jobs=jobs, scheduler=scheduler)
            findings[name] = _rerun(_PARTS[name], Setting(run, folder), deadline)
    return Reproduction(findings)


def _rerun(part: Part, setting: Setting, deadline: Deadline) -> Finding:
    try:
        finding = None if deadline.expired else part.rerun(setting)
    except MissingData as missing:
        return Finding(None, f"needs {missing} under --data")
    # A search that was cut short says nothing about the claim.
    return Finding(None, "stopped early") if finding is None or deadline.expired else finding


def _inputs(part: Part) -> str:
    return "reconstructed" if part.reconstructed else "original"
