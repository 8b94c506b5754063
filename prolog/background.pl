:- module(intension_background,
          [ new_module/1,
            forget/2,
            provided/2,
            add_clauses/3,
            run_directive/3,
            add_goal/5,
            truths/4,
            answers/4,
            troubles/2
          ]).

/** <module> Running background knowledge that is a Prolog program

Each problem has a module of its own. Every goal is checked by library(sandbox) unless it is
trusted, and runs under a limit of inferences, so that no answer depends on the machine's load. A
call that throws or overruns has no further answers. Each overrun halves that goal's limit, down
to a floor, which keeps a predicate that always loops cheap.

A batch ends early once it has used its share of inferences, so that Python can look at the clock.
It returns [Inferences, Overruns, Results], with results for a prefix of its keys.
*/

:- use_module(terms, [decode_term/2, encode_term/2, input_error/2]).
:- autoload(library(sandbox), [safe_goal/1]).

:- dynamic
    goal/4,     % goal(Id, Inputs, Outputs, Module:Goal)
    limit/2,    % limit(Id, Inferences), once a goal has overrun
    trouble/3.  % trouble(Module, Predicate, Cause)

first_limit(300 000).
least_limit(5 000).
batch_inferences(2 000 000).
most_answers(10 000).
most_integer_bytes(100 000).

%!  new_module(-Module) is det.
%
%   It also bounds integers, since one inference could otherwise compute a power for hours.

new_module(Module) :-
    most_integer_bytes(Bytes),
    set_prolog_flag(max_integer_size, Bytes),
    flag(intension_background, Number, Number + 1),
    atom_concat(intension_problem_, Number, Module),
    set_module(Module:base(system)).

%!  forget(+Module, -Done) is det.
%
%   Free all that was added to Module.

forget(Module, true) :-
    abolish_module_tables(Module),
    forall(retract(goal(Id, _, _, Module:_)), retractall(limit(Id, _))),
    retractall(trouble(Module, _, _)),
    forall(( current_predicate(_, Module:Head),
             predicate_property(Module:Head, dynamic),
             \+ predicate_property(Module:Head, imported_from(_))
           ),
           retractall(Module:Head)).

%!  provided(+Predicates, -Provided) is det.
%
%   Provided are those of Predicates, each Name-Arity, that Prolog or its library defines.

provided(Predicates, Provided) :-
    findall(Name-Arity,
            ( lists:member(Name-Arity, Predicates),
              functor(Head, Name, Arity),
              predicate_property(system:Head, visible)
            ),
            Provided).

%!  add_clauses(+Module, +Clauses, -Done) is det.
%
%   As with consult/1, a program's own predicate hides a built-in one of the same name.

add_clauses(_, [], true).
add_clauses(Module, [Data|Rest], Done) :-
    decode_term(Data, Clause),
    add_clause(Module, Clause, _),
    add_clauses(Module, Rest, Done).

add_clause(Module, Clause0, Reference) :-
    (   Clause0 = (Head :- Body0)
    ->  stoppable(Body0, Body),
        Clause = (Head :- Body)
    ;   Clause = Clause0,
        Head = Clause0
    ),
    functor(Head, Name, Arity),
    (   Head \= _:_,
        catch(own_clause(Module, Head, Clause, Reference), error(_, _), fail)
    ->  true
    ;   input_error("the background cannot define ~q/~d", [Name, Arity])
    ).

own_clause(Module, Head, Clause, Reference) :-
    catch(assertz(Module:Clause, Reference), error(permission_error(_, _, _), _),
          ( redefine_system_predicate(Module:Head),
            assertz(Module:Clause, Reference)
          )).

% The sandbox allows these, but each would let a goal outlast its limit or end the process.
stoppable(Goal, Goal) :-
    \+ compound(Goal),
    Goal \== abort,
    !.
stoppable(abort, fail) :- !.
stoppable(sleep(_), true) :- !.
stoppable(Catch, catch(Goal, Ball, (Ball == inference_limit_exceeded -> throw(Ball) ; Then))) :-
    (   Catch = catch(Goal0, Ball, Then0)
    ;   Catch = catch_with_backtrace(Goal0, Ball, Then0)
    ),
    !,
    stoppable(Goal0, Goal),
    stoppable(Then0, Then).
