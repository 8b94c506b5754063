"""Concepts as rules over worlds of objects. In the order that `learn concept` uses them:

- What there is: `domain`, `worlds`, `data`.
- What a rule is: `formula`, the core language; `evaluate`, its interpreter; `grammar` and `rules`,
  which have Prolog reduce grammars and clauses to it (through `encoding`).
- Which rules there are: a `space`, listed by `intensions` (with `patterns` and `symmetry`) or found
  by `search`.
- How many worlds fit each: `counts` and `estimates` (with `nearby`), over `kernels`.
- What to believe: `likelihood`, `posterior`, `model`; then `conflicts`, `suggest` and `curves`.
- How to say it: `wording`, `clause_form`.
"""
