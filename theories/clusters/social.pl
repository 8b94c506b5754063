% A reconstruction in the spirit of the social theory in Kemp's "Learning relational
% theories": the slides' figure is lost, so this world is our own.
% Professors advise graduates and undergraduates, graduates advise undergraduates, students make
% friends within their year, and each group has its own haunts. Nobody is labelled, and a few facts
% break the pattern.

person(ada). person(ben). person(cal). person(dora). person(eli). person(hugo).
person(ines). person(jon). person(kofi). person(lena). person(mei). person(noor).
place(bar). place(club). place(dorm). place(gym). place(lab). place(office).
place(senate). place(stadium).

advises(ada,ben). advises(ada,cal). advises(ada,dora). advises(ada,eli). advises(ada,ines).
advises(ada,jon). advises(ada,kofi). advises(ada,lena). advises(ada,mei).
advises(ben,cal). advises(ben,dora). advises(ben,eli). advises(ben,jon). advises(ben,lena).
advises(hugo,ben). advises(hugo,cal). advises(hugo,dora). advises(hugo,ines). advises(hugo,jon).
advises(hugo,kofi). advises(hugo,lena). advises(hugo,mei).
advises(ines,cal). advises(ines,dora). advises(ines,eli). advises(ines,jon). advises(ines,lena).
advises(ines,kofi).
advises(kofi,cal). advises(kofi,dora). advises(kofi,eli). advises(kofi,jon). advises(kofi,lena).
advises(mei,dora). advises(mei,eli). advises(mei,jon). advises(mei,lena).
advises(noor,cal). advises(noor,dora). advises(noor,eli). advises(noor,ines). advises(noor,jon).
advises(noor,kofi). advises(noor,lena). advises(noor,mei).

befriends(ben,ines). befriends(ben,kofi). befriends(ben,mei).
befriends(cal,dora). befriends(cal,eli). befriends(cal,jon).
befriends(dora,cal). befriends(dora,eli). befriends(dora,jon). befriends(dora,lena).
befriends(eli,cal). befriends(eli,dora). befriends(eli,jon). befriends(eli,lena).
befriends(ines,ben). befriends(ines,kofi). befriends(ines,mei).
befriends(jon,cal). befriends(jon,dora). befriends(jon,eli). befriends(jon,lena).
befriends(kofi,ben). befriends(kofi,ines). befriends(kofi,mei).
befriends(lena,dora). befriends(lena,eli). befriends(lena,jon).
befriends(mei,ben). befriends(mei,ines). befriends(mei,kofi).

frequents(ada,club). frequents(ada,lab). frequents(ada,office). frequents(ada,senate).
frequents(ben,bar). frequents(ben,gym). frequents(ben,lab). frequents(ben,office).
frequents(cal,bar). frequents(cal,dorm). frequents(cal,gym). frequents(cal,stadium).
frequents(dora,bar). frequents(dora,dorm). frequents(dora,gym). frequents(dora,stadium).
frequents(eli,bar). frequents(eli,dorm). frequents(eli,gym). frequents(eli,stadium).
frequents(hugo,club). frequents(hugo,lab). frequents(hugo,office). frequents(hugo,senate).
frequents(ines,bar). frequents(ines,gym). frequents(ines,lab). frequents(ines,office).
frequents(jon,bar). frequents(jon,dorm). frequents(jon,gym). frequents(jon,stadium).
frequents(kofi,bar). frequents(kofi,gym). frequents(kofi,lab). frequents(kofi,office).
frequents(lena,bar). frequents(lena,dorm). frequents(lena,gym). frequents(lena,stadium).
frequents(mei,bar). frequents(mei,gym). frequents(mei,lab). frequents(mei,office).
frequents(noor,club). frequents(noor,lab). frequents(noor,office). frequents(noor,senate).
