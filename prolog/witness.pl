:- module(intension_witness, [inspect/5]).

/** <module> Running laws and statements, as logic, in one given world

clingo proposes a witness and this module checks it, from the user's own clauses. Goals may come in
any order: a negation, count or comparison waits until the variables that it shares with the rest of
its clause are bound, and where no goal can run, one variable takes each value of its range in turn.
*/

:- use_module(terms, [decode_term/2, decode_term/3, encode_term/2]).

% The world under inspection. A law's body is a list of goals as core/4 gives them, and Ranges is a
% list of Variable-Values. An exception is a law whose head is -Atom.
:- thread_local fact/1, law/3, scale/1, own/1.

:- table holds/1.

%!  inspect(+World, +Laws, +Goal, +Wanted, -Findings) is semidet.
%
%   Goal is true in World, and no constraint is broken there. Findings is Bindings-Facts: Name-Value
%   for Goal's variables, and every true atom of the predicates that Wanted lists as Name-Arity.
%
%   World is Facts-Scales, where Scales lists each ordered dimension's values, lowest first. Goal
%   and each law are an encoded term paired with Name-Values for its variables.

inspect(Facts-Scales, Laws, Goal, Wanted, Findings) :-
    setup_call_cleanup(load(Facts, Scales, Laws, Wanted),
                       once(findings(Goal, Wanted, Findings)),
                       forget).

load(Facts, Scales, Laws, Wanted) :-
    forall(element(Name-Arity, Wanted), assertz(own(Name/Arity))),
    forall(( element(Data, Facts), decode_term(Data, Fact) ), assertz(fact(Fact))),
    forall(element(Scale, Scales), assertz(scale(Scale))),
    forall(element(Law, Laws), load_law(Law)).

load_law(Law) :-
    decode_ranged(Law, Clause, _, Ranges),
    (   Clause = (Head :- Body)
    ->  true
    ;   Head = Clause, Body = true
    ),
    core(Body, Head, Goals, []),
    assertz(law(Head, Goals, Ranges)).

forget :-
    abolish_module_tables(intension_witness),
    retractall(fact(_)),
    retractall(law(_, _, _)),
    retractall(scale(_)),
    retractall(own(_)).

findings(Goal, Wanted, Bindings-Facts) :-
    \+ holds(impossible),
    decode_ranged(Goal, Term, Names, Ranges),
    core(Term, [], Goals, []),
    findall(Data,
            ( element(Name-Arity, Wanted), functor(Fact, Name, Arity), holds(Fact),
              encode_term(Fact, Data)
            ),
            Facts),
    findall(Found, ( solve(Goals, Ranges), bindings(Names, Found) ), Solutions),
    msort(Solutions, [Bindings|_]).

bindings(Names, Bindings) :-
    findall(Name-Data, ( element(Name=Value, Names), nonvar(Value), encode_term(Value, Data) ),
            Unsorted),
    msort(Unsorted, Bindings).

decode_ranged(Data-Named, Term, Names, Ranges) :-
    decode_term(Data, Term, Names),
    ranges(Named, Names, Ranges).

ranges([], _, []).
ranges([Name-Data|Named], Names, [Variable-Values|Ranges]) :-
    memberchk(Name=Variable, Names),
    decode_term(list-Data, Values),
    ranges(Named, Names, Ranges).

%   core(+Goal, +Outside)// reduces a goal to a list of atom/1, equal/2, either/2 and
%   wait(Variables, Check). Outside is the rest of the clause: a variable not in it is local.

core(true, _) --> !.
core((A, B), Outside) --> !, core(A, Outside-B), core(B, Outside-A).
core((A ; B), Outside) -->
    !,
    { core(A, Outside-B, Left, []), core(B, Outside-A, Right, []) },
    [either(Left, Right)].
core(\+ Goal, Outside) -->
    !,
    { core(Goal, Outside, Goals, []), shared(Goal, Outside, Shared) },
    [wait(Shared, none(Goals))].
core(aggregate_all(count, Goal, Count), Outside) -->
    !,
    { core(Goal, Outside-Count, Goals, []), shared(Goal, Outside-Count, Shared) },
    [wait(Shared, count(Goals, Count))].
core(A = B, _) --> !, [equal(A, B)].
core(A \= B, _) --> !, [wait(A-B, none([equal(A, B)]))].
core(Result is Expression, _) --> !, [wait(Expression, result(Result, Expression))].
core(Goal, _) -->
    { Goal =.. [Operator, A, B], memberchk(Operator, [<, >, =<, >=, =:=, =\=]) },
    !,
    [wait(A-B, compare(Operator, A, B))].
