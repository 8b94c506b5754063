% A reconstruction in the spirit of Tenenbaum and Niyogi's experiments, shown in Kemp's "Learning
% relational theories": the slides' figure is lost, so this world is our own.
% Two kinds of block. One kind lights up the other, and nothing else happens.

block(a). block(b). block(c). block(d). block(e). block(f).
block(g). block(h). block(i). block(j).

activates(a,b). activates(a,e). activates(a,f). activates(a,h). activates(a,j).
activates(c,b). activates(c,e). activates(c,f). activates(c,h). activates(c,j).
activates(d,b). activates(d,e). activates(d,f). activates(d,h). activates(d,j).
activates(g,b). activates(g,e). activates(g,f). activates(g,h). activates(g,j).
activates(i,b). activates(i,e). activates(i,f). activates(i,h). activates(i,j).
