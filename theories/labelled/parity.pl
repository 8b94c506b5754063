% Two targets, best defined through each other.

pos(even(0)). neg(odd(0)).
neg(even(1)). pos(odd(1)).
pos(even(2)). neg(odd(2)).
neg(even(3)). pos(odd(3)).
pos(even(4)). neg(odd(4)).
neg(even(5)). pos(odd(5)).
pos(even(6)). neg(odd(6)).
neg(even(7)). pos(odd(7)).
pos(even(8)). neg(odd(8)).
neg(even(9)). pos(odd(9)).
pos(even(10)). neg(odd(10)).
neg(even(11)). pos(odd(11)).

next(0,1). next(1,2). next(2,3). next(3,4). next(4,5). next(5,6).
next(6,7). next(7,8). next(8,9). next(9,10). next(10,11).
