:- module(intension_theory, [reserved/2]).

/** <module> What a saved theory must declare before plain Prolog loads it
*/

%!  reserved(+Predicates:list, -Reserved:list) is det.
%
%   Reserved has each [Name, Arity] that Prolog itself defines, such as length/2.

reserved(Predicates, Reserved) :-
    findall([Name, Arity],
            ( member([Name, Arity], Predicates),
              current_predicate(system:Name/Arity)
            ),
            Reserved).
