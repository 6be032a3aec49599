"""The same recipe in scikit-learn or XGBoost, if either has it."""

from typing import Any

from explorer.engine.table.dataset import Dataset
from explorer.recipe.recipe import Recipe

Call = tuple[str, str, dict[str, Any]]  # a module, a class, and its settings


class Python(str):
    """A setting that is code already."""

    def __repr__(self) -> str:
        return self[:]


def elsewhere(recipe: Recipe, train: Dataset) -> str:
    """Return Python to follow `Recipe.code`; "" if neither library has the recipe."""
    model: Any = recipe.model(train)
    sharpener = model.sharpener if recipe.kind("conditioner") else model
    method = _METHODS.get(recipe["sharpener"])
    plain = recipe["pivot"] == "axis" and not recipe.by_hand and sharpener.measure != "gain-ratio"
    if not (plain and method and (calls := method(recipe, model, sharpener, train))):
        return ""
    imports = {(module, name) for module, name, _ in calls}
    built, steps = str(_spelt(calls[-1])), []
    library = "XGBoost" if calls[-1][0] == "xgboost" else "scikit-learn"
    notes = [f"# The same recipe in {library}, which breaks ties and draws lots in its own way."]
    if categories := (~train.numeric).nonzero()[0].tolist():
        notes += ["# With one-hot columns, a question picks one category and not a set."]
        imports |= {("sklearn.compose", "make_column_transformer")}
        imports |= {
            ("sklearn.pipeline", "make_pipeline"),
            ("sklearn.preprocessing", "OneHotEncoder"),
        }
        steps += ['one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)']
        steps += [
            f'encode = make_column_transformer((one_hot, {categories}), remainder="passthrough")'
        ]
        built = f"make_pipeline(encode, {built})"
    rows = "test" if recipe["test"] else "train"
    error = f"(theirs.predict({rows}.matrix) != {rows}.outcome)"
    if train.classes is None:
        error = f"((theirs.predict({rows}.matrix) - {rows}.outcome) ** 2)"
    lines = ["", *notes, *(f"from {module} import {name}" for module, name in sorted(imports)), ""]
    lines += [*steps, f"theirs = {built}", "theirs.fit(train.matrix, train.outcome)"]
    return "\n".join([*lines, f"print({error}.mean())", ""])


def _spelt(call: Call) -> Python:
    settings = (f"{name}={value!r}" for name, value in call[2].items() if value is not None)
    return Python(f"{call[1]}({', '.join(settings)})")


def _kind(train: Dataset) -> str:
    return "Regressor" if train.classes is None else "Classifier"


def _tree_settings(sharpener: Any, train: Dataset) -> dict[str, Any]:
    root = 1 / 3 if train.classes is None else "sqrt"
    features = {"all": None, "sqrt": root}.get(sharpener.features, sharpener.features)
    features = min(features, len(train.features)) if isinstance(features, int) else features
    criterion = None if train.classes is None else sharpener.measure
    return {"criterion": criterion, "max_depth": sharpener.depth, "max_features": features}


def _trees(recipe: Recipe, model: Any, tree: Any, train: Dataset) -> list[Call]:
    search, alpha = type(tree.searcher).__name__, getattr(tree.prune, "alpha", None)
    at_random = search == "Random" and tree.searcher.thresholds == "uniform"
    # Its least gain is weighted by the node's share of the rows, so it is another rule.
    if not (search == "Exhaustive" or at_random) or tree.min_gain or tree.depth == 0:
        return []
    if tree.prune is not None and not isinstance(alpha, int | float):
        return []
    settings = _tree_settings(tree, train) | {
        "min_samples_split": tree.min_split if tree.min_split > 2 else None,
        "min_samples_leaf": tree.min_leaf if tree.min_leaf > 1 else None,
        "max_leaf_nodes": tree.max_leaves,
        "ccp_alpha": alpha,
        "class_weight": _by_code(model.class_weight, train),
    }
    settings |= {"splitter": "random", "max_features": 1} if at_random else {}
    seed = {"random_state": model.seed}
    if tree is model:
        return [("sklearn.tree", f"DecisionTree{_kind(train)}", settings | seed)]
    forest = {"n_estimators": model.members}
    bagging = recipe["conditioner"] == "bagging"
    if bagging and model.replace and not at_random:
        settings["max_features"] = settings["max_features"] or 1.0
        return [("sklearn.ensemble", f"RandomForest{_kind(train)}", forest | settings | seed)]
    drawn: dict[str, dict[str, Any]] = {
        "bagging": {} if bagging and model.replace else {"bootstrap": False, "max_samples": 0.632},
        "subspace": {"bootstrap": False, "max_features": (len(train.features) + 1) // 2},
        "committee": {"bootstrap": False},
    }
    if (draws := drawn.get(recipe["conditioner"])) is None:
        return []
    each: Call = "sklearn.tree", f"DecisionTree{_kind(train)}", settings
    forest = {"estimator": _spelt(each)} | forest | draws | seed
    return [each, ("sklearn.ensemble", f"Bagging{_kind(train)}", forest)]


def _by_code(weights: Any, train: Dataset) -> Any:
    if not isinstance(weights, dict):
        return weights
    return {int(train.target_feature.read(label)): weight for label, weight in weights.items()}


def _alone(model: Any, chain: Any) -> bool:
    searches = type(chain.searcher).__name__ == "Exhaustive"
    return searches and model is chain and model.class_weight is None


def _boosting(recipe: Recipe, model: Any, chain: Any, train: Dataset) -> list[Call]:
    has_gaps = (train.matrix != train.matrix)[:, train.numeric].any()  # which these two refuse
    if has_gaps or not _alone(model, chain):
        return []
    own = chain.in_force(train.classes is not None)
    tree = _tree_settings(chain, train) | {"max_depth": own["depth"]}
    rounds = {
        "n_estimators": own["rounds"],
        "learning_rate": own["rate"],
        "random_state": model.seed,
    }
    if train.classes is None:
        return [("sklearn.ensemble", "GradientBoostingRegressor", tree | rounds)]
    each: Call = "sklearn.tree", "DecisionTreeClassifier", tree
    return [each, ("sklearn.ensemble", "AdaBoostClassifier", {"estimator": _spelt(each)} | rounds)]


def _gradient_boosting(recipe: Recipe, model: Any, chain: Any, train: Dataset) -> list[Call]:
    others = any(map(chain.was_set, ("shape", "min_leaf", "patience", "features")))
    if others or not _alone(model, chain):
        return []
    settings = {
        "n_estimators": chain.rounds,
        "learning_rate": chain.rate,
        "max_depth": chain.depth,
        "reg_lambda": chain.l2,
        "gamma": 2 * chain.min_gain or None,  # its gain leaves out the ½
        "subsample": chain.subsample if chain.subsample < 1 else None,
        "min_child_weight": 0,
        "tree_method": "exact",
        "random_state": model.seed,
    }
    return [("xgboost", f"XGB{_kind(train)}", settings)]


_METHODS = {
    "tree": _trees,
    "null": _trees,
    "boosting": _boosting,
    "gradient-boosting": _gradient_boosting,
}
