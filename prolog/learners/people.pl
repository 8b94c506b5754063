% The default learner of `intension curve`. Its parameters were fitted to the answers that people
% gave in list 1 of Piantadosi, Tenenbaum and Goodman (2016), "The logical primitives of thought":
%
%     intension fit trials_list1.csv --language first-order -o people.pl

language('first-order').

parameter(noise,0.405).
parameter(base_rate,0.09795).
parameter(memory,0.3296).
parameter(lapse,0.494).
parameter(bias,-0.3479).
parameter(reliance,2.735).
parameter(specificity,1.916).

weight(everything,0.003065).
weight(nothing,0.1425).
weight(feature,2.077).
weight(extreme,1.095).
weight(middle,0.4996).
weight(threshold,0.25).
weight(not,0.2875).
weight(and,0.9876).
weight(or,0.4667).
weight(implies,0.09542).
weight(xor,0.1345).
weight(iff,0.2496).
weight(some_other,2.421).
weight(every_other,2.063).
weight(one_other,0.129).
weight(some,2.0).
weight(every,0.3612).
weight(one,0.04361).
weight(same,16.0).
weight(level,3.842).
weight(below,1.299).
weight(above,12.08).
weight(at_most,12.72).
weight(at_least,5.709).
weight(identical,1.203).
weight(overlapping,0.0187).
weight(describe,0.002058).
weight(body_not,0.9502).
weight(body_and,1.0).
weight(body_or,0.1608).
weight(body_implies,0.01222).
weight(some_third,13.48).
