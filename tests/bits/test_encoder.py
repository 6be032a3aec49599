import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import explorer as ex
from explorer.engine.bits.buckets import binary_search
from explorer.engine.bits.codes import CODES

NAN = np.nan
codes = st.sampled_from(list(CODES))
tied = st.lists(st.sampled_from([0.0] * 9 + [40.0] * 9 + list(range(40))), min_size=1, max_size=120)
wild = st.lists(st.floats(-1e150, 1e150), min_size=1, max_size=60)


def fitted(values, bits=4, code="binary"):
    return ex.Encoder(bits, code).fit({"x": values})


def spelt(encoder, *values):
    return ["".join(map(str, row)) for row in encoder.encode({"x": list(values)})]


def test_iris_quartiles():
    field = ex.Encoder(bits=2).fit(ex.load("iris"))["petal_length"]
    assert field.edges.tolist() == [1.6, 4.35, 5.1]
    assert field.counts.tolist() == [37, 38, 33, 42]


@pytest.mark.parametrize(
    ("code", "word"), [("binary", "10011"), ("gray", "11010"), ("thermometer", "1" * 19 + "0" * 12)]
)
def test_nineteen(code, word):
    encoder = fitted(range(32), 5, code)
    assert spelt(encoder, 19) == [word]
    assert encoder.pack([[19]]).tolist() == [int(word, 2)]


def test_gray_neighbours_differ_in_one_bit():
    assert (np.diff(CODES["gray"](256), axis=0) != 0).sum(axis=1).tolist() == [1] * 255


@pytest.mark.parametrize("bits", range(1, 9))
def test_edges_are_quantiles_and_the_top_bit_halves(bits):
    values = np.random.default_rng(bits).lognormal(size=1024)
    encoder = fitted(values, bits)
    shares = np.arange(1, 2**bits) / 2**bits
    assert encoder["x"].edges == pytest.approx(np.quantile(values, shares), rel=1e-11)
    assert (encoder.encode(values[:, None])[:, 0] == (values >= np.median(values))).all()


@given(tied | wild, st.integers(1, 8))
def test_no_bucket_is_wasted(values, bits):
    encoder = fitted(values, bits)
    used = set(encoder.buckets({"x": values})[:, 0].tolist())
    assert used == set(range(min(len(set(values)), 2**bits)))
    assert encoder.width == (len(used) - 1).bit_length()


@pytest.mark.parametrize(
    ("values", "edges"),
    [
        ([0] * 90 + [1, 2, 3, 4, 5], [1, 2, 3]),
        ([1, 2, 3, 4, 5] + [9] * 90, [4, 5, 9]),
        ([1, 2] + [5] * 90 + [7, 8], [5, 7, 8]),
        ([1] * 90 + [2, 10], [1.5, 6]),
        ([1.0, np.nextafter(1, 2)], [np.nextafter(1, 2)]),
    ],
)
def test_ties(values, edges):
    assert ex.quantile_edges(values, 2).tolist() == edges


@pytest.mark.parametrize("code", CODES)
def test_features_take_only_the_bits_that_they_need(code):
    X = {
        "constant": [7] * 5,
        "empty": [NAN] * 5,
        "two": [0, 5, 5, 0, 0],
        "sex": list("mffmm"),
        "five": list("abcde"),
        "constant with gaps": [1, 1, NAN, 1, 1],
    }
    assert [field.width for field in ex.Encoder(8, code).fit(X).fields] == [0, 0, 1, 1, 3, 1]


def test_values_beyond_the_training_range_go_in_the_end_buckets():
    assert spelt(fitted(range(100), 3), -1e9, 1e9) == ["000", "111"]


def test_a_gap_sets_the_flag_alone():
    assert spelt(fitted([1, 2, 3, 4, NAN], 2), 1, 4, NAN) == ["000", "110", "001"]
    assert spelt(fitted(["a", "b", None]), "a", "b", None, "new") == ["00", "10", "01", "01"]


def test_with_no_flag_a_gap_passes_for_a_typical_value():
    assert spelt(fitted([1, 2, 3, 3, 3, 3, 4], 2), NAN) == ["10"]
    assert spelt(fitted(list("abbc")), None, "new") == ["01", "01"]


def test_only_training_rows_count():
    data = ex.Dataset.of({"x": [1, 2, 3, 100], "c": list("accb")}, list("pqpq"))
    encoder = ex.Encoder(1).fit(data.take(slice(3)))
    assert encoder["x"].edges.tolist() == [2]
    assert encoder.encode(data).tolist() == [[0, 0], [1, 1], [1, 1], [1, 1]]


@given(
    st.integers(0, 200).flatmap(lambda w: st.tuples(st.just(w), st.lists(st.integers(0, 2**w - 1))))
)
def test_pack_and_unpack_round_trip(case):
    width, numbers = case
    bits = np.array([[n >> i & 1 for i in reversed(range(width))] for n in numbers])
    bits = bits.reshape(len(numbers), width)
    assert ex.pack(bits).tolist() == numbers
    assert np.array_equal(ex.unpack(numbers, width), bits)
    assert np.array_equal(ex.unpack(ex.pack(bits), width), bits)


@given(st.integers(1, 8), codes)
def test_unpacked_rows_pack_to_the_same_integers(bits, code):
    train, test = ex.load("penguins").split()
    encoder = ex.Encoder(bits, code).fit(train)
    packed = encoder.pack(test)
    assert np.array_equal(encoder.pack(encoder.unpack(packed)), packed)


def test_sixteen_bits_take_two_bytes():
    iris = ex.load("iris")
    assert ex.Encoder(4).fit(iris).pack(iris).nbytes == 2 * 150


def test_the_answers_of_the_binary_search_are_the_bits():
    asked = binary_search(np.arange(31) + 0.5, 19)
    assert asked == [(15, True), (23, False), (19, False), (17, True), (18, True)]


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: ex.Encoder(bits=9), "from 1 to 8"),
        (lambda: ex.Bit(bits=0), "from 1 to 8"),
        (lambda: ex.Bit(code="morse"), "binary, gray or thermometer"),
        (lambda: ex.Encoder().pack([[1]]), "fit it first"),
        (lambda: fitted([1, np.inf]), "infinite"),
        (lambda: ex.quantile_edges([1, np.inf]), "infinite"),
        (lambda: ex.quantile_edges(["a"]), "must hold numbers"),
        (lambda: fitted([1, 2]).pack([[1, 2]]), "columns"),
        (lambda: ex.pack([[0, 2]]), "0s and 1s"),
        (lambda: ex.pack([[0, 1], [1]]), "0s and 1s"),
        (lambda: ex.unpack([16], 4), "below 2"),
        (lambda: ex.unpack([-1], 4), "below 2"),
        (lambda: ex.unpack([1.5], 4), "whole numbers"),
        (lambda: ex.unpack([1], -4), "width"),
        (lambda: fitted([1, 2, 3]).unpack([0, 3]), "row 1"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(ex.InputError, match=words):
        call()
