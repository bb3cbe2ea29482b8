id: join-names
prompt: |
  For thank-you notes, turn a list of names into a phrase: "Ana", "Ana and Bo", "Ana, Bo and Cy".
  There is no comma before the "and". Trim the spaces around each name and skip names that are
  blank. Keep the order, and keep repeats, since two guests can share a name. With no names, the
  phrase is "everyone".
entry_point: join_names
interface: Write the Python function `join_names(names)`. It takes a list of strings and returns a string.
reference: |
  def join_names(names):
      names = [name.strip() for name in names if name.strip()]
      if not names:
          return "everyone"
      if len(names) == 1:
          return names[0]
      return ", ".join(names[:-1]) + " and " + names[-1]
public:
  - {args: [["Ana"]], expected: "Ana"}
  - {args: [["Ana", "Bo"]], expected: "Ana and Bo"}
  - {args: [["Ana", "Bo", "Cy"]], expected: "Ana, Bo and Cy"}
hidden:
  - {args: [[]], expected: "everyone"}
  - {args: [[""]], expected: "everyone"}
  - {args: [["  ", ""]], expected: "everyone"}
  - {args: [[" Ana "]], expected: "Ana"}
  - {args: [["Ana", ""]], expected: "Ana"}
  - {args: [["Ana", " ", "Bo"]], expected: "Ana and Bo"}
  - {args: [["Di", "Cy", "Bo", "Ana"]], expected: "Di, Cy, Bo and Ana"}
  - {args: [["Sam", "Sam"]], expected: "Sam and Sam"}
  - {args: [["Sam", "Bo", "Sam"]], expected: "Sam, Bo and Sam"}
  - {args: [["Aunt May ", " Uncle Li"]], expected: "Aunt May and Uncle Li"}
  - {args: [["Bo", "Lee, Jr."]], expected: "Bo and Lee, Jr."}
  - {args: [["", "a", "b", "c", ""]], expected: "a, b and c"}
