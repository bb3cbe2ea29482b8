id: delivery-date
prompt: |
  Tell my shop's customers when their order will arrive. Working days are Monday to Friday, except
  the holidays on my list. An order is shipped the same day if that is a working day and it was
  placed before 14:00; otherwise it is shipped on the next working day. It arrives the given number
  of working days after it is shipped, so 0 means on the day it is shipped.
entry_point: delivery_date
interface: Write the Python function `delivery_date(ordered, days, holidays)`. `ordered` is like "2024-03-04 09:30" and `holidays` is a list of dates like "2024-12-25". It returns a date in that form.
reference: |
  from datetime import datetime, timedelta


  def delivery_date(ordered, days, holidays):
      def working(day):
          return day.weekday() < 5 and day.isoformat() not in holidays

      def following(day):
          day += timedelta(days=1)
          return day if working(day) else following(day)

      placed = datetime.fromisoformat(ordered)
      day = placed.date()
      if placed.hour >= 14 or not working(day):
          day = following(day)
      for _ in range(days):
          day = following(day)
      return day.isoformat()
# 4 March 2024 is a Monday.
public:
  - {args: ["2024-03-04 09:30", 2, []], expected: "2024-03-06"}
  - {args: ["2024-03-07 10:00", 2, []], expected: "2024-03-11"}
  - {args: ["2024-03-04 16:00", 1, []], expected: "2024-03-06"}
  - {args: ["2024-03-04 09:30", 2, ["2024-03-05"]], expected: "2024-03-07"}
hidden:
  - {args: ["2024-03-04 13:59", 0, []], expected: "2024-03-04"}
  - {args: ["2024-03-04 14:00", 0, []], expected: "2024-03-05"}
  - {args: ["2024-03-08 15:00", 0, []], expected: "2024-03-11"}
  - {args: ["2024-03-08 15:00", 1, []], expected: "2024-03-12"}
  - {args: ["2024-03-09 09:00", 1, []], expected: "2024-03-12"}
  - {args: ["2024-03-10 18:00", 0, []], expected: "2024-03-11"}
  - {args: ["2024-03-04 09:00", 1, ["2024-03-04"]], expected: "2024-03-06"}
  - {args: ["2024-03-08 09:00", 1, ["2024-03-09"]], expected: "2024-03-11"}
  - {args: ["2024-03-08 09:00", 1, ["2024-03-12", "2024-03-11"]], expected: "2024-03-13"}
  - {args: ["2024-03-04 00:00", 10, []], expected: "2024-03-18"}
  - {args: ["2024-02-28 09:00", 2, []], expected: "2024-03-01"}
  - {args: ["2024-12-31 14:30", 2, ["2025-01-01"]], expected: "2025-01-06"}