stoppable(Goal0, Goal) :-
    predicate_property(system:Goal0, meta_predicate(Kinds)),
    !,
    Goal0 =.. [Name|Arguments0],
    Kinds =.. [_|ArgumentKinds],
    stoppable_arguments(ArgumentKinds, Arguments0, Arguments),
    Goal =.. [Name|Arguments].
stoppable(Goal, Goal).

stoppable_arguments([], [], []).
stoppable_arguments([Kind|Kinds], [Argument0|Arguments0], [Argument|Arguments]) :-
    (   Kind == 0
    ->  stoppable(Argument0, Argument)
    ;   Argument = Argument0
    ),
    stoppable_arguments(Kinds, Arguments0, Arguments).

%!  run_directive(+Module, +Directive, -Done) is det.
%
%   Python passes only declarations here, unless the program is trusted.

run_directive(Module, Data, true) :-
    decode_term(Data, Goal),
    first_limit(Limit),
    (   catch(quietly(directive(Module, Goal, Limit)), error(_, _), fail)
    ->  true
    ;   input_error("the directive `~q` did not succeed", [Goal])
    ).

directive(Module, use_module(Library), _) :-
    !,
    use_module(Module:Library).
directive(Module, Goal, Limit) :-
    call_with_inference_limit(Module:Goal, Limit, Result),
    Result \== inference_limit_exceeded.

%!  add_goal(+Module, +Trusted, +Goal, +Variables, -Id) is det.
%
%   Id names Goal, whose Variables are Inputs-Outputs. Throws if Goal is unsafe and not Trusted.

add_goal(Module, Trusted, GoalData, InputData-OutputData, Id) :-
    decode_term(list-[GoalData, InputData, OutputData], [Goal, Inputs, Outputs]),
    check(Trusted, Module, Goal),
    flag(intension_goal, Id, Id + 1),
    assertz(goal(Id, Inputs, Outputs, Module:Goal)).

check(@(true), _, _).
check(@(false), Module, Goal) :-
    catch(safe_goal(Module:Goal), error(Fault, Context), true),
    (   var(Fault)
    ->  true
    ;   Fault = existence_error(procedure, Missing),
        strip_module(Module:Missing, Module, Head),
        functor(Head, Name, Arity),
        \+ predicate_property(Module:Head, dynamic)
    ->  dynamic(Module:Name/Arity),
        note(Module:Head, "has no clauses"),
        check(@(false), Module, Goal)
    ;   refuse(Goal, Fault, Context)
    ).

refuse(Goal, Fault, _) :-
    functor(Goal, Name, Arity),
    (   Fault = permission_error(_, _, Call),
        strip_module(Call, _, Unsafe),
        functor(Unsafe, UnsafeName, UnsafeArity)
    ->  input_error("~q/~d calls ~q/~d, which the sandbox does not allow",
                    [Name, Arity, UnsafeName, UnsafeArity])
    ;   input_error("the sandbox cannot tell what ~q/~d calls", [Name, Arity])
    ).

%!  truths(+Ids, +Theory, +Keys, -Batch) is det.
%
%   Each result is an integer whose bit I says whether goal I has an answer for that key, while the
%   clauses of Theory are added to the background.

truths([Id|Ids], Theory, Keys, Batch) :-
    assuming(Theory, Id, batch(truth_bits([Id|Ids], 1, 0), Keys, Batch)).

truth_bits([], _, Bits, _, Bits).
truth_bits([Id|Ids], Bit, Bits0, Key, Bits) :-
    (   \+ \+ ( goal(Id, Key, Outputs, Goal),
                limited(Id, Goal)
              ->  ground(Outputs)
              )
    ->  Bits1 is Bits0 \/ Bit
    ;   Bits1 = Bits0
    ),
    Next is Bit << 1,
    truth_bits(Ids, Next, Bits1, Key, Bits).

%!  answers(+Id, +Theory, +Keys, -Batch) is det.
%
%   Each result lists the goal's outputs for that key, up to the first that is not ground.

