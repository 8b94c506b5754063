% The cheapest theory of some facts, among the clauses on offer.
% Input: observed(Fact); allowed(Fact) where it may be true; surplus(Fact) where that costs bits;
% cost(Clause, Weight); calls(Clause, Head, Called, Sign); order_cost(Count, Weight); and for each
% clause a rule that makes facts derived/1 or struck/1 if the clause is chosen/1.

#defined surplus/1.
#defined calls/4.
#defined order_cost/2.
#defined struck/1.

%% Clauses

{ chosen(Clause) } :- cost(Clause, _).

depends(Head, Called) :- chosen(Clause), calls(Clause, Head, Called, _).
depends(Head, Called) :- depends(Head, Middle), depends(Middle, Called).

% No predicate depends on its own negation.
:- chosen(Clause), calls(Clause, Head, Called, negated), depends(Called, Head).

%% What the theory makes true

% What an exception matches is false and supports nothing.
holds(Fact) :- derived(Fact), allowed(Fact), not struck(Fact).

:- derived(Fact), not allowed(Fact), not struck(Fact).
:- observed(Fact), not holds(Fact).

%% Unobserved facts

% The caller limits them without grounding again: it assumes padding, in binary, for the rest.
room(Count) :- Count = #count { Fact : surplus(Fact) }.
{ padding(2**Place) } :- room(Count), Place = 0..20, 2**Place <= Count.

:- room(Count),
   #sum { 1, Fact : surplus(Fact), holds(Fact); Size, padding : padding(Size) } > Count.

%% The prior

% The grammar prior's cost depends on the number of clauses too. Grounds to counts x clauses.
has_clauses(Count) :- order_cost(Count, _), Count { chosen(_) }.
:- order_cost(Count, _), not order_cost(Count + 1, _), Count + 1 { chosen(_) }.

% The only level: the prior's bits.
#minimize {
    Weight, clause, Clause : chosen(Clause), cost(Clause, Weight);
    Weight, order, Count : has_clauses(Count), order_cost(Count, Weight)
}.

#show chosen/1.
