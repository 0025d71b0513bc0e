"""Discretization by Boolean reasoning (Nguyen and Skowron, 1995).

`clauses` makes a variable of each possible cut, `greedy` is the usual heuristic, and `search` finds
the fewest cuts. `cuts` holds an answer, saves it and applies it to rows.
"""
