"""The public names, which `boolrough` itself hands out."""

from boolrough.approximation import Regions, TableApproximation, approximate, beta_intervals
from boolrough.auditing import Audit, Candidate, audit
from boolrough.certificates.checker import Check, check
from boolrough.certificates.document import Certificate, load_certificate
from boolrough.certificates.writer import certify
from boolrough.checking import is_reduct, is_sufficient
from boolrough.criteria.base import Criterion
from boolrough.criteria.crisp import (
    Approximations,
    DecisionPairs,
    Distribution,
    DownwardUnions,
    GeneralizedDecision,
    Indiscernibility,
    LowerApproximation,
    MaxDistribution,
    PositiveRegion,
    UpperApproximation,
    UpwardUnions,
)
from boolrough.criteria.probabilistic import (
    BetaDistribution,
    BetaQuality,
    BetaUpperDistribution,
    ThreeWay,
    YaoZhao,
)
from boolrough.discernibility import (
    DiscernibilityFunction,
    DiscernibilityMatrix,
    discernibility_function,
    discernibility_matrix,
)
from boolrough.discretization.cuts import Cuts, load_cuts
from boolrough.discretization.search import discretize
from boolrough.errors import BoolroughError, IncompleteError, InputError, UnsupportedError
from boolrough.exporting import export
from boolrough.formats.writing import write_table
from boolrough.induction.luo import IndiscernibilityMatrix, indiscernibility_matrix
from boolrough.induction.review import RuleReview, RuleVerdict, verify_rules
from boolrough.induction.rule import Measures, Rule
from boolrough.induction.ruleset import RuleSet, load_rules
from boolrough.induction.selection import RuleStream, prime_rules, rules
from boolrough.induction.values import RowValues, Values, values
from boolrough.induction.voting import Prediction
from boolrough.listing import ReductCount, Reducts, count_reducts, reducts
from boolrough.model import Model
from boolrough.monotonicity import Dependence, Monotonicity, Trend, monotone
from boolrough.question import Progress
from boolrough.ranking import Ranked, Ranking, rank
from boolrough.reading import read_table
from boolrough.reduction import Core, MinimumReduct, Status, core, minimum_reduct
from boolrough.relations import Fuzzy, Mixed, Multigranulation
from boolrough.relations.base import Relation
from boolrough.relations.dominance import Dominance
from boolrough.relations.joint import LimitedTolerance, ValuedTolerance
from boolrough.relations.nominal import Characteristic, Custom, Equality, Similarity, Tolerance
from boolrough.relations.numeric import Interval, Neighborhood, intervals_from_points
from boolrough.table import Table
from boolrough.teaching.exercises import Exercise, exercise
from boolrough.teaching.explanation import Explanation, explain
from boolrough.teaching.formulas import boolean_function
from boolrough.teaching.grading import Grade, Mistake, grade
from boolrough.verification import Verdict, Verification, verify
from boolrough.witness import Witness

__all__ = [
    "Approximations",
    "Audit",
    "BetaDistribution",
    "BetaQuality",
    "BetaUpperDistribution",
    "BoolroughError",
    "Candidate",
    "Certificate",
    "Characteristic",
    "Check",
    "Core",
    "Criterion",
    "Custom",
    "Cuts",
    "DecisionPairs",
    "Dependence",
    "DiscernibilityFunction",
    "DiscernibilityMatrix",
    "Distribution",
    "Dominance",
    "DownwardUnions",
    "Equality",
    "Exercise",
    "Explanation",
    "Fuzzy",
    "GeneralizedDecision",
    "Grade",
    "IncompleteError",
    "Indiscernibility",
    "IndiscernibilityMatrix",
    "InputError",
    "Interval",
    "LimitedTolerance",
    "LowerApproximation",
    "MaxDistribution",
    "Measures",
    "MinimumReduct",
    "Mistake",
    "Mixed",
    "Model",
    "Monotonicity",
    "Multigranulation",
    "Neighborhood",
    "PositiveRegion",
    "Prediction",
    "Progress",
    "Ranked",
    "Ranking",
    "ReductCount",
    "Reducts",
    "Regions",
    "Relation",
    "RowValues",
    "Rule",
    "RuleReview",
    "RuleSet",
    "RuleStream",
    "RuleVerdict",
    "Similarity",
    "Status",
    "Table",
    "TableApproximation",
    "ThreeWay",
    "Tolerance",
    "Trend",
    "UnsupportedError",
    "UpperApproximation",
    "UpwardUnions",
    "ValuedTolerance",
    "Values",
    "Verdict",
    "Verification",
    "Witness",
    "YaoZhao",
    "approximate",
    "audit",
    "beta_intervals",
    "boolean_function",
    "certify",
    "check",
    "core",
    "count_reducts",
    "discernibility_function",
    "discernibility_matrix",
    "discretize",
    "exercise",
    "explain",
    "export",
    "grade",
    "indiscernibility_matrix",
    "intervals_from_points",
    "is_reduct",
    "is_sufficient",
    "load_certificate",
    "load_cuts",
    "load_rules",
    "minimum_reduct",
    "monotone",
    "prime_rules",
    "rank",
    "read_table",
    "reducts",
    "rules",
    "values",
    "verify",
    "verify_rules",
    "write_table",
]
