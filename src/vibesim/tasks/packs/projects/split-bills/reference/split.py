"""Who owes what after a trip."""

import argparse
import csv
from collections import Counter
from decimal import Decimal
from pathlib import Path

from shares import payments, shares


def money(cents):
    return Decimal(cents) / 100


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("file", type=Path)
    parser.add_argument("--settle", action="store_true")
    asked = parser.parse_args()
    balances = Counter()
    rows = csv.DictReader(asked.file.read_text().splitlines())
    for row in rows:
        try:
            cents = int(Decimal(row["amount"]) * 100)
        except (ArithmeticError, ValueError):
            cents = 0
        if cents <= 0:
            parser.error(f"line {rows.line_num}: the amount must be a positive number")
        balances[row["payer"].strip()] += cents
        for name, share in shares(cents, row["shared_by"]):
            balances[name] -= share
    if asked.settle:
        for debtor, creditor, cents in payments(balances):
            print(f"{debtor} pays {creditor} {money(cents):.2f}")
    else:
        for name in sorted(balances):
            print(f"{name} {money(balances[name]):+.2f}")


if __name__ == "__main__":
    main()
