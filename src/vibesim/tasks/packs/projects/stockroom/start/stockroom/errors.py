class OutOfStock(Exception):
    """More was asked for than there is."""
