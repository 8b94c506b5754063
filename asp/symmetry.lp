% Of the many numberings of one world's objects, keep few, but always at least one.
%
% Take any world in which the statement is true. Number the constants first and, if `pinned`, then
% the objects that the statement is about, in order of first mention. The free objects that remain
% can be put in an order that an acyclic relation ascends; among such orders, one is greatest by
% the marks below. So the three parts are sound together.
%
% Input: variable(1..), the statement's outermost object variables; trait(1..traits, Object) and
% link(1..links, From, To), which any renumbering of the free objects must carry along.

#const named = 0.
#const traits = 0.
#const links = 0.

#defined variable/1.
#defined trait/2.
#defined link/3.

% Switches, which the caller sets by assumption.
{ sorted; pinned; ascends(1..links) }.


%%% Naming the statement's objects

{ names(Variable, Object) : slot(Object) } = 1 :- variable(Variable).
:- names(_, Object), not object(Object).

% Each variable names a constant, an object that an earlier one names, or the next object.
:- pinned,
   names(Variable, Object),
   Object > named + 1,
   not names(Earlier, Object - 1) : Earlier = 1..Variable - 1.

free(Object) :- object(Object), Object > named, not names(_, Object).
free(Object) :- object(Object), Object > named, not pinned.


%%% Ascending an acyclic relation

% The caller turns on `ascends` only for links whose steps it has proved to form no cycle.
step(From, To) :- ascends(Link), link(Link, From, To), From != To, From > named, To > named.
:- sorted, step(From, To), To < From, free(From), free(To).


%%% Sorting neighbours that could be swapped

% An object's marks are its traits, then its links with each earlier object in turn.
mark(Object, Trait) :- trait(Trait, Object).
mark(Object, traits + 2 * (links * (Earlier - 1) + Link) - 1) :-
    link(Link, Earlier, Object),
    Earlier < Object.
mark(Object, traits + 2 * (links * (Earlier - 1) + Link)) :-
    link(Link, Object, Earlier),
    Earlier < Object.

% Grounds to objects^2 x links atoms.
place(Object, 1..traits + 2 * links * (Object - 1)) :- slot(Object).

% No mark up to this place puts the object ahead of the next.
tied(Object, 0) :- sorted, free(Object), free(Object + 1), not step(Object, Object + 1).
tied(Object, Place) :- tied(Object, Place - 1), place(Object, Place), not mark(Object, Place).
tied(Object, Place) :- tied(Object, Place - 1), place(Object, Place), mark(Object + 1, Place).
:- tied(Object, Place - 1), place(Object, Place), not mark(Object, Place), mark(Object + 1, Place).
