import pytest
from stockroom import OutOfStock, Stockroom


def test_the_oldest_units_go_first():
    room = Stockroom()
    room.receive("tea", 2, cost=500)
    room.receive("Tea", 3, cost=100)
    room.receive("tea", 1, cost=300)
    room.receive("jam", 4)
    room.sell_order([("tea", 3), ("jam", 1)])
    assert room.value() == 500


def test_a_refused_order_keeps_the_value():
    room = Stockroom()
    room.receive("tea", 1, cost=70)
    room.receive("tea", 1, cost=30)
    with pytest.raises(OutOfStock):
        room.sell_order([("tea", 1), ("jam", 1)])
    room.sell("tea", 1)
    assert room.value() == 30
