"""One statement under the many choices of rules that learned concepts leave open."""
