% A reconstruction in the spirit of Tenenbaum and Niyogi's experiments, shown in Kemp's "Learning
% relational theories": the slides' figure is lost, so this world is our own.
% Two kinds of block. Each lights up only its own kind.

block(a). block(b). block(c). block(d). block(e). block(f).
block(g). block(h). block(i). block(j).

% A block cannot be touched to itself.
missing(activates(X, X)).

activates(a,d). activates(a,e). activates(a,f). activates(a,i).
activates(b,c). activates(b,g). activates(b,h). activates(b,j).
activates(c,b). activates(c,g). activates(c,h). activates(c,j).
activates(d,a). activates(d,e). activates(d,f). activates(d,i).
activates(e,a). activates(e,d). activates(e,f). activates(e,i).
activates(f,a). activates(f,d). activates(f,e). activates(f,i).
activates(g,b). activates(g,c). activates(g,h). activates(g,j).
activates(h,b). activates(h,c). activates(h,g). activates(h,j).
activates(i,a). activates(i,d). activates(i,e). activates(i,f).
activates(j,b). activates(j,c). activates(j,g). activates(j,h).
