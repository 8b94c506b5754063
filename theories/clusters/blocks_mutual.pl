% A reconstruction in the spirit of Tenenbaum and Niyogi's experiments, shown in Kemp's "Learning
% relational theories": the slides' figure is lost, so this world is our own.
% Two kinds of block. Each lights up the other kind, as unlike poles attract.

block(a). block(b). block(c). block(d). block(e). block(f).
block(g). block(h). block(i). block(j).

activates(a,c). activates(a,d). activates(a,f). activates(a,g). activates(a,i).
activates(b,c). activates(b,d). activates(b,f). activates(b,g). activates(b,i).
activates(c,a). activates(c,b). activates(c,e). activates(c,h). activates(c,j).
activates(d,a). activates(d,b). activates(d,e). activates(d,h). activates(d,j).
activates(e,c). activates(e,d). activates(e,f). activates(e,g). activates(e,i).
activates(f,a). activates(f,b). activates(f,e). activates(f,h). activates(f,j).
activates(g,a). activates(g,b). activates(g,e). activates(g,h). activates(g,j).
activates(h,c). activates(h,d). activates(h,f). activates(h,g). activates(h,i).
activates(i,a). activates(i,b). activates(i,e). activates(i,h). activates(i,j).
activates(j,c). activates(j,d). activates(j,f). activates(j,g). activates(j,i).
