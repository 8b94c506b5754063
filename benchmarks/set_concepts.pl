% The concepts of Piantadosi, Tenenbaum and Goodman (2016), as derivations in first_order.pl.
%
% A term names a production. Its constants pick among that production's instances, and its other
% arguments fill the holes. some_third takes 0 or 1 first: whether Z is compared with X or with Y.
% A concept without an entry has the meaning of the one that the data's `same_as` column names.

short(blue, feature(blue)).
short(green, feature(green)).
short(circle, feature(circle)).
short(triangle, feature(triangle)).
short(blue_or_green, not(feature(yellow))).
short(small, extreme(1)).
short(medium, middle(2)).
short(large, extreme(3)).
short(same_shape, same(shape)).
short(same_color, same(color)).
short(a_largest, every(at_most(size))).
short(a_smallest, every(at_least(size))).
short(the_largest, every_other(below(size))).
short(alone, not(some_other(same_shape_or_not))).
short(same_shape_or_not, body_implies(same_shape, same_shape)).
short(the_largest_blue, and(blue, every_other(body_implies(describe(blue), below(size))))).
short(the_only_blue, and(blue, not(some_other(same_color)))).
short(shape_has_one_color, every(body_implies(same_shape, same_color))).
short(shape_of(Property), some(body_and(same_shape, describe(Property)))).
short(shape_of_other(Property), some_other(body_and(same_shape, describe(Property)))).
short(the_only(Property), and(Property, not(some_other(describe(Property))))).

concept(hg01, everything).
concept(hg02, nothing).
concept(hg03, blue).
concept(hg04, circle).
concept(hg05, not(circle)).
concept(hg06, or(circle, blue)).
concept(hg07, or(circle, triangle)).
concept(hg08, blue_or_green).
concept(hg09, and(circle, blue)).
concept(hg10, and(circle, not(blue))).
concept(hg11, not(and(circle, blue))).
concept(hg12, not(or(circle, blue))).
concept(hg14, xor(circle, blue)).
concept(hg15, iff(circle, blue)).
concept(hg17, some(describe(triangle))).
concept(hg18, large).
concept(hg19, medium).
concept(hg20, small).
concept(hg21, not(medium)).
concept(hg22, not(small)).
concept(hg23, not(large)).
concept(hg24, and(blue, small)).
concept(hg25, or(blue, small)).
concept(hg26, or(a_largest, a_smallest)).
concept(hg27, and(some(below(size)), some(above(size)))).
concept(hg28, every(body_implies(same_shape, at_most(size)))).
concept(hg29, the_largest).
concept(hg30, and(blue, the_largest)).
concept(hg31, or(blue, the_largest)).
concept(hg32, a_largest).
concept(hg33, and(blue, a_largest)).
concept(hg34, or(blue, a_largest)).
concept(hg35, some(below(size))).
concept(hg36, some(body_and(describe(blue), below(size)))).
concept(hg37, shape_of(blue)).
concept(hg38, shape_of(or(blue, circle))).
concept(hg39, shape_of(blue_or_green)).
concept(hg40, and(not(blue), shape_of(blue))).
concept(hg41, or(green, shape_of(blue))).
concept(hg42, and(green, shape_of(blue))).
concept(hg43, and(circle, shape_of(blue))).
concept(hg44, shape_of(the_largest)).
concept(hg45, shape_of(a_largest)).
concept(hg46, and(blue, shape_of(a_largest))).
concept(hg47, or(blue, shape_of(a_largest))).
concept(hg48, shape_of_other(the_largest)).
concept(hg49, shape_of_other(a_largest)).
concept(hg50, the_only_blue).
concept(hg51, and(circle, not(some_other(same_shape)))).
concept(hg52, and(blue_or_green, alone)).
concept(hg53, and(blue, and(circle, alone))).
concept(hg54, and(or(blue, circle), alone)).
concept(hg55, the_largest_blue).
concept(hg56, and(blue_or_green, every_other(body_implies(describe(blue_or_green), below(size))))).
concept(hg57, shape_of(the_largest_blue)).
concept(hg58, shape_of(and(blue, every(body_implies(same_color, at_most(size)))))).
concept(hg59, some_other(same_shape)).
concept(hg60, some_other(level(size))).
concept(hg61, or(blue, some_other(same_shape))).
concept(hg62, and(blue, some_other(same_shape))).
concept(hg63, some_other(same_color)).
concept(hg64, not(some_other(same_shape))).
concept(hg65, some_other(body_and(same_shape, same_color))).
concept(hg66, shape_has_one_color).
concept(hg67, or(blue, shape_has_one_color)).
concept(hg68, or(circle, shape_has_one_color)).
concept(hg71, not(some_other(body_and(same_shape, same_color)))).
concept(hg72, shape_of_other(blue)).
concept(hg73, and(some_other(same_color), some_other(same_shape))).
concept(hg74, some_other(body_and(same_shape, some_third(0, same_color)))).
concept(hg75, some_other(body_and(same_shape, some_third(1, same_color)))).
concept(hg76, every(overlapping)).
concept(hg77, implies(circle, blue)).
concept(hg78, implies(blue, circle)).
concept(hg81, implies(blue, small)).
concept(hg82, or(feature(rectangle), blue)).
concept(hg83, or(and(blue, circle), and(green, triangle))).
concept(hg84, or(circle, or(blue, and(green, triangle)))).
concept(hg85, or(circle, and(blue, triangle))).
concept(hg86, implies(triangle, blue)).
concept(hg88, some(body_and(level(size), describe(circle)))).
concept(hg90, shape_of_other(blue_or_green)).
concept(hg93, the_only(or(blue, circle))).
concept(hg94, the_only(blue_or_green)).
concept(hg95, the_only(and(blue, circle))).
concept(hg96, alone).
concept(hg97, shape_of(the_only_blue)).
concept(hg98, every_other(above(size))).
concept(hg99, a_smallest).
concept(hg100, every(body_implies(same_shape, at_least(size)))).
concept(hg101, every_other(body_implies(same_shape, above(size)))).
concept(hg102, one_other(describe(blue))).
concept(hg103, one(describe(blue))).
concept(hg104, one_other(same_color)).
concept(hg105, one(body_and(same_shape, describe(blue)))).
concept(hg106, one_other(body_and(same_shape, describe(blue)))).
concept(hg108, every_other(body_implies(same_shape, describe(blue)))).
concept(hg109, every(body_implies(same_shape, describe(blue)))).
concept(hg110, and(some_other(same_shape), every_other(body_implies(same_shape, describe(blue))))).
concept(hg112, and(some_other(same_shape), not(some_other(body_and(same_shape, same_color))))).
