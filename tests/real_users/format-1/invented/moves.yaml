rates:
  bug_report: 0.1
  pushback: 0.05
  question: 0.5
  approve_proceed: 0.2
  refine_redirect: 0.1
  new_work: 0.05
interrupts: 0.8
words:
  question:
    short: 3
    typical: 5
    long: 9
