"""Reproduce Li, Zhang, Tong and Yue (2021) on the Statlog Vehicle table.

python examples/interval_vehicle.py VEHICLE.csv

The file is the UCI table of 846 rows in its original order, with the class last.
"""

import argparse
import statistics

import boolrough as br

SIZES = 100, 200, 400, 600, 846
FAMILIES = [  # the settings at which the paper's three printed families come out
    ("beta-DRIVS, theta 0.4, beta 0.3", 0.4, br.BetaDistribution(0.3)),
    ("DRADM, theta 0.4", 0.4, br.Distribution()),
    ("beta-DRIVS, theta 0.5, beta 0.3", 0.5, br.BetaDistribution(0.3)),
]
PAPER = {
    "DRADM": [2, 3, 3, 4, 4],
    "MDRADM": [2, 3, 3, 4, 3],
    "beta-DRIVS": [1.6, 2.2, 1.4, 2.4, 2.6],
}
CRITERIA = {
    "DRADM": [br.Distribution()],
    "MDRADM": [br.MaxDistribution()],
    "beta-DRIVS": [br.BetaDistribution(beta) for beta in (0.3, 0.4, 0.5, 0.6, 0.7)],
}


def matrix_model(theta, criterion):
    """The paper's algorithms keep rows with different labels apart."""
    return {"relation": br.Interval(theta), "preserve": criterion, "separating": True}


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("vehicle")
    points = br.read_table(parser.parse_args().vehicle)
    # The paper's figures need the variance as the spread, and the whole table converted first.
    frame = br.intervals_from_points(points, tau=2, spread="variance").to_frame()

    print("Reduct families, as their clauses, with attributes numbered from 0:")
    for title, theta, criterion in FAMILIES:
        function = br.discernibility_function(frame, **matrix_model(theta, criterion))
        clauses = (",".join(map(str, points.positions(clause))) for clause in function.clauses)
        print(f"  {title}: {len(function.prime_implicants())} reducts of {{{'} {'.join(clauses)}}}")

    print(f"Minimum reduct sizes at theta 0.6 for the first {', '.join(map(str, SIZES))} rows:")
    for method, criteria in CRITERIA.items():
        sizes = [
            statistics.mean(
                br.minimum_reduct(frame[:rows], **matrix_model(0.6, each)).size for each in criteria
            )
            for rows in SIZES
        ]
        verdict = (
            "as in the paper" if sizes == PAPER[method] else f"NOT the paper's {PAPER[method]}"
        )
        print(f"  {method}: {sizes}, {verdict}")
    print("The paper does not state the betas behind its means. These are for 0.3, 0.4, ..., 0.7.")

    model = matrix_model(0.6, br.MaxDistribution())
    best = br.minimum_reduct(frame, **model)
    keeps = br.is_sufficient(frame, best.attributes, **model | {"separating": False})
    print(f"MDRADM on all rows has the compression ratio {best.compression:.3f}.")
    print(f"Its reduct {'keeps' if keeps else 'does not keep'} every row's maximum distribution.")


if __name__ == "__main__":
    main()
