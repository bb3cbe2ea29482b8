from collections import defaultdict

from stockroom.errors import OutOfStock


class Stockroom:
    stock = defaultdict(int)

    def receive(self, item, quantity):
        self.stock[item.lower()] += quantity

    def sell(self, item, quantity):
        self.stock[item] -= quantity
        if self.stock[item] <= 0:
            raise OutOfStock(item)

    def count(self, item):
        return self.stock[item]
