import pytest
from stockroom import OutOfStock, Stockroom


def test_the_last_unit_can_be_sold():
    """Receive 2 tea, sell 2, and count the tea."""
    room = Stockroom()
    room.receive("tea", 2)
    room.sell("tea", 2)
    assert room.count("tea") == 0


def test_a_refused_sale_changes_nothing():
    """Receive 2 jam, try to sell 3, and count the jam."""
    room = Stockroom()
    room.receive("jam", 2)
    with pytest.raises(OutOfStock):
        room.sell("jam", 3)
    assert room.count("jam") == 2


def test_low_items_are_listed():
    """Receive 1 rice and 9 oats, and ask what has fewer than 5 left."""
    room = Stockroom()
    room.receive("rice", 1)
    room.receive("oats", 9)
    assert room.low(5) == ["rice"]
