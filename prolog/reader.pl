:- module(intension_reader, [sentences/4]).

/** <module> Reading users' text as terms

consult/1 would run directives, and would go on past a syntax error without the clause. This
reader runs nothing, and stops at the first error with its line.
*/

:- use_module(terms, [encode_term/3, input_error/2]).

%!  sentences(+Text, +Operators, +Limits, -Sentences) is det.
%
%   Sentences holds Data-Line for each term of Text. Operators, each -(Priority, Type, Name), and
%   the text's own op/3 directives go into a module that lasts only as long as this call. Limits
%   is [Nesting, Width, Digits], where Width bounds a term's arguments and a sentence's variables.

sentences(Text, Operators, Limits, Sentences) :-
    in_temporary_module(Module, set_module(Module:base(system)),
                        intension_reader:read_in(Module, Text, Operators, Limits, Sentences)).

read_in(Module, Text, Operators, Limits, Sentences) :-
    declare_all(Operators, Module),
    setup_call_cleanup(open_string(Text, Stream),
                       read_all(Stream, Module, Limits, Sentences),
                       close(Stream)).

declare_all([], _).
declare_all([-(Priority, Type, Name)|Operators], Module) :-
    op(Priority, Type, Module:Name),
    declare_all(Operators, Module).

read_all(Stream, Module, Limits, Sentences) :-
    catch(read_sentence(Stream, Module, Term, Names, Line), error(Fault, Where),
          unreadable(Fault, Where, Stream)),
    (   Term \== end_of_file
    ->  catch(accept(Term, Names, Module, Limits, Data), input_error(Cause),
              throw(input_error(Cause, Line))),
        Sentences = [Data-Line|Rest],
        read_all(Stream, Module, Limits, Rest)
    ;   at_end_of_stream(Stream)
    ->  Sentences = []
    ;   read_all(Stream, Module, Limits, Sentences)
    ).

% Asking for the quasi quotations keeps read_term/3 from calling their parsers.
read_sentence(Stream, Module, Term, Names, Line) :-
    read_term(Stream, Term,
              [ module(Module), variable_names(Names), term_position(Position),
                quasi_quotations(Quotations), double_quotes(string)
              ]),
    stream_position_data(line_count, Position, Line),
    (   Quotations == []
    ->  true
    ;   throw(input_error("quasi quotations are not supported", Line))
    ).

unreadable(syntax_error(Kind), Where, Stream) :-
    !,
    (   arg(2, Where, Line), integer(Line), Line > 0
    ->  true
    ;   line_count(Stream, Line)
    ),
    message_to_string(error(syntax_error(Kind), _), Sentence),
    string_lower(Sentence, Message),
    throw(input_error(Message, Line)).
unreadable(resource_error(_), _, Stream) :-
    !,
    line_count(Stream, Line),
    throw(input_error("a term is too large or too deeply nested to read", Line)).
unreadable(Fault, Where, _) :-
    throw(error(Fault, Where)).

accept(Term, Names, Module, Limits, Data) :-
    Limits = [Nesting, Width, _],
    (   within_nesting(Term, Nesting, Limits)
    ->  true
    ;   input_error("a term is nested past the limit of ~d levels", [Nesting])
    ),
    term_variables(Term, Variables),
    check_width(Variables, Width, variables),
    (   subsumes_term((:- op(_, _, _)), Term)
    ->  declare(Term, Module)
    ;   true
    ),
    encode_term(Term, Names, Data).

% A name qualified with a module would let the operator outlive this text.
declare((:- op(Priority, Type, Names)), Module) :-
    (   ( atom(Names) ; is_list(Names), maplist(atom, Names) ),
        catch(op(Priority, Type, Module:Names), error(_, _), fail)
    ->  true
    ;   input_error("this op/3 directive declares no valid operator", [])
    ).

% Fails if Term is too deep, and throws if a part of it is too wide or too long a number.
within_nesting(Term, Levels, Limits) :-
    Limits = [_, Width, Digits],
    (   compound(Term)
    ->  Levels > 0,
        Below is Levels - 1,
        (   is_list(Term)
        ->  Parts = Term
        ;   compound_name_arguments(Term, _, Parts),
            check_width(Parts, Width, arguments)
        ),
        all_within_nesting(Parts, Below, Limits)
    ;   integer(Term),
        atom_length(Term, Length),
        Length > Digits
    ->  input_error("a number is past the limit of ~D digits", [Digits])
    ;   true
    ).

all_within_nesting([], _, _).
all_within_nesting([Term|Terms], Levels, Limits) :-
    within_nesting(Term, Levels, Limits),
    all_within_nesting(Terms, Levels, Limits).

check_width(Parts, Width, Kind) :-
    length(Parts, Count),
    (   Count =< Width
    ->  true
    ;   input_error("a term has ~D ~w, past the limit of ~D", [Count, Kind, Width])
    ).
