id: initials
prompt: |
  I need people's initials for name badges: the first letter of each part of the name, in capitals,
  with nothing between them. Parts are separated by spaces or hyphens, so "Mary-Jane Lee" gives
  "MJL". People type stray spaces and hyphens, which should be ignored. A blank name gives an empty
  text.
entry_point: initials
interface: Write the Python function `initials(name)`. It returns a string.
reference: |
  def initials(name):
      return "".join(part[0].upper() for part in name.replace("-", " ").split())
public:
  - {args: ["Ana Silva"], expected: "AS"}
  - {args: ["Omar"], expected: "O"}
  - {args: ["john paul smith"], expected: "JPS"}
hidden:
  - {args: [""], expected: ""}
  - {args: ["   "], expected: ""}
  - {args: ["Mary-Jane Lee"], expected: "MJL"}
  - {args: ["  Ana   Silva  "], expected: "AS"}
  - {args: ["jean-luc du-pont"], expected: "JLDP"}
  - {args: ["Ana - Silva"], expected: "AS"}
  - {args: ["Kim--Lee"], expected: "KL"}
  - {args: ["-Bo"], expected: "B"}
  - {args: ["Sean O'Neil"], expected: "SO"}
  - {args: ["élise öberg"], expected: "ÉÖ"}
  - {args: ["ROSA McKAY"], expected: "RM"}
  - {args: ["J. R. Okafor"], expected: "JRO"}
