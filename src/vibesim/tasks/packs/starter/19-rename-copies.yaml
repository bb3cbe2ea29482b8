id: rename-copies
prompt: |
  I am copying files into one folder, in order, and none may overwrite another. A file keeps its
  name if that name is still free. Otherwise it gets " (2)" before its extension, or " (3)" and so
  on: the lowest number that gives a free name. Names that differ only in capitals count as the
  same, but each file keeps its own capitals. The extension starts at the last dot, unless that dot
  is the first character, as in ".env", which has no extension. A number in brackets that is already
  in a name is just part of the name.
entry_point: rename_copies
interface: Write the Python function `rename_copies(names)`. It takes a list of file names and returns the list of their new names, in the same order.
reference: |
  def rename_copies(names):
      taken, renamed = set(), []
      for name in names:
          dot = name.rfind(".")
          stem, extension = (name[:dot], name[dot:]) if dot > 0 else (name, "")
          number = 1
          while name.lower() in taken:
              number += 1
              name = f"{stem} ({number}){extension}"
          taken.add(name.lower())
          renamed.append(name)
      return renamed
public:
  - {args: [["a.jpg", "b.jpg"]], expected: ["a.jpg", "b.jpg"]}
  - {args: [["a.jpg", "a.jpg"]], expected: ["a.jpg", "a (2).jpg"]}
  - {args: [["cv.pdf", "x.txt", "cv.pdf", "cv.pdf"]], expected: ["cv.pdf", "x.txt", "cv (2).pdf", "cv (3).pdf"]}
hidden:
  - {args: [[]], expected: []}
  - {args: [["notes", "notes"]], expected: ["notes", "notes (2)"]}
  - {args: [[".env", ".env"]], expected: [".env", ".env (2)"]}
  - {args: [["a.tar.gz", "a.tar.gz"]], expected: ["a.tar.gz", "a.tar (2).gz"]}
  - {args: [["a.jpg", "A.JPG"]], expected: ["a.jpg", "A (2).JPG"]}
  - {args: [["a.jpg", "a.png"]], expected: ["a.jpg", "a.png"]}
  - {args: [["a.jpg", "a (2).jpg", "a.jpg"]], expected: ["a.jpg", "a (2).jpg", "a (3).jpg"]}
  - {args: [["a.jpg", "a.jpg", "a (2).jpg"]], expected: ["a.jpg", "a (2).jpg", "a (2) (2).jpg"]}
  - {args: [["a (3).jpg", "a.jpg", "a.jpg", "a.jpg"]], expected: ["a (3).jpg", "a.jpg", "a (2).jpg", "a (4).jpg"]}
  - {args: [["A (2).jpg", "a.jpg", "a.jpg"]], expected: ["A (2).jpg", "a.jpg", "a (3).jpg"]}
  - {args: [[".env.local", ".env.local"]], expected: [".env.local", ".env (2).local"]}
  - {args: [["b", "B", "b"]], expected: ["b", "B (2)", "b (3)"]}
