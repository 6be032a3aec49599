"""What other libraries call our settings, so that a habit gets an answer and not a TypeError."""

from collections.abc import Collection
from difflib import get_close_matches

from explorer.engine.errors import InputError
from explorer.engine.wording import listed

# Ours, in the order to try them; where it is if this class has none of them; and theirs.
_WORDS = [
    ("depth", "Bagging(Tree(depth=3))", "max_depth"),
    (
        "members rounds",
        "Bagging(Tree(), members=100) or GradientBoosting(rounds=100)",
        "n_estimators n_trees num_trees ntree iterations max_iter num_boost_round num_iterations",
    ),
    ("seed", "Tree(seed=0)", "random_state random_seed"),
    ("measure", 'Tree(measure="gini")', "criterion"),
    ("features", 'Tree(features="sqrt")', "max_features mtry colsample_bynode"),
    ("min_split", "Tree(min_split=10)", "min_samples_split"),
    ("min_leaf", "Tree(min_leaf=5)", "min_samples_leaf min_child_samples min_data_in_leaf"),
    (
        "min_gain",
        "Tree(min_gain=0.01)",
        "min_impurity_decrease gamma min_split_loss min_split_gain",
    ),
    ("max_leaves", "Tree(max_leaves=8)", "max_leaf_nodes num_leaves"),
    ("rate", "GradientBoosting(rate=0.1)", "learning_rate eta"),
    ("l2", "GradientBoosting(l2=1)", "reg_lambda l2_regularization l2_leaf_reg lambda_l2"),
    (
        "patience",
        "GradientBoosting(patience=10)",
        "early_stopping_rounds n_iter_no_change early_stopping",
    ),
    ("replace", "Bagging(replace=False), or Committee() for all the rows", "bootstrap"),
    (
        "sharpener",
        "Bagging(Tree()); a boosted tree's own settings are the chain's",
        "estimator base_estimator",
    ),
    ("vote", 'Bagging(Tree(), vote="soft")', "voting"),
    ("", "Tree(prune=CostComplexity(alpha=0.01))", "ccp_alpha"),
    ("", 'Tree(search="random")', "splitter"),
    ("", "fit(data, executor=ProcessPoolExecutor())", "n_jobs nthread thread_count"),
    ("", "fit(data, progress=print)", "verbose verbosity"),
    ("", "forest.oob_error, which needs no setting", "oob_score"),
]
HABITS = {word: (ours.split(), use) for ours, use, theirs in _WORDS for word in theirs.split()}


def no_such_setting(owner: str, name: str, settings: Collection[str]) -> InputError:
    ours, use = HABITS.get(name, (get_close_matches(name, settings, 1), ""))
    if word := next((word for word in ours if word in settings), None):
        advice = f"Ours is called {word}." if use else f"Did you mean {word}?"
    elif use:
        advice = f"Write {use}."
    else:
        advice = f"It has {listed(settings) or 'none'}."
    return InputError(f"{owner} has no setting called {name!r}. {advice}")
