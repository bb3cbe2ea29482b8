id: read-amount
prompt: |
  Read amounts of money from bank statements of different countries, as whole cents. Ignore spaces
  and the signs $, € and £ wherever they are. An amount is negative if it has one minus in front, or
  one minus behind, or round brackets around it; it may have only one of these. The number starts
  with a digit. If it ends in a dot or a comma and then one or two digits, those are the decimals.
  Any other dots or commas separate thousands: the first group has one to three digits, each later
  group exactly three, and they all use the same mark, which is not the decimal one. Give None for
  anything else.
entry_point: read_amount
interface: Write the Python function `read_amount(text)`. It returns the cents as an integer, or None.
reference: |
  import re


  def read_amount(text):
      text = re.sub(r"[\s$€£]", "", text)
      negative = re.fullmatch(r"-(.*)|(.*)-|\((.*)\)", text)
      if negative:
          text = negative[negative.lastindex]
      found = re.fullmatch(r"(\d+|\d{1,3}([.,])\d{3}(?:\2\d{3})*)(?:([.,])(\d\d?))?", text)
      if not found or (found[2] and found[2] == found[3]):
          return None
      cents = int(re.sub("[.,]", "", found[1]) + (found[4] or "").ljust(2, "0"))
      return -cents if negative else cents
public:
  - {args: ["$12.50"], expected: 1250}
  - {args: ["1,234.56"], expected: 123456}
  - {args: ["-7"], expected: -700}
  - {args: ["n/a"], expected: null}
hidden:
  - {args: [""], expected: null}
  - {args: ["1.234,56 €"], expected: 123456}
  - {args: ["12,5"], expected: 1250}
  - {args: ["1.234"], expected: 123400}
  - {args: ["1,234,567"], expected: 123456700}
  - {args: ["1 234,05"], expected: 123405}
  - {args: ["(£45.00)"], expected: -4500}
  - {args: ["19.99-"], expected: -1999}
  - {args: ["$-0.29"], expected: -29}
  - {args: ["1,23,456"], expected: null}
  - {args: ["1,234,56"], expected: null}
  - {args: ["1234.567"], expected: null}
  - {args: ["1,234.567"], expected: null}
  - {args: ["(-5)"], expected: null}
  - {args: [".50"], expected: null}
  - {args: ["1e3"], expected: null}
