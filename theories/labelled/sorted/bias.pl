enable_recursion.

head_pred(sorted,1).
body_pred(head,2).
body_pred(tail,2).
body_pred(empty,1).
body_pred(at_most,2).

type(sorted,(list,)).
type(head,(list,item)).
type(tail,(list,list)).
type(empty,(list,)).
type(at_most,(item,item)).

direction(sorted,(in,)).
direction(head,(in,out)).
direction(tail,(in,out)).
direction(empty,(in,)).
direction(at_most,(in,in)).
