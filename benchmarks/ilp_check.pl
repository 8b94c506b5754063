/** <module> Running a learned program in plain SWI-Prolog

    swipl ilp_check.pl -- BACKGROUND EXAMPLES PROGRAM

prints the program's literals, its wrong labels and the number of examples.
*/

:- initialization(main, main).
:- op(500, fy, #).
:- dynamic pos/1, neg/1.

% Aleph's declarations have no effect here.
modeh(_, _).
modeb(_, _).
mode(_, _).
determination(_, _).
set(_, _).

main([Background, Examples, Program]) :-
    load_files([Background, Examples], []),
    read_file_to_terms(Program, Clauses, []),
    maplist(assertz, Clauses),
    aggregate_all(sum(Size), (member(Clause, Clauses), literal_count(Clause, Size)), Literals),
    aggregate_all(count, (pos(Fact), \+ follows(Fact) ; neg(Fact), follows(Fact)), Errors),
    aggregate_all(count, (pos(_) ; neg(_)), Total),
    format("~d ~d ~d~n", [Literals, Errors, Total]).

literal_count((_ :- Body), Count) :-
    !,
    comma_list(Body, Goals),
    length([_|Goals], Count).
literal_count(_, 1).

follows(Fact) :-
    catch(call_with_inference_limit(Fact, 10 000 000, Result), _, fail),
    !,
    Result \== inference_limit_exceeded.
