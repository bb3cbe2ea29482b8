id: count-words
prompt: |
  Count the words in a text, so that I can keep to a word limit. Words are separated by any amount
  of whitespace. A text with no words has 0.
entry_point: count_words
interface: Write the Python function `count_words(text)`. It returns an integer.
reference: |
  def count_words(text):
      return len(text.split())
public:
  - {args: ["hello world"], expected: 2}
  - {args: ["one"], expected: 1}
  - {args: ["the cat sat down"], expected: 4}
hidden:
  - {args: [""], expected: 0}
  - {args: ["   "], expected: 0}
  - {args: ["two  spaces"], expected: 2}
  - {args: [" leading space"], expected: 2}
  - {args: ["trailing space "], expected: 2}
  - {args: ["one\ntwo\nthree"], expected: 3}
  - {args: ["tab\tseparated"], expected: 2}
  - {args: ["first line\n\nsecond line\n"], expected: 4}
  - {args: ["don't stop"], expected: 2}
  - {args: ["a well-known fact"], expected: 3}
  - {args: ["again again again"], expected: 3}
  - {args: ["Hello, world!"], expected: 2}
