- agent: "I added a lock."
  user: "why a lock?"
