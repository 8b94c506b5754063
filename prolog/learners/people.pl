% The default learner of `intension curve`. Its parameters were fitted to the answers that people
% gave in list 1 of Piantadosi, Tenenbaum and Goodman (2016), "The logical primitives of thought":
%
%     intension fit trials_list1.csv --language first-order -o people.pl

language('first-order').

parameter(noise,0.405).
parameter(base_rate,0.09796).
parameter(memory,0.3296).
parameter(lapse,0.4939).
parameter(bias,-0.3479).
parameter(reliance,2.735).
parameter(specificity,1.916).

weight(everything,0.003064).
weight(nothing,0.1424).
weight(feature,2.077).
weight(extreme,1.095).
weight(middle,0.4998).
weight(threshold,0.25).
weight(not,0.2875).
weight(and,0.9874).
weight(or,0.4666).
weight(implies,0.09542).
weight(xor,0.1346).
weight(iff,0.2497).
weight(some_other,0.3026).
weight(every_other,0.2577).
weight(one_other,0.01611).
weight(some,2.0).
weight(every,0.3614).
weight(one,0.0437).
weight(same,8.0).
weight(level,1.921).
weight(below,0.6496).
weight(above,6.044).
weight(at_most,6.357).
weight(at_least,2.854).
weight(identical,0.6015).
weight(overlapping,0.009323).
weight(describe,0.002057).
weight(body_not,0.9506).
weight(body_and,1.0).
weight(body_or,0.1607).
weight(body_implies,0.0122).
weight(some_third,0.2106).
