"""A slow evaluator that tries every assignment, to hold the fast ones to."""

from itertools import product

from intension.logic.terms import Var, substitute, variables


def model(strata, domain):
    """Return what follows from lists of clauses, each of which negates only earlier ones."""
    true = set()
    exceptions = [clause for stratum in strata for clause in stratum if clause.exception]
    struck = {fact for clause in exceptions for fact in _derived(clause, true, domain)}
    for stratum in strata:
        laws = [clause for clause in stratum if not clause.exception]
        while new := {f for law in laws for f in _derived(law, true, domain)} - true - struck:
            true |= new
    return true


def _derived(clause, true, domain):
    atoms = [clause.head, *(literal.atom for literal in clause.body)]
    local = {
        name
        for atom, negated in clause.body
        for name in variables(atom)
        if negated and sum(name in other.args for other in atoms) == 1
    }
    for values in _assignments([v for v in clause.variables() if v not in local], domain):
        body = ((substitute(atom, values), negated) for atom, negated in clause.body)
        if all(_provable(atom, true, domain) != negated for atom, negated in body):
            yield substitute(clause.head, values)


def _provable(atom, true, domain):
    names = [arg for arg in dict.fromkeys(atom.args) if isinstance(arg, Var)]
    instances = (substitute(atom, values) for values in _assignments(names, domain))
    return any(a.args[0] == a.args[1] if a.name == "=" else a in true for a in instances)


def _assignments(names, domain):
    return (dict(zip(names, v, strict=True)) for v in product(domain, repeat=len(names)))
