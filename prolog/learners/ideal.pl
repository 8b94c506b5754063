% An ideal learner: it trusts every label, forgets nothing, never guesses, and takes the grammar's
% own weights for its prior. Those are the defaults for whatever a file of parameters leaves out.

language('first-order').
