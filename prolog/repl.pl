:- module(intension_repl, [toplevel/2, provide/3]).

/** <module> The toplevel, and its bridge to the Python session

Queries run in the module `session`, so that a learned member/2 cannot replace the one that
Intension's own modules call. Each command and each learned predicate there is one clause that hands
its goal to Python, and unifies it with the instances that come back.
*/

:- use_module(terms, [decode_term/2, encode_term/3]).

:- dynamic provided/2.

%!  toplevel(+Bridge, -Errors:integer) is det.
%
%   Answer queries until the input ends. Errors counts those from a pipe that raised one.

toplevel(Bridge, Errors) :-
    nb_setval(intension_bridge, Bridge),
    nb_setval(intension_names, no_query),
    set_prolog_flag(answer_write_options, [quoted(true), portray(true), spacing(next_argument)]),
    set_stream(user_output, encoding(utf8)),
    set_stream(user_input, encoding(utf8)),
    module(session),
    take_interrupts,
    (   stream_property(user_input, tty(true))
    ->  interact,
        Errors = 0
    ;   prompt(_, ''),
        answer_pipe(0, Errors)
    ).

interact :-
    set_prolog_flag(toplevel_prompt, '~! ?- '),
    set_prolog_flag(debug_on_error, false),
    set_prolog_flag(backtrace, false),
    asserta(( user:expand_query(Goal, Goal, Names, Names) :- start_query(Names) )),
    '$toplevel':setup_interactive,
    prolog.

% Python needs the names of the query's variables. They are gone once the toplevel backtracks.
start_query(Names) :-
    b_setval(intension_names, Names).

%!  provide(+Predicates:list, +Commands:list, -Refused:list) is det.
%
%   Define each Name-Arity in `session`, in place of those provided before. Refused has the
%   Predicates whose names belong to Prolog itself or to one of the Commands.

provide(Predicates, Commands, Refused) :-
    forall(( provided(Name, Arity), \+ memberchk(Name-Arity, Commands) ), withdraw(Name, Arity)),
    partition(taken(Commands), Predicates, Refused, Free),
    forall(( member(Name-Arity, Commands) ; member(Name-Arity, Free) ), define(Name, Arity)).

taken(Commands, Predicate) :- memberchk(Predicate, Commands), !.
taken(_, Name-Arity) :- current_predicate(system:Name/Arity).

withdraw(Name, Arity) :-
    retractall(provided(Name, Arity)),
    abolish(session:Name/Arity).

define(Name, Arity) :- provided(Name, Arity), !.
define(Name, Arity) :-
    functor(Head, Name, Arity),
    abolish(session:Name/Arity),
    assertz(( session:Head :- intension_repl:solve(Head) )),
    compile_predicates([session:Name/Arity]),
    assertz(provided(Name, Arity)).

%   Calling Python

solve(Goal) :-
    b_getval(intension_names, Names),
    encode_term(Goal, Names, Data),
    python(solve(Data), Instances),
    instance(Instances, Goal).

% The last instance leaves no choice point, so that the toplevel does not ask for more.
instance(Instances, Goal) :-
    repeat,
    python(advance(Instances), Reply),
    (   Reply = more-Data
    ->  true
    ;   !,
        Reply = last-Data
    ),
    decode_term(Data, Goal).

python(Call, Reply) :-
    nb_getval(intension_bridge, Bridge),
    flush_output(user_output),
    call_cleanup(py_call(Bridge:Call, Outcome), take_interrupts),
    (   Outcome = error-Message
    ->  throw(error(intension(Message), _))
    ;   Reply = Outcome
    ).

% Python takes Ctrl-C while it works, so Prolog has to take it back afterwards.
take_interrupts :-
    on_signal(int, _, default),
    on_signal(int, _, intension_repl:interrupt).

% An exception while the toplevel reads a line would end it.
interrupt(_Signal) :-
    (   b_getval(intension_names, no_query)
    ->  format("~N% No query is running. Ctrl-U clears the line and Ctrl-D leaves.~n")
    ;   throw(error(intension('Interrupted'), _))
    ).

:- multifile prolog:message//1.

prolog:message(error(intension(Message), _)) --> ['~w'-[Message]].
prolog:message(error(permission_error(_, static_procedure, session:Name/Arity), _)) -->
    ['~q belongs to the model: change it with add_law/1 or retract_law/1'-[Name/Arity]].
prolog:message(unhandled_exception(error(Fault, Context))) -->
    prolog:translate_message(error(Fault, Context)).

%   Queries from a pipe, where nobody can press `;` for the next answer

answer_pipe(Errors0, Errors) :-
    catch(answer_next(Outcome), error(Fault, _),
          ( print_message(error, error(Fault, _)), Outcome = error )),
    (   Outcome == end_of_file
    ->  Errors = Errors0
    ;   ( Outcome == error -> Errors1 is Errors0 + 1 ; Errors1 = Errors0 ),
        answer_pipe(Errors1, Errors)
    ).

answer_next(Outcome) :-
    read_term(user_input, Goal, [variable_names(Names), module(session)]),
    (   memberchk(Goal, [end_of_file, halt]), nonvar(Goal)
    ->  Outcome = end_of_file
    ;   \+ \+ answer(Goal, Names),
        Outcome = answered
    ).

answer(Goal, Names) :-
    start_query(Names),
    (   call_nth(call_cleanup(session:Goal, Last = true), Count),
        \+ \+ write_bindings(Names),
        (   Last == true
        ->  format(".~n~n")
        ;   Count == 1000
        ->  format(" ;~n% Stopped at 1,000 answers: forall/2 goes through them all.~n~n")
        ;   format(" ;~n"),
            fail
        )
    ->  true
    ;   format("false.~n~n")
    ).

write_bindings(Names) :-
    current_prolog_flag(answer_write_options, Options),
    include(shown, Names, Bound),
    numbervars(Bound, 0, _, [singletons(true), attvar(skip)]),
    findall(Text,
            ( member(Name=Value, Bound),
              format(string(Text), "~w = ~W",
                     [Name, Value, [priority(699), numbervars(true)|Options]])
            ),
            Texts),
    (   Texts == []
    ->  write(true)
    ;   atomic_list_concat(Texts, ',\n', Bindings),
        write(Bindings)
    ).

shown(Name=Value) :-
    nonvar(Value),
    \+ sub_atom(Name, 0, 1, _, '_').
