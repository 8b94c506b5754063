% The default learner of `intension curve`. Its parameters were fitted to the answers that people
% gave in list 1 of Piantadosi, Tenenbaum and Goodman (2016), "The logical primitives of thought":
%
%     intension fit trials_list1.csv --language first-order -o people.pl

language('first-order').

parameter(noise,0.3972).
parameter(base_rate,0.0871).
parameter(memory,0.3182).
parameter(lapse,0.4992).
parameter(bias,-0.3466).
parameter(reliance,2.725).
parameter(specificity,1.912).

weight(everything,0.003574).
weight(nothing,0.1602).
weight(feature,2.204).
weight(extreme,1.176).
weight(middle,0.4902).
weight(threshold,0.25).
weight(not,0.2709).
weight(and,0.9571).
weight(or,0.47).
weight(implies,0.08692).
weight(xor,0.1544).
weight(iff,0.2311).
weight(some_other,2.626).
weight(every_other,2.548).
weight(one_other,0.1868).
weight(some,2.0).
weight(every,0.2708).
weight(one,0.01596).
weight(same,14.7).
weight(level,4.392).
weight(below,0.8722).
weight(above,10.46).
weight(at_most,11.09).
weight(at_least,5.808).
weight(identical,0.9967).
weight(overlapping,0.05063).
weight(describe,0.002052).
weight(body_not,0.9683).
weight(body_and,1.0).
weight(body_or,0.2233).
weight(body_implies,0.008302).
weight(some_third,14.62).
