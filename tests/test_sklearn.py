"""The estimators behave as scikit-learn expects."""

import itertools

import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import KFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from boolrough.sklearn import CutDiscretizer, ReductSelector, RuleClassifier

# The first MONK problem: the head is like the body, or the jacket is red.
MONKS = pd.DataFrame(
    itertools.product("rso", "rso", "yn", "sbf", "rygb", "yn"),
    columns=["head", "body", "smiling", "holding", "jacket", "tie"],
)
LABELS = ((MONKS["head"] == MONKS["body"]) | (MONKS["jacket"] == "r")).map(
    {True: "NA", False: "na"}
)


@parametrize_with_checks([ReductSelector(), RuleClassifier(), CutDiscretizer("greedy")])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_feature_names_are_kept():
    selector = ReductSelector().set_output(transform="pandas")
    assert list(selector.fit_transform(MONKS, LABELS)) == ["head", "body", "jacket"]
    assert (selector.reduct_, selector.status_) == (("head", "body", "jacket"), "optimal")
    assert ReductSelector().fit(MONKS).get_support().all()
    assert ReductSelector(require="x5").fit(MONKS.to_numpy(), LABELS).reduct_ == (
        "x0",
        "x1",
        "x4",
        "x5",
    )
    classifier = RuleClassifier().fit(MONKS, LABELS)
    assert "IF jacket = r THEN decision = NA" in str(classifier.rules_)
    with pytest.raises(ValueError, match="feature names"):
        classifier.predict(MONKS.rename(columns={"tie": "scarf"}))


def test_a_pipeline_learns_the_monks_rule():
    pipeline = make_pipeline(ReductSelector(), RuleClassifier())
    folds = KFold(4, shuffle=True, random_state=0)
    assert cross_val_score(pipeline, MONKS, LABELS, cv=folds).tolist() == [1, 1, 1, 1]


def test_an_unproved_reduct_warns(hard_table):
    with pytest.warns(ConvergenceWarning):
        ReductSelector(time_limit=0.1).fit(hard_table.iloc[:, :-1], hard_table.iloc[:, -1])


def test_cuts_feed_a_pipeline():
    features, labels = load_iris(return_X_y=True, as_frame=True)
    model = make_pipeline(CutDiscretizer(encode="intervals"), RuleClassifier())
    model.set_output(transform="pandas").fit(features, labels)
    assert (model[0].cuts_.size, model[0].cuts_.status) == (6, "optimal")
    assert model.score(features, labels) == 1
    assert "under" in str(model[1].rules_)


def test_cuts_as_numbers():
    known = pd.DataFrame({"x": [1, 2, 3, 3], "flat": 0, "kind": ["p", "p", "p", "q"]})
    cutter = CutDiscretizer().fit(known, [0, 0, 1, 0])
    new = pd.DataFrame({"x": [2.5, -9, None], "flat": 7, "kind": ["q", "p", "unseen"]})
    assert list(cutter.get_feature_names_out()) == ["x", "kind"]
    assert str(cutter.transform(new).tolist()) == "[[1.0, 1.0], [0.0, 0.0], [nan, nan]]"
