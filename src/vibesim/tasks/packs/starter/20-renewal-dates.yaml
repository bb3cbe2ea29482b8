id: renewal-dates
prompt: |
  List the days on which a subscription will be charged. It is charged on its start date and then
  every so many months, on the same day of the month as the start date. In a month that is too
  short, it is charged on the last day, and it goes back to the usual day afterwards. I want the
  charges from one date to another, both included, in order. Nothing is charged before the start.
entry_point: renewal_dates
interface: Write the Python function `renewal_dates(start, every_months, first, last)`. Dates are strings like "2024-01-31", and `every_months` is 1 or more. It returns a list of dates.
reference: |
  from calendar import monthrange
  from datetime import date
  from itertools import count


  def renewal_dates(start, every_months, first, last):
      start = date.fromisoformat(start)
      charges = []
      for months in count(start.year * 12 + start.month - 1, every_months):
          year, month = months // 12, months % 12 + 1
          day = date(year, month, min(start.day, monthrange(year, month)[1])).isoformat()
          if day > last:
              return charges
          if day >= first:
              charges.append(day)
public:
  - {args: ["2024-01-15", 1, "2024-01-01", "2024-03-31"], expected: ["2024-01-15", "2024-02-15", "2024-03-15"]}
  - {args: ["2023-11-05", 3, "2024-01-01", "2024-06-30"], expected: ["2024-02-05", "2024-05-05"]}
  - {args: ["2023-03-31", 1, "2023-03-01", "2023-05-01"], expected: ["2023-03-31", "2023-04-30"]}
hidden:
  - {args: ["2023-01-31", 1, "2023-02-01", "2023-04-30"], expected: ["2023-02-28", "2023-03-31", "2023-04-30"]}
  - {args: ["2024-01-30", 1, "2024-02-01", "2024-03-31"], expected: ["2024-02-29", "2024-03-30"]}
  - {args: ["2023-02-28", 1, "2023-03-01", "2023-03-31"], expected: ["2023-03-28"]}
  - {args: ["2020-02-29", 12, "2023-01-01", "2024-12-31"], expected: ["2023-02-28", "2024-02-29"]}
  - {args: ["2024-05-10", 1, "2024-05-10", "2024-05-10"], expected: ["2024-05-10"]}
  - {args: ["2024-05-10", 1, "2024-01-01", "2024-05-09"], expected: []}
  - {args: ["2024-05-10", 1, "2024-05-11", "2024-06-09"], expected: []}
  - {args: ["2024-05-10", 1, "2024-09-01", "2024-07-01"], expected: []}
  - {args: ["2024-11-01", 1, "2024-11-01", "2025-01-01"], expected: ["2024-11-01", "2024-12-01", "2025-01-01"]}
  - {args: ["2023-08-31", 6, "2024-01-01", "2025-03-01"], expected: ["2024-02-29", "2024-08-31", "2025-02-28"]}
  - {args: ["2022-10-20", 18, "2022-01-01", "2026-01-01"], expected: ["2022-10-20", "2024-04-20", "2025-10-20"]}
  - {args: ["2096-02-29", 48, "2097-01-01", "2104-12-31"], expected: ["2100-02-28", "2104-02-29"]}
