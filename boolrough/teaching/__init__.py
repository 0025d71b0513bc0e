"""Worked derivations, reports and exercises.

`algebra` and `cases` do the reasoning, and keep every step. `table_steps`, `function_steps`,
`rule_steps` and `summary` put it into words, with the figures from `pictures`, and `explanation`
joins them. `formulas` reads Boolean functions, `exercises` makes tables, and `grading` marks
answers.
"""
