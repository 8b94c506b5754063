:- module(intension_printer, [term_texts/3, term_text/3]).

/** <module> Writing terms as people write clauses

Goals are set off by spaces and arguments are not: `son(X,Y) :- parent(Y,X), \+ female(X)`.
*/

:- use_module(terms, [decode_term/3]).

%!  term_texts(+Encoded:list, +End, -Texts:list) is det.
%
%   Texts has each encoded term on one line, followed by End.

term_texts([], _, []).
term_texts([Data|Rest], End, [Text|Texts]) :-
    decode_term(Data, Term, Names),
    term_text(Term, Names, Bare),
    ended(Bare, End, Text),
    term_texts(Rest, End, Texts).

% A full stop straight after a symbol would be read as part of it.
ended(Bare, End, Text) :-
    (   End \== '', sub_atom(Bare, _, 1, 0, Last), char_type(Last, prolog_symbol)
    ->  format(string(Text), "~w ~w", [Bare, End])
    ;   string_concat(Bare, End, Text)
    ).

%!  term_text(+Term, +Names, -Text:string) is det.
%
%   Text reads back as Term. Names is a list of Name=Variable; a name that starts with an
%   underscore and is used once is written `_`.

term_text(Term, Names0, Text) :-
    term_singletons(Term, Singletons),
    shown_names(Names0, Singletons, Names),
    Options = [quoted(true), variable_names(Names), module(system)],
    with_output_to(string(Text), goal(Term, 1200, Options)).

shown_names([], _, []).
shown_names([Name=Variable|Names0], Singletons, [Shown=Variable|Names]) :-
    (   sub_atom(Name, 0, 1, _, '_'), among(Singletons, Variable)
    ->  Shown = '_'
    ;   Shown = Name
    ),
    shown_names(Names0, Singletons, Names).

among([First|Rest], Variable) :-
    ( First == Variable -> true ; among(Rest, Variable) ).

goal(Term, Room, Options) :-
    (   compound(Term), layout(Term, Priority, Pieces)
    ->  (   Priority > Room
        ->  write('('), pieces(Pieces, Options), write(')')
        ;   pieces(Pieces, Options)
        )
    ;   atom(Term), current_op(_, _, system:Term), Room < 1200
    ->  format("(~q)", [Term])
    ;   write_term(Term, [priority(Room)|Options])
    ).

pieces([], _).
pieces([Piece|Pieces], Options) :-
    (   Piece = Term/Room
    ->  goal(Term, Room, Options)
    ;   write(Piece)
    ),
    pieces(Pieces, Options).

% layout(+Term, -Priority, -Pieces): each piece is text, or Subterm/HighestPriorityWithoutBrackets.
layout((Head :- Body), 1200, [Head/1199, ' :- ', Body/1000]).
layout((:- Goal), 1200, [':- ', Goal/1199]).
layout((A, B), 1000, [A/999, ', ', B/1000]).
layout((A ; B), 1100, [A/1099, ' ; ', B/1100]).
layout((A -> B), 1050, [A/1049, ' -> ', B/1050]).
layout(\+ Goal, 900, ['\\+ ', Goal/900]).
layout(forall(Case, Goal), 0, ['forall(', Case/999, ', ', Goal/999, ')']).
layout(aggregate_all(Kind, Goal, Result), 0,
       ['aggregate_all(', Kind/999, ', ', Goal/999, ', ', Result/999, ')']).
layout(Comparison, 700, [Left/699, ' ', Operator, ' ', Right/699]) :-
    compound_name_arguments(Comparison, Operator, [Left, Right]),
    current_op(700, xfx, system:Operator).
