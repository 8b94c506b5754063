"""The predicates that a REPL user can call.

A command takes the session and the goal's arguments. It returns whether the goal succeeds, or
yields the arguments of each solution. Its docstring is its help.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator

from intension.errors import InputError
from intension.logic.clauses import Clause, as_goal
from intension.logic.terms import ListTerm, Predicate, Struct, Term, is_ground, substitute
from intension.toplevel import learning, questions
from intension.toplevel.arguments import as_path
from intension.toplevel.questions import Solutions
from intension.toplevel.session import Session

__all__ = ["COMMANDS", "solve"]

type Command = Callable[..., bool | Iterable[tuple[Term, ...]]]

_HYPOTHESES_SHOWN = 5


def load(session: Session, file: Term) -> bool:
    """Load data, laws written by hand, or a saved model. Nothing in the file is run.

    Laws add to the current model. `example(Name)` is one of the files that come with Intension.
    """
    session.load(as_path(file))
    return True


def save(session: Session, file: Term) -> bool:
    """Save the current model, with the laws that you added or retracted."""
    session.subject.save(as_path(file))
    return True


def laws(session: Session) -> bool:
    """List the laws and constraints of the best hypothesis."""
    print(*session.subject.listing(), sep="\n")
    return True


def hypotheses(session: Session) -> bool:
    """List the most probable hypotheses with their probabilities."""
    print(*session.subject.ranking(_HYPOTHESES_SHOWN), sep="\n")
    return True


def hypothesis(session: Session, clauses: Term, probability: Term) -> Solutions:
    """Go through every hypothesis, best first: its list of clauses and its probability."""
    for program, mass in session.subject.hypotheses():
        yield ListTerm(tuple(_apart(clause, n) for n, clause in enumerate(program))), mass


def holds(session: Session, goal: Term) -> Solutions:
    """Run a learned predicate under the best hypothesis, as calling it does.

    You need this only where Prolog or a command already has the predicate's name.
    """
    return ((fact,) for fact in session.subject.solutions(_known(session, goal)))


def why(session: Session, fact: Term) -> bool:
    """Show the proof of a fact, or where each attempt to prove it fails."""
    if not is_ground(fact):
        raise InputError("why/1 explains a fact with no variables", mend="try `Goal, why(Goal)`")
    print(*session.subject.explain(_known(session, fact)), sep="\n")
    return True


def add_law(session: Session, clause: Term) -> bool:
    """Add a law, fact, exception or `impossible :- Body` to every hypothesis.

    Put a clause in brackets: add_law((aunt(X,Y) :- sibling(X,Z), parent(Z,Y), female(X))).
    """
    match clause:
        case Struct(":-", (_,) | ("false" | "fail", _)):
            raise InputError("this would rule nothing out", mend="write `impossible :- Body`")
    session.subject_to_edit().add([Clause.from_term(clause)])
    return True


def retract_law(session: Session, clause: Term) -> bool:
    """Take a clause out of every hypothesis, whatever its variables are called, or fail."""
    return session.subject.retract(Clause.from_term(clause))


def use_world(session: Session, facts: Term) -> bool:
    """Run concepts in this world, a list of value(Object, Dimension, Value) as world/2 gives.

    After learning, the current world is the last one in the data.
    """
    session.subject.enter(facts.items if isinstance(facts, ListTerm) else ())
    return True


def help(session: Session, topic: Term | None = None) -> bool:
    """List the commands, or describe one: help(why)."""
    name = topic.args[0] if isinstance(topic, Struct) and topic.name == "/" else topic
    chosen = [each for each in _ALL if topic is None or each.__name__ == name]
    if not chosen:
        raise InputError("there is no such command", mend="`help.` lists them")
    for command in chosen:
        text = inspect.getdoc(command) or ""
        print(_usage(command))
        print(*(f"    {line}" for line in text.splitlines()[: None if topic else 1]), sep="\n")
    return True


_ALL: list[Command] = [
    *(load, learning.learn_concept, learning.learn_theory, learning.learn_clusters),
    *(learning.learn_rules, laws, hypotheses, hypothesis, holds, why, questions.probability),
    *(questions.possible, questions.necessary, questions.world, questions.bounds, use_world),
    *(add_law, retract_law, save, help),
]


def _parameters(command: Command) -> list[inspect.Parameter]:
    return list(inspect.signature(command).parameters.values())[1:]


def _arities(command: Command) -> range:
    parameters = _parameters(command)
    return range(sum(each.default is each.empty for each in parameters), len(parameters) + 1)


COMMANDS = {Predicate(each.__name__, arity): each for each in _ALL for arity in _arities(each)}


def solve(session: Session, goal: Struct) -> Iterator[Struct]:
    """Yield the instances of a goal, which is a command or a predicate of the current model."""
    if (command := COMMANDS.get(goal.predicate)) is None:
        yield from session.subject.solutions(goal)
    elif isinstance(outcome := command(session, *goal.args), bool):
        yield from [goal] * outcome
    else:
        yield from (Struct(goal.name, args) for args in outcome)


def _usage(command: Command) -> str:
    names = [each.name.title().replace("_", "") for each in _parameters(command)]
    forms = (f"({', '.join(names[:arity])})" if arity else "" for arity in _arities(command))
    return "   ".join(command.__name__ + form for form in forms)


def _known(session: Session, term: Term) -> Struct:
    if (goal := as_goal(term)).predicate not in session.subject.predicates:
        raise InputError(f"the model has no predicate {goal.predicate}")
    return goal


def _apart(clause: Clause, number: int) -> Term:
    """Return a clause as a term that shares no variable with its neighbours in a list."""
    names = {old: old._replace(name=f"{old.name}_{number}") for old in clause.variables()}
    return substitute(clause.to_term(), names)
