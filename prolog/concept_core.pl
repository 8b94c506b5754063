:- module(intension_concept_core,
          [ domain_dimension/3,
            domain_value/3,
            sort_member/3,
            fresh_variable/3,
            joined/3
          ]).

/** <module> What the concept modules share: the core language and domains

A formula is one of

  - truth(true), truth(false), not(F), join(Connective, F, G);
  - quantify(exists, Variable, F), quantify(forall, Variable, F);
  - compare(Operator, Term, Term);
  - hole(Nonterminal), in productions only.

A term is const(C), value(Variable, Term), count(Variables, F) or a variable, var(Index, Sort).
The sorts are `object`, `dimension`, `ordered` (the ordered dimensions) and `value`. Formulas are
ground, and var(0, object) is the object being labelled. `concepts/formula.py` has the same nodes.

A domain is a list of dimension(Name, Kind, Values), where Kind is `ordered` or `unordered`.
*/

%!  domain_dimension(+Domain, ?Name, ?Kind) is nondet.

domain_dimension(Domain, Name, Kind) :-
    member(dimension(Name, Kind, _), Domain).

%!  domain_value(+Domain, ?Name, ?Value) is nondet.

domain_value(Domain, Name, Value) :-
    member(dimension(Name, _, Values), Domain),
    member(Value, Values).

%!  sort_member(+Sort, +Domain, -Constant) is nondet.
%
%   Constant is each thing, once, that a variable of any sort but `object` ranges over.

sort_member(dimension, Domain, Name) :-
    domain_dimension(Domain, Name, _).
sort_member(ordered, Domain, Name) :-
    domain_dimension(Domain, Name, ordered).
sort_member(value, Domain, Value) :-
    findall(Each, domain_value(Domain, _, Each), All),
    sort(All, Values),
    member(Value, Values).

%!  fresh_variable(+Scope:list, +Sort, -Variable) is det.
%
%   Variable has the lowest index that none in Scope has. Low indices keep the evaluator's arrays
%   small, and let a recursive grammar come back to nonterminals that it has already reached.

fresh_variable(Scope, Sort, var(Index, Sort)) :-
    between(0, inf, Index),
    \+ memberchk(var(Index, _), Scope),
    !.

%!  joined(+Connective, +Formulas:list, -Formula) is det.
%
%   Formula is the conjunction (`and`) or disjunction (`or`) of Formulas.

joined(and, [], truth(true)) :- !.
joined(or, [], truth(false)) :- !.
joined(_, [Formula], Formula) :- !.
joined(Connective, [First|Rest], join(Connective, First, Formula)) :-
    joined(Connective, Rest, Formula).
