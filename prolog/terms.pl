:- module(intension_terms,
          [ encode_term/2,
            encode_term/3,
            decode_term/2,
            decode_term/3,
            input_error/2,
            describe_error/2
          ]).

/** <module> Terms and errors as plain data for Python

Janus passes atoms, numbers, lists and pairs, so any other term is spelled with those:

  - var-Name, string-Text, list-Items and struct-[Name|Arguments];
  - [Name|Constants], a quick form for the flat facts that make up most data.
*/

%!  encode_term(+Term, -Data) is det.
%!  encode_term(+Term, +Names, -Data) is det.
%
%   Data spells Term. Names is a list of Name=Variable; other variables become _1, _2, ...

encode_term(Term, Data) :-
    encode_term(Term, [], Data).

encode_term(Term, _, Data) :-
    ground(Term),
    !,
    encode(Term, [], Data).
encode_term(Term, Names0, Data) :-
    term_variables(Term, Variables),
    name_variables(Variables, 1, Names0, Names),
    encode(Term, Names, Data).

name_variables([], _, Names, Names).
name_variables([Variable|Variables], Number, Names0, Names) :-
    (   variable_name(Names0, Variable, _)
    ->  name_variables(Variables, Number, Names0, Names)
    ;   atom_concat('_', Number, Name),
        Next is Number + 1,
        (   memberchk(Name=_, Names0)
        ->  name_variables([Variable|Variables], Next, Names0, Names)
        ;   name_variables(Variables, Next, [Name=Variable|Names0], Names)
        )
    ).

variable_name([Name0=Known|Names], Variable, Name) :-
    (   Known == Variable
    ->  Name = Name0
    ;   variable_name(Names, Variable, Name)
    ).

encode(Term, Names, Data) :-
    (   var(Term)
    ->  variable_name(Names, Term, Name),
        Data = var-Name
    ;   constant(Term)
    ->  Data = Term
    ;   string(Term)
    ->  Data = string-Term
    ;   is_list(Term)
    ->  encode_all(Term, Names, Items),
        Data = list-Items
    ;   compound(Term),
        compound_name_arguments(Term, Name, Arguments),
        atom(Name)
    ->  (   constants(Arguments)
        ->  Data = [Name|Arguments]
        ;   encode_all(Arguments, Names, Parts),
            Data = struct-[Name|Parts]
        )
    ;   input_error("~q is not an atom, number, string, list or compound term", [Term])
    ).

encode_all([], _, []).
encode_all([Term|Terms], Names, [Data|Rest]) :-
    encode(Term, Names, Data),
    encode_all(Terms, Names, Rest).

constants([]).
constants([Term|Terms]) :-
    constant(Term),
    constants(Terms).

constant(Term) :- atom(Term), !.
constant(Term) :- integer(Term), !.
constant(Term) :- float(Term).

%!  decode_term(+Data, -Term) is det.
%!  decode_term(+Data, -Term, -Names) is det.
%
%   Term is what Data spells, and Names lists its variables as Name=Variable.

decode_term(Data, Term) :-
    decode(Data, Term, [], _).

decode_term(Data, Term, Names) :-
    decode(Data, Term, [], Names).

decode(Kind-Content, Term, Names0, Names) :-
    !,
    decode(Kind, Content, Term, Names0, Names).
decode([Name|Constants], Term, Names, Names) :-
    !,
    Term =.. [Name|Constants].
decode(Constant, Constant, Names, Names).

decode(var, Name, Variable, Names0, Names) :-
    (   memberchk(Name=Known, Names0)
    ->  Variable = Known,
        Names = Names0
    ;   Names = [Name=Variable|Names0]
    ).
decode(string, Text, String, Names, Names) :-
    atom_string(Text, String).
decode(list, Items, List, Names0, Names) :-
    decode_all(Items, List, Names0, Names).
decode(struct, [Name|Parts], Term, Names0, Names) :-
    decode_all(Parts, Arguments, Names0, Names),
    Term =.. [Name|Arguments].

decode_all([], [], Names, Names).
decode_all([Data|Rest], [Term|Terms], Names0, Names) :-
    decode(Data, Term, Names0, Names1),
    decode_all(Rest, Terms, Names1, Names).

%!  input_error(+Format, +Arguments)
%
%   Throw the error that reaches Python as an InputError with this message.

input_error(Format, Arguments) :-
    format(string(Cause), Format, Arguments),
    throw(input_error(Cause)).

%!  describe_error(+Error, -Description) is det.
%
%   Description tells Python which exception to raise. Line 0 means that none is known.

describe_error(input_error(Cause), [input, Cause, 0]) :- !.
describe_error(input_error(Cause, Line), [input, Cause, Line]) :- !.
describe_error(error(python_error('KeyboardInterrupt', _), _), [interrupt]) :- !.
describe_error(unwind(keyboard_interrupt), [interrupt]) :- !.
describe_error(_, [other]).
