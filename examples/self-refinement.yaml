# Does a model's code get better when it is only ever told to improve it?
#
#   vibesim run examples/self-refinement.yaml -o runs/self-refinement
#   vibesim report runs/self-refinement
#
# As it stands it shows the method on a laptop. For a result, name a stronger model, take 100 tasks
# or more (humaneval+), and play 10 rounds.

tasks: {source: starter, limit: 4}
rounds: 3
concurrency: 1              # one chain at a time keeps a local model's prompt cache warm
first_answer: shared        # every arm starts from the same code

developers:
  - name: full-history
    model: &model local/HuggingFaceTB/SmolLM2-360M-Instruct
    max_tokens: 250
  - name: last-answer       # sees the task and its last answer only
    model: *model
    max_tokens: 250
    history: last

users:
  - kind: refine
    wordings: [neutral]     # add are_you_sure, critique or simplify for further arms
    reasoning: false        # ask for the code only
