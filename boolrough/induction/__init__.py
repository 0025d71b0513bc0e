"""Value reducts and decision rules: reduce each row, and not only the columns.

`local` compiles each row's own discernibility function, on `rowsets`. `values`, `primes`, `cover`
and `luo` find rules from those, and `selection` chooses among them. `rule`, `packed`, `ruleset` and
`voting` hold and apply rules, and `claims` and `review` read and check those of other tools.
"""
