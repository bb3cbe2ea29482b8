id: slug
prompt: |
  Turn the title of a blog post into the last part of its web address. Use lower case, and take the
  accents off letters (é becomes e). Drop apostrophes ('), so that "Don't" becomes "dont". Any other
  run of characters that are not a-z or 0-9 becomes a single hyphen, but there is no hyphen at the
  start or the end. If nothing is left, use "untitled".
entry_point: slug
interface: Write the Python function `slug(title)`. It returns a string.
reference: |
  import re
  import unicodedata


  def slug(title):
      letters = unicodedata.normalize("NFD", title.lower().replace("'", ""))
      plain = "".join(letter for letter in letters if not unicodedata.combining(letter))
      return re.sub("[^a-z0-9]+", "-", plain).strip("-") or "untitled"
public:
  - {args: ["My First Post"], expected: "my-first-post"}
  - {args: ["Hello, world!"], expected: "hello-world"}
  - {args: ["10 easy dinners"], expected: "10-easy-dinners"}
hidden:
  - {args: [""], expected: "untitled"}
  - {args: ["?!"], expected: "untitled"}
  - {args: ["Don't Panic"], expected: "dont-panic"}
  - {args: ["Crème brûlée"], expected: "creme-brulee"}
  - {args: ["  lots   of   space  "], expected: "lots-of-space"}
  - {args: ["Salt & Pepper"], expected: "salt-pepper"}
  - {args: ["snake_case_title"], expected: "snake-case-title"}
  - {args: ["--already-a-slug--"], expected: "already-a-slug"}
  - {args: ["Version 2.0"], expected: "version-2-0"}
  - {args: ["ÉCOLE mañana"], expected: "ecole-manana"}
  - {args: ["before—after"], expected: "before-after"}
  - {args: ["Rock 'n' roll"], expected: "rock-n-roll"}
  - {args: ["東京 trip"], expected: "trip"}
