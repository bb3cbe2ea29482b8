from collections import Counter

from stockroom.errors import OutOfStock


def _name(item):
    return item.strip().lower()


def _positive(quantity):
    if quantity <= 0:
        raise ValueError("a quantity must be positive")
    return quantity


class Stockroom:
    def __init__(self):
        self._costs = {}

    def receive(self, item, quantity, cost=0):
        units = [cost] * _positive(quantity)
        self._costs.setdefault(_name(item), []).extend(units)

    def sell(self, item, quantity):
        self.sell_order([(item, quantity)])

    def sell_order(self, lines):
        wanted = Counter()
        for item, quantity in lines:
            wanted[_name(item)] += _positive(quantity)
        for name, quantity in wanted.items():
            if quantity > self.count(name):
                raise OutOfStock(name)
        for name, quantity in wanted.items():
            del self._costs[name][:quantity]

    def count(self, item):
        return len(self._costs.get(_name(item), ()))

    def low(self, limit):
        return sorted(name for name in self._costs if self.count(name) < limit)

    def value(self):
        return sum(map(sum, self._costs.values()))
