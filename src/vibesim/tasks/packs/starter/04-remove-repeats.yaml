id: remove-repeats
prompt: |
  Remove the duplicates from my shopping list. Keep the first occurrence of each item, in the
  original order. Only exact matches are duplicates.
entry_point: remove_duplicates
interface: Write the Python function `remove_duplicates(items)`. It takes a list of strings and returns a list of strings.
reference: |
  def remove_duplicates(items):
      return list(dict.fromkeys(items))
public:
  - {args: [["eggs", "eggs"]], expected: ["eggs"]}
  - {args: [["bread", "milk"]], expected: ["bread", "milk"]}
  - {args: [["apples", "rice", "rice", "tea"]], expected: ["apples", "rice", "tea"]}
hidden:
  - {args: [[]], expected: []}
  - {args: [["tea"]], expected: ["tea"]}
  - {args: [["tea", "bread"]], expected: ["tea", "bread"]}
  - {args: [["tea", "bread", "tea"]], expected: ["tea", "bread"]}
  - {args: [["milk", "jam", "milk", "jam"]], expected: ["milk", "jam"]}
  - {args: [["jam", "jam", "jam", "jam"]], expected: ["jam"]}
  - {args: [["milk", "Milk"]], expected: ["milk", "Milk"]}
  - {args: [["egg", "eggs", "egg"]], expected: ["egg", "eggs"]}
  - {args: [["oat milk", "milk"]], expected: ["oat milk", "milk"]}
  - {args: [["tea ", "tea"]], expected: ["tea ", "tea"]}
  - {args: [["c", "b", "a", "b", "c"]], expected: ["c", "b", "a"]}
  - {args: [["salt", "oil", "oil", "figs", "salt", "nuts"]], expected: ["salt", "oil", "figs", "nuts"]}
