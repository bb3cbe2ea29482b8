"""Splitting and settling, in whole cents."""


def shares(cents, shared_by):
    people = [person.partition("*") for person in shared_by.split(";")]
    weights = [int(weight or 1) for _, _, weight in people]
    owed = [cents * weight // sum(weights) for weight in weights]
    left = cents - sum(owed)
    return [(person[0].strip(), owed[i] + (i < left)) for i, person in enumerate(people)]


def payments(balances):
    balances = dict(sorted(balances.items()))
    while any(balances.values()):
        debtor, creditor = min(balances, key=balances.get), max(balances, key=balances.get)
        cents = min(-balances[debtor], balances[creditor])
        balances[debtor] += cents
        balances[creditor] -= cents
        yield debtor, creditor, cents