answers(Id, Theory, Keys, Batch) :-
    assuming(Theory, Id, batch(all_answers(Id), Keys, Batch)).

all_answers(Id, Key, Answers) :-
    goal(Id, Key, Outputs, Goal),
    most_answers(Most),
    Count = count(0),
    findall(Data, answer(Id, Goal, Outputs, Most, Count, Data), Found),
    sort(Found, Answers).

answer(Id, Goal, Outputs, Most, Count, Data) :-
    limited(Id, Goal),
    arg(1, Count, Before),
    (   Before < Most,
        ground(Outputs),
        acyclic_term(Outputs)
    ->  term_size(Outputs, Cells),
        After is Before + 1 + Cells // 16,
        nb_setarg(1, Count, After),
        catch(encode_term(Outputs, list-Data), input_error(_), fail)
    ;   !,
        fail
    ).

term_size(Term, Cells) :-
    '$term_size'(Term, _, Cells).

assuming([], _, Goal) :-
    !,
    call(Goal).
assuming(Theory, Id, Goal) :-
    goal(Id, _, _, Module:_),
    retractall(limit(Id, _)),
    setup_call_cleanup(assume(Theory, Module, References), Goal, withdraw(References, Module)).

assume([], _, []).
assume([Data|Rest], Module, [Reference|References]) :-
    decode_term(Data, Clause),
    add_clause(Module, Clause, Reference),
    assume(Rest, Module, References).

withdraw(References, Module) :-
    forall(lists:member(Reference, References), erase(Reference)),
    abolish_module_tables(Module).

%!  troubles(+Module, -Troubles) is det.
%
%   Troubles lists (Name-Arity)-Cause for what has gone wrong since the last call.

troubles(Module, Troubles) :-
    findall(Predicate-Cause, retract(trouble(Module, Predicate, Cause)), Troubles).

:- meta_predicate
    batch(2, +, -),
    quietly(0).

batch(Goal, Keys, [Used, Overruns, Results]) :-
    flag(intension_overruns, _, 0),
    statistics(inferences, Start),
    batch_inferences(Share),
    End is Start + Share,
    quietly(until(Keys, End, Goal, Results)),
    statistics(inferences, Now),
    flag(intension_overruns, Overruns, 0),
    Used is Now - Start.

until([], _, _, []).
until([KeyData|Keys], End, Goal, [Result|Results]) :-
    decode_all(KeyData, Key),
    call(Goal, Key, Result),
    statistics(inferences, Now),
    (   Now < End
    ->  until(Keys, End, Goal, Results)
    ;   Results = []
    ).

% A list of constants is the commonest compound, and needs no decoding.
decode_all([], []).
decode_all([Data|Rest], [Term|Terms]) :-
    (   Data = flat-Term
    ->  true
    ;   decode_term(Data, Term)
    ),
    decode_all(Rest, Terms).

% What a program prints must not mix with the result.
quietly(Goal) :-
    with_output_to(string(_), Goal).

limited(Id, Goal) :-
    (   limit(Id, Limit)
    ->  true
    ;   first_limit(Limit)
    ),
    catch(call_with_inference_limit(Goal, Limit, Result), Ball, thrown(Ball, Goal)),
    (   Result == inference_limit_exceeded
    ->  least_limit(Least),
        Lower is max(Least, Limit // 2),
        retractall(limit(Id, _)),
        assertz(limit(Id, Lower)),
        flag(intension_overruns, Overruns, Overruns + 1),
        note(Goal, "ran past the limit of inferences"),
        fail
    ;   true
    ).

thrown(Ball, _) :-
    (   Ball = error(python_error(_, _), _)
    ;   Ball == unwind(keyboard_interrupt)
    ),
    !,
    throw(Ball).
thrown(Ball, Goal) :-
    (   Ball = error(instantiation_error, _)
    ->  true  % Searches try each literal with arguments unbound, so this is no fault.
    ;   note(Goal, "raised an error")
    ),
    fail.

note(Module:Goal, Cause) :-
    functor(Goal, Name, Arity),
    (   trouble(Module, Name-Arity, Cause)
    ->  true
    ;   assertz(trouble(Module, Name-Arity, Cause))
    ).
