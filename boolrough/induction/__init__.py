"""Value reducts and decision rules: reduce each row, and not only the columns.

`local` compiles each row's own discernibility function, on `rowsets`. `values`, `primes`, `cover`
and `luo` find rules from those, `unions` and `union_selection` find dominance rules, and
`selection` chooses among them. `rule`, `packed`, `ruleset` and `voting` hold and apply rules, and
`claims`, `conclusions` and `review` read and check those of other tools.
"""
