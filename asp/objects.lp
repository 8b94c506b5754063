% The objects of a world, whether it is a concept world or a relational one.
% They are 1, 2, ... with no gap, so assuming two atoms bounds a world's size from both sides.

#const fewest = 1.
#const most = 4.

slot(1..most).

object(1..fewest).
{ object(Object) } :- slot(Object), object(Object - 1).

other(Object, Other) :- object(Object), object(Other), Object != Other.

#show object/1.
