% A reconstruction in the spirit of Tenenbaum and Niyogi's experiments, shown in Kemp's "Learning
% relational theories": the slides' figure is lost, so this world is our own.
% Three kinds of block. The first lights up the second, and the second the third.

block(a). block(b). block(c). block(d). block(e). block(f).
block(g). block(h). block(i). block(j). block(k). block(l).

activates(a,b). activates(a,d). activates(a,h). activates(a,l).
activates(b,c). activates(b,f). activates(b,i). activates(b,j).
activates(d,c). activates(d,f). activates(d,i). activates(d,j).
activates(e,b). activates(e,d). activates(e,h). activates(e,l).
activates(g,b). activates(g,d). activates(g,h). activates(g,l).
activates(h,c). activates(h,f). activates(h,i). activates(h,j).
activates(k,b). activates(k,d). activates(k,h). activates(k,l).
activates(l,c). activates(l,f). activates(l,i). activates(l,j).
