id: wrap-receipt
prompt: |
  Break a message into lines for a narrow receipt printer. Put as many whole words on each line as
  fit the width, with one space between them and none at the ends. Only spaces and line breaks
  separate words; a hyphen does not. A word that is longer than the width starts on a line of its
  own and is cut into pieces of exactly the width, and further words may follow its last piece. Each
  line break in the message starts a new line, and a blank line stays as an empty line, except at
  the very start or end of the message, where blank lines are dropped.
entry_point: wrap_receipt
interface: Write the Python function `wrap_receipt(text, width)`. `width` is 1 or more. It returns a list of strings.
reference: |
  def wrap_receipt(text, width):
      lines = []
      for paragraph in text.strip().splitlines():
          line = ""
          for word in paragraph.split():
              if line and len(line) + 1 + len(word) <= width:
                  line += " " + word
                  continue
              if line:
                  lines.append(line)
              *full, line = [word[at : at + width] for at in range(0, len(word), width)]
              lines += full
          lines.append(line)
      return lines
public:
  - {args: ["thank you for shopping", 10], expected: ["thank you", "for", "shopping"]}
  - {args: ["see you soon", 20], expected: ["see you soon"]}
  - {args: ["a b c d e", 3], expected: ["a b", "c d", "e"]}
hidden:
  - {args: ["", 5], expected: []}
  - {args: [" \n \n", 5], expected: []}
  - {args: ["ab cd", 5], expected: ["ab cd"]}
  - {args: ["  ab    cd  ", 5], expected: ["ab cd"]}
  - {args: ["abcdefgh", 4], expected: ["abcd", "efgh"]}
  - {args: ["a bcdefgh", 5], expected: ["a", "bcdef", "gh"]}
  - {args: ["abcdefg hi j", 5], expected: ["abcde", "fg hi", "j"]}
  - {args: ["a well-known", 10], expected: ["a", "well-known"]}
  - {args: ["one\ntwo", 20], expected: ["one", "two"]}
  - {args: ["one\n\n  \ntwo", 20], expected: ["one", "", "", "two"]}
  - {args: ["\n\none\n\n", 20], expected: ["one"]}
  - {args: ["ab c", 1], expected: ["a", "b", "c"]}
