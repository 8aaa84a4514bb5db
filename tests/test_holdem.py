import pytest
from sympy import Rational

from halfstreet.errors import InputError
from halfstreet.rules.holdem import combinations, grid, hand_class, read_board, read_range

BOARD = read_board("As8h4dJd6c")


@pytest.mark.parametrize(
    ("item", "classes", "count"),
    [
        ("QQ+", "AA KK QQ", 18),
        ("88-TT", "TT 99 88", 18),
        ("AKs", "AKs", 4),
        ("ka", "AKs AKo", 16),
        ("ATo+", "AKo AQo AJo ATo", 48),
        ("K10s+", "KQs KJs KTs", 12),
        ("A9s-A6s", "A9s A8s A7s A6s", 16),
        ("A6s-A9s", "A9s A8s A7s A6s", 16),
        ("98o-65o", "98o 87o 76o 65o", 48),
        ("AhAs", "AA", 1),
        ("K♠A♠", "AKs", 1),
    ],
)
def test_items(item, classes, count):
    names = combinations(item)
    assert {hand_class(name) for name in names} == set(classes.split())
    assert len(set(names)) == len(names) == count


def test_the_grid_holds_every_combination_once():
    names = [name for row in grid() for cell in row for name in combinations(cell)]
    assert len(set(names)) == len(names) == 1326
    assert len(read_range(" ".join(names), BOARD)) == 1081


def test_weights_multiply_combinations_and_the_board_removes_cards():
    hands = read_range("AA:0.5,\n KK ; 7s5s : 25%  KsKh:0", BOARD)
    assert [hand.name for hand in hands[:4]] == ["7s5s", "AhAd", "AhAc", "AdAc"]
    assert [hand.weight * 27 for hand in hands] == [1, 2, 2, 2, 4, 4, 4, 4, 4]
    assert hands[0].cards == {"7s", "5s"}
    assert isinstance(hands[0].weight, Rational)


def test_hands_that_play_the_board_tie():
    hands = read_range("22,AK,98s", read_board("ts js qs ks as"))
    assert len({hand.strength for hand in hands}) == 1


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("AKx, QQ, A9s-K6s, AsAs", ["AKx", "A9s-K6s", "As twice"]),
        ("AA:2 KK:x QQ:1/0 JJ:", ["AA:2", "KK:x", "QQ:1/0", "JJ:"]),
        ("AAs AA-AK A9s-A6o", ["AAs", "AA-AK", "A9s-A6o"]),
        ("AsKs", ["As8h4dJd6c holds a card of every hand"]),
        (" ", ["no hand"]),
    ],
)
def test_every_bad_item_is_named(text, named):
    with pytest.raises(InputError) as caught:
        read_range(text, BOARD)
    for part, problem in zip(named, caught.value.problems, strict=True):
        assert part in problem.message


@pytest.mark.parametrize(
    ("text", "named"),
    [("AsAs4dJd6c", "As is on the board"), ("As8h4d", "not 3"), ("As8x4dJd6c", '"8x"')],
)
def test_bad_boards(text, named):
    with pytest.raises(InputError, match=named):
        read_board(text)
