id: mask-card
prompt: |
  Hide a card or account number on a receipt. Replace every digit with "*" except the last four
  digits. Anything that is not a digit, such as a space, a dash or a letter, stays as it is and
  where it is. If there are four digits or fewer in all, hide every one of them.
entry_point: mask_card
interface: Write the Python function `mask_card(number)`. It takes a string and returns a string.
reference: |
  def mask_card(number):
      digits = [index for index, character in enumerate(number) if character.isdigit()]
      hidden = set(digits[:-4] if len(digits) > 4 else digits)
      return "".join("*" if index in hidden else c for index, c in enumerate(number))
public:
  - {args: ["1234567812345678"], expected: "************5678"}
  - {args: ["987654321"], expected: "*****4321"}
  - {args: ["1111 2222 3333 4444"], expected: "**** **** **** 4444"}
hidden:
  - {args: [""], expected: ""}
  - {args: ["1234"], expected: "****"}
  - {args: ["12"], expected: "**"}
  - {args: ["12345"], expected: "*2345"}
  - {args: ["1111-2222-3333-4444"], expected: "****-****-****-4444"}
  - {args: ["12-34-56"], expected: "**-34-56"}
  - {args: ["1234 5678 "], expected: "**** 5678 "}
  - {args: ["GB12 3456 78"], expected: "GB** **56 78"}
  - {args: ["1-2-3-4"], expected: "*-*-*-*"}
  - {args: ["no digits"], expected: "no digits"}
  - {args: ["00000000"], expected: "****0000"}
  - {args: ["123456 (old)"], expected: "**3456 (old)"}
