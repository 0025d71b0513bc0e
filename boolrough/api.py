"""The public names, which `boolrough` itself hands out."""

from boolrough.auditing import Audit, Candidate, audit
from boolrough.certificates.checker import Check, check
from boolrough.certificates.document import Certificate, load_certificate
from boolrough.certificates.writer import certify
from boolrough.checking import is_reduct, is_sufficient
from boolrough.criteria import (
    Criterion,
    DecisionPairs,
    Distribution,
    GeneralizedDecision,
    Indiscernibility,
    MaxDistribution,
    PositiveRegion,
)
from boolrough.discernibility import (
    DiscernibilityFunction,
    DiscernibilityMatrix,
    discernibility_function,
    discernibility_matrix,
)
from boolrough.errors import BoolroughError, IncompleteError, InputError, UnsupportedError
from boolrough.exporting import export
from boolrough.induction.luo import IndiscernibilityMatrix, indiscernibility_matrix
from boolrough.induction.review import RuleReview, RuleVerdict, verify_rules
from boolrough.induction.rule import Measures, Rule
from boolrough.induction.ruleset import RuleSet, load_rules
from boolrough.induction.selection import RuleStream, prime_rules, rules
from boolrough.induction.values import RowValues, Values, values
from boolrough.induction.voting import Prediction
from boolrough.listing import ReductCount, Reducts, count_reducts, reducts
from boolrough.model import Model
from boolrough.question import Progress
from boolrough.reading import read_table
from boolrough.reduction import Core, MinimumReduct, Status, core, minimum_reduct
from boolrough.relations import Equality
from boolrough.table import Table
from boolrough.verification import Verdict, Verification, verify
from boolrough.witness import Witness

__all__ = [
    "Audit",
    "BoolroughError",
    "Candidate",
    "Certificate",
    "Check",
    "Core",
    "Criterion",
    "DecisionPairs",
    "DiscernibilityFunction",
    "DiscernibilityMatrix",
    "Distribution",
    "Equality",
    "GeneralizedDecision",
    "IncompleteError",
    "Indiscernibility",
    "IndiscernibilityMatrix",
    "InputError",
    "MaxDistribution",
    "Measures",
    "MinimumReduct",
    "Model",
    "PositiveRegion",
    "Prediction",
    "Progress",
    "ReductCount",
    "Reducts",
    "RowValues",
    "Rule",
    "RuleReview",
    "RuleSet",
    "RuleStream",
    "RuleVerdict",
    "Status",
    "Table",
    "UnsupportedError",
    "Values",
    "Verdict",
    "Verification",
    "Witness",
    "audit",
    "certify",
    "check",
    "core",
    "count_reducts",
    "discernibility_function",
    "discernibility_matrix",
    "export",
    "indiscernibility_matrix",
    "is_reduct",
    "is_sufficient",
    "load_certificate",
    "load_rules",
    "minimum_reduct",
    "prime_rules",
    "read_table",
    "reducts",
    "rules",
    "values",
    "verify",
    "verify_rules",
]
