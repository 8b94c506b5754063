% One observation of a new block, for a model of any of the blocks_*.pl worlds.
% Write neg(activates(x,b)). for a touch that does nothing.

activates(x,b).
