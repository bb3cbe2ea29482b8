import pytest
from stockroom import OutOfStock, Stockroom


def test_stockrooms_share_nothing():
    Stockroom().receive("salt", 4)
    assert Stockroom().count("salt") == 0


def test_names_ignore_case_and_spaces():
    room = Stockroom()
    room.receive(" Tea", 5)
    room.sell("TEA ", 2)
    assert (room.count(" tEa "), room.low(9)) == (3, ["tea"])


@pytest.mark.parametrize("quantity", [0, -1])
def test_a_quantity_must_be_positive(quantity):
    room = Stockroom()
    room.receive("tea", 5)
    for change in (room.receive, room.sell):
        with pytest.raises(ValueError):
            change("tea", quantity)
    assert room.count("tea") == 5


def test_the_low_list_has_sold_out_items_and_no_unknown_ones():
    room = Stockroom()
    for item, quantity in (("tea", 1), ("jam", 2), ("oats", 3)):
        room.receive(item, quantity)
    room.sell("tea", 1)
    room.count("caviar")
    with pytest.raises(OutOfStock):
        room.sell("truffle", 1)
    assert room.low(3) == ["jam", "tea"]
