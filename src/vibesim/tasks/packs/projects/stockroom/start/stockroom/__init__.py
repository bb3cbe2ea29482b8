from stockroom.errors import OutOfStock
from stockroom.room import Stockroom

__all__ = ["OutOfStock", "Stockroom"]
