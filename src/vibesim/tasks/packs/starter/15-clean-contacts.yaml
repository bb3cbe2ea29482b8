id: clean-contacts
prompt: |
  Clean up my contact list. Each contact has a name and an email, and either may be missing or None.
  Trim emails and put them in lower case. Drop a contact unless its email has exactly one "@", with
  something on both sides, and no space inside. Trim names and squeeze runs of spaces to one, but
  leave their capitals alone; a missing name becomes "". Contacts with the same email are one
  person: keep them where they first appear, with the earliest of their names that is not blank.
entry_point: clean_contacts
interface: Write the Python function `clean_contacts(contacts)`. It takes and returns a list of dicts with the keys "name" and "email".
reference: |
  import re


  def clean_contacts(contacts):
      names = {}
      for contact in contacts:
          email = (contact.get("email") or "").strip().lower()
          if re.fullmatch(r"[^@\s]+@[^@\s]+", email):
              names[email] = names.get(email) or " ".join((contact.get("name") or "").split())
      return [{"name": name, "email": email} for email, name in names.items()]
public:
  - args: [[{name: " Ana ", email: "ANA@example.com"}]]
    expected: [{name: "Ana", email: "ana@example.com"}]
  - args: [[{name: "Bo", email: "bo@example.com"}, {name: "Bob", email: "Bo@example.com "}]]
    expected: [{name: "Bo", email: "bo@example.com"}]
  - args: [[{name: "Cy", email: "not an email"}, {name: "Di", email: "di@example.com"}]]
    expected: [{name: "Di", email: "di@example.com"}]
hidden:
  - {args: [[]], expected: []}
  - {args: [[{name: "Ana"}]], expected: []}
  - {args: [[{name: "Ana", email: null}]], expected: []}
  - {args: [[{email: "a@x.test"}]], expected: [{name: "", email: "a@x.test"}]}
  - {args: [[{name: null, email: "a@x.test"}]], expected: [{name: "", email: "a@x.test"}]}
  - {args: [[{name: "A", email: "a@b@x.test"}]], expected: []}
  - {args: [[{name: "A", email: "@x.test"}, {name: "B", email: "b@ "}]], expected: []}
  - {args: [[{name: "A", email: "a b@x.test"}]], expected: []}
  - {args: [[{name: "A", email: "a@home"}]], expected: [{name: "A", email: "a@home"}]}
  - {args: [[{name: "jo   van  McKay", email: "j@x.test"}]], expected: [{name: "jo van McKay", email: "j@x.test"}]}
  - args: [[{name: " ", email: "z@x.test"}, {name: "Bo", email: "b@x.test"}, {name: "Zed", email: "Z@x.test"}, {name: "Z", email: "z@x.test"}]]
    expected: [{name: "Zed", email: "z@x.test"}, {name: "Bo", email: "b@x.test"}]
  - args: [[{name: "Sam", email: "s1@x.test"}, {name: "Sam", email: "s2@x.test"}]]
    expected: [{name: "Sam", email: "s1@x.test"}, {name: "Sam", email: "s2@x.test"}]
