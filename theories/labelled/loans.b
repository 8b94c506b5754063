% Which loans were repaid? An Aleph task: the examples are in loans.f and loans.n.

:- modeh(1, repaid(+loan)).
:- modeb(1, purpose(+loan, #purpose)).
:- modeb(1, income(+loan, -thousands)).
:- modeb(1, at_least(+thousands, #thousands)).

:- determination(repaid/1, purpose/2).
:- determination(repaid/1, income/2).
:- determination(repaid/1, at_least/2).

at_least(Value, Bound) :- number(Bound), !, Value >= Bound.
at_least(Value, Value).

purpose(loan1,house). purpose(loan2,house). purpose(loan3,house). purpose(loan4,car).
purpose(loan5,boat). purpose(loan6,house). purpose(loan7,car). purpose(loan8,car).
purpose(loan9,boat). purpose(loan10,boat). purpose(loan11,car). purpose(loan12,boat).
purpose(loan13,car). purpose(loan14,house). purpose(loan15,boat). purpose(loan16,house).
purpose(loan17,boat). purpose(loan18,car). purpose(loan19,boat). purpose(loan20,car).
purpose(loan21,boat). purpose(loan22,car). purpose(loan23,boat). purpose(loan24,car).
purpose(loan25,house). purpose(loan26,boat). purpose(loan27,house). purpose(loan28,house).
purpose(loan29,boat). purpose(loan30,car). purpose(loan31,boat). purpose(loan32,car).
purpose(loan33,boat). purpose(loan34,boat). purpose(loan35,boat). purpose(loan36,car).

income(loan1,87). income(loan2,47). income(loan3,78). income(loan4,75).
income(loan5,63). income(loan6,27). income(loan7,18). income(loan8,70).
income(loan9,15). income(loan10,72). income(loan11,44). income(loan12,28).
income(loan13,18). income(loan14,18). income(loan15,84). income(loan16,63).
income(loan17,42). income(loan18,18). income(loan19,43). income(loan20,78).
income(loan21,44). income(loan22,44). income(loan23,43). income(loan24,52).
income(loan25,68). income(loan26,27). income(loan27,52). income(loan28,57).
income(loan29,79). income(loan30,79). income(loan31,39). income(loan32,51).
income(loan33,78). income(loan34,65). income(loan35,19). income(loan36,46).