core(Goal, Outside) -->
    { functor(Goal, Name, Arity), \+ own(Name/Arity), means(Goal, Plain) },
    !,
    core(Plain, Outside).
core(Goal, _) --> [atom(Goal)].

means(forall(Case, Goal), \+ (Case, \+ Goal)).
means(not(Goal), \+ Goal).
means(false, \+ true).
means(fail, \+ true).
means(A == B, A = B).
means(A \== B, A \= B).
means(dif(A, B), A \= B).
means(member(_, []), false).
means(member(Item, [First|Rest]), ( Item = First ; member(Item, Rest) )).

shared(Goal, Outside, Shared) :-
    term_variables(Outside, Outer),
    term_variables(Outer-Goal, All),
    after(Outer, All, Local),
    term_variables(Local-Goal, LocalFirst),
    after(Local, LocalFirst, Shared).

after([], Rest, Rest).
after([_|Prefix], [_|List], Rest) :- after(Prefix, List, Rest).

%   holds(?Atom): the ground atoms that are true. Tabling ends left recursion and cycles.

holds(Atom) :-
    (   fact(Atom)
    ;   law(Atom, Goals, Ranges),
        solve(Goals, Ranges),
        bind_all(Atom, Ranges)
    ),
    \+ excepted(Atom).
holds(chain(Relation, First, Last)) :-
    \+ own(chain/3),
    Step =.. [Relation, First, Next],
    holds(Step),
    ( Last = Next ; holds(chain(Relation, Next, Last)) ).

excepted(Atom) :-
    law(-Atom, Goals, Ranges),
    solve(Goals, Ranges).

solve([], _).
solve([First|Others], Ranges) :-
    (   first_ready([First|Others], check, Goal, Rest)
    ->  run(Goal, Rest, Ranges)
    ;   first_ready([First|Others], generator, Goal, Rest)
    ->  run(Goal, Rest, Ranges)
    ;   ( First = wait(Needed, _) -> true ; Needed = First ),
        bind_all(Needed, Ranges),
        run(First, Others, Ranges)
    ).

first_ready([First|Others], Kind, Goal, Rest) :-
    (   ready(First, Kind)
    ->  Goal = First, Rest = Others
    ;   Rest = [First|Later],
        first_ready(Others, Kind, Goal, Later)
    ).

ready(wait(Needed, _), check) :- ground(Needed).
ready(equal(A, B), check) :- ( nonvar(A) -> true ; nonvar(B) ).
ready(atom(_), generator).
ready(either(_, _), generator).

run(atom(Atom), Rest, Ranges) :- holds(Atom), solve(Rest, Ranges).
run(equal(Same, Same), Rest, Ranges) :- solve(Rest, Ranges).
run(wait(_, Check), Rest, Ranges) :- check(Check, Ranges), solve(Rest, Ranges).
run(either(Left, Right), Rest, Ranges) :-
    ( Branch = Left ; Branch = Right ),
    joined(Branch, Rest, Goals),
    solve(Goals, Ranges).

check(none(Goals), Ranges) :-
    \+ solve(Goals, Ranges).
check(count(Goals, Count), Ranges) :-
    term_variables(Goals, Local),
    findall(Local, ( solve(Goals, Ranges), numbervars(Local, 0, _) ), Solutions),
    sort(Solutions, Distinct),
    length(Distinct, Count).
check(result(Result, Expression), _) :-
    magnitude(Expression, Value),
    ( var(Result) -> Result = Value ; number(Result), Result =:= Value ).
check(compare(Operator, A, B), _) :-
    (   magnitude(A, Left), magnitude(B, Right)
    ->  true
    ;   once(( scale(Values), rank(Values, A, Left), rank(Values, B, Right) ))
    ),
    call(Operator, Left, Right).

% A name such as e or random is only a name.
magnitude(Expression, Value) :-
    numeric(Expression),
    catch(Value is Expression, error(_, _), fail).

numeric(Expression) :- number(Expression), !.
numeric(Expression) :- compound(Expression), forall(arg(_, Expression, Part), numeric(Part)).

rank([Value|_], Value, 0) :- !.
rank([_|Values], Value, Rank) :- rank(Values, Value, Below), Rank is Below + 1.

bind_all(Term, Ranges) :-
    (   term_variables(Term, [Variable|_])
    ->  once(( element(Known-Values, Ranges), Known == Variable )),
        element(Variable, Values),
        bind_all(Term, Ranges)
    ;   true
    ).

% Loading library(lists) for these two would take longer than most checks do.
element(Item, [First|Rest]) :- ( Item = First ; element(Item, Rest) ).

joined([], Rest, Rest).
joined([First|Others], Rest, [First|Joined]) :- joined(Others, Rest, Joined).
