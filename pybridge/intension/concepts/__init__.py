"""Concepts as rules over worlds of objects. In the order that `learn concept` uses them:

- What there is: `domain`, `worlds`, `data`.
- What a rule is: `formula`, the core language; `evaluate`, its interpreter; and `language`, which
  takes grammars and clauses to it, and takes it back to clauses and words.
- Which rules there are: a `space`, listed by `counting.intensions` or found by `search`.
- How many worlds fit each rule: `counting.counts` and `counting.estimates`.
- What to believe: `likelihood`, `posterior`, `model`; then `conflicts`, `suggest` and `curves`.
"""
