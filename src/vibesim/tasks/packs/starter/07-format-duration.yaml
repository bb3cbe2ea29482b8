id: format-duration
prompt: |
  Show a number of minutes the way a recipe would, such as "1 hour 30 minutes". Use days, hours and
  minutes, largest first, with one space between the parts. Leave out a part that is zero, and use
  the singular for exactly one. No time at all is "0 minutes". The number is whole and never
  negative.
entry_point: format_duration
interface: Write the Python function `format_duration(minutes)`. It returns a string.
reference: |
  def format_duration(minutes):
      amounts = {"day": minutes // 1440, "hour": minutes // 60 % 24, "minute": minutes % 60}
      parts = [f"{n} {unit}{'' if n == 1 else 's'}" for unit, n in amounts.items() if n]
      return " ".join(parts) or "0 minutes"
public:
  - {args: [45], expected: "45 minutes"}
  - {args: [90], expected: "1 hour 30 minutes"}
  - {args: [135], expected: "2 hours 15 minutes"}
hidden:
  - {args: [0], expected: "0 minutes"}
  - {args: [1], expected: "1 minute"}
  - {args: [59], expected: "59 minutes"}
  - {args: [60], expected: "1 hour"}
  - {args: [61], expected: "1 hour 1 minute"}
  - {args: [120], expected: "2 hours"}
  - {args: [1439], expected: "23 hours 59 minutes"}
  - {args: [1440], expected: "1 day"}
  - {args: [1441], expected: "1 day 1 minute"}
  - {args: [1500], expected: "1 day 1 hour"}
  - {args: [3025], expected: "2 days 2 hours 25 minutes"}
  - {args: [14400], expected: "10 days"}
