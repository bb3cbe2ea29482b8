id: settle-up
prompt: |
  Settle up after a group holiday. Each expense says who paid, how many cents, and who shares it;
  the payer need not be one of them. It is split equally, and the odd cents go one each to those
  listed first. If nobody is listed, it is split between everyone named anywhere in the expenses, in
  alphabetical order. Then list the payments: again and again, whoever now owes the most pays
  whoever is now owed the most, as much as possible without either of them passing zero, until all
  are even. Break ties alphabetically. Names all start with a capital.
entry_point: settle_up
interface: Write the Python function `settle_up(expenses)`. `expenses` is a list of [payer, cents, list of names]. It returns a list of [from, to, cents] lists.
reference: |
  def settle_up(expenses):
      everyone = sorted({name for payer, _, names in expenses for name in [payer, *names]})
      owed = dict.fromkeys(everyone, 0)
      for payer, cents, names in expenses:
          owed[payer] += cents
          share, odd = divmod(cents, len(names or everyone))
          for index, name in enumerate(names or everyone):
              owed[name] -= share + (index < odd)
      payments = []
      while any(owed.values()):
          debtor, creditor = min(everyone, key=owed.get), max(everyone, key=owed.get)
          cents = min(-owed[debtor], owed[creditor])
          owed[debtor] += cents
          owed[creditor] -= cents
          payments.append([debtor, creditor, cents])
      return payments
public:
  - {args: [[["Ana", 1000, ["Ana", "Bo"]]]], expected: [["Bo", "Ana", 500]]}
  - {args: [[["Ana", 900, ["Ana", "Bo", "Cy"]]]], expected: [["Bo", "Ana", 300], ["Cy", "Ana", 300]]}
  - {args: [[["Ana", 1000, ["Ana", "Bo"]], ["Bo", 400, ["Ana", "Bo"]]]], expected: [["Bo", "Ana", 300]]}
hidden:
  - {args: [[]], expected: []}
  - {args: [[["Ana", 500, ["Ana"]]]], expected: []}
  - {args: [[["Ana", 500, []]]], expected: []}
  - {args: [[["Ana", 500, ["Bo"]]]], expected: [["Bo", "Ana", 500]]}
  - {args: [[["Ana", 100, ["Cy", "Bo", "Ana"]]]], expected: [["Cy", "Ana", 34], ["Bo", "Ana", 33]]}
  - {args: [[["Ana", 1, ["Ana", "Bo"]]]], expected: []}
  - {args: [[["Ana", 200, ["Cy", "Bo"]]]], expected: [["Bo", "Ana", 100], ["Cy", "Ana", 100]]}
  - {args: [[["Ana", 50, ["Bo"]], ["Bo", 50, ["Cy"]], ["Cy", 50, ["Ana"]]]], expected: []}
  - {args: [[["Ana", 70, ["Bo"]], ["Bo", 70, ["Cy"]]]], expected: [["Cy", "Ana", 70]]}
  - {args: [[["Cy", 101, []], ["Bo", 10, ["Ana"]]]], expected: [["Ana", "Cy", 44], ["Bo", "Cy", 24]]}
  - {args: [[["Di", 40, ["Cy"]], ["Bo", 40, ["Cy"]]]], expected: [["Cy", "Bo", 40], ["Cy", "Di", 40]]}
  - args: [[["Ana", 60, ["Cy"]], ["Bo", 10, ["Cy"]], ["Bo", 40, ["Di"]]]]
    expected: [["Cy", "Ana", 60], ["Di", "Bo", 40], ["Cy", "Bo", 10]]
