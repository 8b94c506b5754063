% Birds fly, unless they are penguins.

pos(flies(robin)).   pos(flies(wren)).    pos(flies(eagle)).   pos(flies(heron)).
pos(flies(swift)).   pos(flies(finch)).   pos(flies(raven)).   pos(flies(stork)).
neg(flies(emperor)). neg(flies(gentoo)).  neg(flies(cat)).     neg(flies(trout)).

bird(robin). bird(wren).  bird(eagle). bird(heron).   bird(swift).  bird(finch).
bird(raven). bird(stork). bird(owl).   bird(emperor). bird(gentoo). bird(adelie).
penguin(emperor). penguin(gentoo). penguin(adelie).
mammal(cat).
fish(trout).
