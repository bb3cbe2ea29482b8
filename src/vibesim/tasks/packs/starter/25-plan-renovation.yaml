id: plan-renovation
prompt: |
  Plan my renovation. Each job takes a whole number of days, which may be 0, and may have to wait
  for other jobs to finish. Any number of jobs can run at once, and each starts as early as it can.
  Tell me how many days the whole thing takes, and which jobs are critical, meaning that the whole
  thing would take longer if that job alone took one more day. List those alphabetically. A job may
  wait for something that is not on the list: that is done already. If jobs wait for each other in a
  circle, or a job waits for itself, give None. With no jobs it takes 0 days.
entry_point: plan_renovation
interface: 'Write the Python function `plan_renovation(jobs)`. `jobs` is a dict from a lower-case name to [days, list of names it waits for]. It returns {"days": integer, "critical": list of names}, or None.'
reference: |
  from graphlib import CycleError, TopologicalSorter


  def plan_renovation(jobs):
      waits = {job: [other for other in jobs[job][1] if other in jobs] for job in jobs}
      try:
          order = list(TopologicalSorter(waits).static_order())
      except CycleError:
          return None

      def length(late=None):
          ends = {}
          for job in order:
              start = max((ends[other] for other in waits[job]), default=0)
              ends[job] = start + jobs[job][0] + (job == late)
          return max(ends.values(), default=0)

      days = length()
      return {"days": days, "critical": sorted(job for job in jobs if length(job) > days)}
public:
  - {args: [{paint: [3, []]}], expected: {days: 3, critical: [paint]}}
  - {args: [{plaster: [2, []], paint: [3, [plaster]]}], expected: {days: 5, critical: [paint, plaster]}}
  - {args: [{roof: [5, []], garden: [2, []], clean: [1, [roof, garden]]}], expected: {days: 6, critical: [clean, roof]}}
hidden:
  - {args: [{}], expected: {days: 0, critical: []}}
  - {args: [{a: [1, [a]]}], expected: null}
  - {args: [{a: [1, [b]], b: [1, [c]], c: [1, [a]]}], expected: null}
  - {args: [{a: [9, []], b: [0, [c]], c: [0, [b]]}], expected: null}
  - {args: [{a: [2, [permit]]}], expected: {days: 2, critical: [a]}}
  - {args: [{c: [1, [b]], b: [2, [a]], a: [3, []]}], expected: {days: 6, critical: [a, b, c]}}
  - {args: [{b: [4, []], a: [4, []], c: [3, []]}], expected: {days: 4, critical: [a, b]}}
  - {args: [{a: [1, []], b: [2, [a]], c: [2, [a]], d: [1, [b, c]]}], expected: {days: 4, critical: [a, b, c, d]}}
  - {args: [{a: [1, []], b: [5, [a]], c: [4, [a]], d: [1, [b, c]]}], expected: {days: 7, critical: [a, b, d]}}
  - {args: [{a: [0, []]}], expected: {days: 0, critical: [a]}}
  - {args: [{a: [3, []], check: [0, [a]], call: [0, []]}], expected: {days: 3, critical: [a, check]}}
  - {args: [{a: [2, []], b: [2, [a, a]], c: [5, []]}], expected: {days: 5, critical: [c]}}
