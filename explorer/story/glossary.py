"""Terms of art, each with the sentence that explains it wherever it appears."""

# The everyday word that stands beside each layer's name.
LAYERS = {"conditioner": "the ensemble", "sharpener": "the model", "pivot": "the question"}

GLOSSARY = {
    "pivot": "One question asked of a row, such as “is x at least 0.3?”.",
    "sharpener": "A way to arrange pivots into an accurate model: a tree, a fern, a trunk, …",
    "conditioner": "A way to make many models differ, so that their vote is steadier than any one.",
    "entropy": "How mixed the classes are, in bits: 0 for one class, 1 for two in equal shares.",
    "gini": "The chance that two rows drawn at random belong to different classes.",
    "gain": "How much a split lowers the impurity: the parent's, less the children's average.",
    "gain ratio": "Gain divided by the entropy of the split itself, to discount many-way splits.",
    "impurity": "How mixed a node's rows are: entropy or Gini for classes, variance for numbers.",
    "leaf": "A node that asks no question. It predicts from the training rows that reached it.",
    "fern": "A tree that asks the same question across each level, so its leaves form a table.",
    "trunk": "A ladder of questions. Each settles the clear rows and passes the rest down.",
    "stump": "A tree with a single question.",
    "boosting": "Models fitted in turn, each attending to what the earlier ones got wrong.",
    "bagging": "Each member learns from its own random draw of the rows, and all of them vote.",
    "bootstrap": "A draw of rows with replacement: some come twice or more, about 37% never.",
    "out of bag": "Rows that a member never drew. They can test it, as it has not seen them.",
    "pruning": "Cutting back a grown tree where its questions fit noise.",
    "overfitting": "Learning the accidents of the training rows, and so doing worse on new ones.",
    "test error": "How wrong the model is on rows that were held out from training.",
    "proximity": "The share of members in which two rows land in the same leaf.",
    "hoeffding bound": "How far a mean of n rows may be from the truth, except with chance δ.",
    "grace period": "How many rows a leaf takes in between one look for a split and the next.",
    "drift": "A change, as a stream goes on, in the rule that gives the labels.",
    "binary code": "A bucket's number in base 2. Each lower bit cuts twice as many stripes.",
    "gray code": "A way to number buckets in which neighbours differ in exactly one bit.",
    "thermometer code": "One bit for each bucket edge: is the value at least that edge?",
    "recall": "The share of the true cases that were found.",
    "precision": "The share of the alarms that were true.",
    "f3": "Recall and precision in one score up to 1, in which a miss costs nine false alarms.",
    "confusion matrix": "A count of the test rows by their true class and their predicted class.",
    "quantile": "A value below which a given share of the rows lie.",
}
