"""Exact hitting-set solvers. They know bit sets, clauses, costs and budgets, and no tables.

A *clause* is a set of variables. A set is *sufficient* when it meets every clause, and *minimal*
when no proper subset is sufficient. `solve` holds the entry points and `problem` the types.
"""
