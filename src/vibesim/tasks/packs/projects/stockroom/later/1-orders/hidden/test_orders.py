import pytest
from stockroom import OutOfStock, Stockroom


@pytest.mark.parametrize(
    ("line", "error"),
    [(("jam", 1), OutOfStock), (("Tea", 3), OutOfStock), (("tea", -1), ValueError)],
)
def test_a_refused_order_sells_nothing(line, error):
    room = Stockroom()
    room.receive("tea", 5)
    with pytest.raises(error):
        room.sell_order([("tea", 3), line])
    assert room.count("tea") == 5
