:- module(intension_reader, [sentences/4]).

/** <module> Reading users' text as terms

consult/1 would run directives, and would go on past a syntax error without the clause. This
reader runs nothing, and stops at the first error with its line.
*/

:- use_module(terms, [encode_term/3, input_error/2]).

%!  sentences(+Text, +Operators, +MaxNesting, -Sentences) is det.
%
%   Sentences holds Data-Line for each term of Text. Operators, each -(Priority, Type, Name), and
%   the text's own op/3 directives go into a module that lasts only as long as this call.

sentences(Text, Operators, MaxNesting, Sentences) :-
    in_temporary_module(Module, set_module(Module:base(system)),
                        intension_reader:read_in(Module, Text, Operators, MaxNesting, Sentences)).

read_in(Module, Text, Operators, MaxNesting, Sentences) :-
    declare_all(Operators, Module),
    setup_call_cleanup(open_string(Text, Stream),
                       read_all(Stream, Module, MaxNesting, Sentences),
                       close(Stream)).

declare_all([], _).
declare_all([-(Priority, Type, Name)|Operators], Module) :-
    op(Priority, Type, Module:Name),
    declare_all(Operators, Module).

read_all(Stream, Module, MaxNesting, Sentences) :-
    catch(read_sentence(Stream, Module, Term, Names, Line), error(Fault, Where),
          unreadable(Fault, Where, Stream)),
    (   Term \== end_of_file
    ->  catch(accept(Term, Names, Module, MaxNesting, Data), input_error(Cause),
              throw(input_error(Cause, Line))),
        Sentences = [Data-Line|Rest],
        read_all(Stream, Module, MaxNesting, Rest)
    ;   at_end_of_stream(Stream)
    ->  Sentences = []
    ;   read_all(Stream, Module, MaxNesting, Sentences)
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

accept(Term, Names, Module, MaxNesting, Data) :-
    (   within_nesting(Term, MaxNesting)
    ->  true
    ;   input_error("a term is nested past the limit of ~d levels", [MaxNesting])
    ),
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

within_nesting(Term, Levels) :-
    (   \+ compound(Term)
    ->  true
    ;   Levels > 0,
        Below is Levels - 1,
        (   is_list(Term)
        ->  Parts = Term
        ;   compound_name_arguments(Term, _, Parts)
        ),
        all_within_nesting(Parts, Below)
    ).

all_within_nesting([], _).
all_within_nesting([Term|Terms], Levels) :-
    within_nesting(Term, Levels),
    all_within_nesting(Terms, Levels).
