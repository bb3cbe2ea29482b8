id: password-problems
prompt: |
  Check a new password and list what is wrong with it, using these words in this order:
  "short" if it has fewer than 10 characters; "no digit"; "no capital"; "no symbol", where a symbol
  is anything but a letter, a digit or a space; "repeats" if exactly the same character comes three
  times in a row; and "has name" if it contains the user's name, in any mix of capitals and small
  letters. Skip that last check when the name has fewer than 3 characters. A good password gives an
  empty list.
entry_point: password_problems
interface: Write the Python function `password_problems(password, name)`. It returns a list of strings from "short", "no digit", "no capital", "no symbol", "repeats" and "has name".
reference: |
  import re


  def password_problems(password, name):
      problems = {
          "short": len(password) < 10,
          "no digit": not any(c.isdigit() for c in password),
          "no capital": not any(c.isupper() for c in password),
          "no symbol": all(c.isalnum() or c == " " for c in password),
          "repeats": re.search(r"(.)\1\1", password),
          "has name": len(name) >= 3 and name.lower() in password.lower(),
      }
      return [problem for problem, found in problems.items() if found]
public:
  - {args: ["Blue!Horse42", "sam"], expected: []}
  - {args: ["cat", "sam"], expected: ["short", "no digit", "no capital", "no symbol"]}
  - {args: ["Blue!sam!4242", "sam"], expected: ["has name"]}
  - {args: ["Bluuue!Horse4", "sam"], expected: ["repeats"]}
hidden:
  - {args: ["", "sam"], expected: ["short", "no digit", "no capital", "no symbol"]}
  - {args: ["Abcdefg1!", "sam"], expected: ["short"]}
  - {args: ["Abcdefgh1!", "sam"], expected: []}
  - {args: ["Blue Horse 42", "sam"], expected: ["no symbol"]}
  - {args: ["Blue_Horse42", "sam"], expected: []}
  - {args: ["Blue€Horse42", "sam"], expected: []}
  - {args: ["Blue!SaM!4242", "sAm"], expected: ["has name"]}
  - {args: ["Blue!Horse42", ""], expected: []}
  - {args: ["Blue!Horse42", "or"], expected: []}
  - {args: ["Aaa!Horse421", "sam"], expected: []}
  - {args: ["Blue4Horse!!!", "sam"], expected: ["repeats"]}
  - {args: ["annn", "Ann"], expected: ["short", "no digit", "no capital", "no symbol", "repeats", "has name"]}
  - {args: ["12345-67890", "sam"], expected: ["no capital"]}
