import itertools
import random

from pdlvm.gt4py import _bounds as bounds

VALUES = [(0, *each) for each in itertools.product(range(-4, 5), repeat=2)]


def random_bound(chance, depth):
    """Gives a bound, and what it should be for each of the values of its unknowns."""
    distance = chance.randint(-1, 1)
    if not depth:
        number = chance.randrange(3)
        start = bounds.unknown(number) if number else bounds.constant(0)
        return bounds.plus(start, distance), [each[number] + distance for each in VALUES]
    (a, first), (b, second) = (random_bound(chance, chance.randrange(depth)) for _ in range(2))
    symbolic, plain = chance.choice([(bounds.minimum, min), (bounds.maximum, max)])
    expected = [plain(pair) + distance for pair in zip(first, second, strict=False)]
    return bounds.plus(symbolic(a, b), distance), expected


def test_the_normal_form_keeps_the_value_and_claims_no_wrong_order():
    chance, claims = random.Random(1), 0
    for _ in range(500):
        (a, first), (b, second) = random_bound(chance, 4), random_bound(chance, 4)
        found = [max(min(v[n] + d for n, d in term) for term in a) for v in VALUES]
        assert found == first
        if bounds.is_at_most(a, b):
            claims += 1
            assert all(x <= y for x, y in zip(first, second, strict=False))
    assert claims > 50
