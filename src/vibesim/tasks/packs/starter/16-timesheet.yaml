id: timesheet
prompt: |
  Total my timesheet. Each line is a shift on the 24-hour clock, like "09:00-17:30". The hour may
  have one digit, and there may be spaces around the times. A shift that ends earlier than it starts
  ran past midnight; one that ends when it starts is zero. A shift of more than 6 hours has an
  unpaid break of 30 minutes, which comes off. Skip blank lines. Give the total as hours and
  minutes, like "8:05" or "41:00".
entry_point: total_hours
interface: Write the Python function `total_hours(lines)`. It takes a list of strings such as "09:00-17:30" and returns a string such as "8:05".
reference: |
  def total_hours(lines):
      def minutes(time):
          hour, minute = time.split(":")
          return int(hour) * 60 + int(minute)

      total = 0
      for line in filter(str.strip, lines):
          start, end = map(minutes, line.split("-"))
          worked = (end - start) % 1440
          total += worked - 30 if worked > 360 else worked
      return f"{total // 60}:{total % 60:02}"
public:
  - {args: [["09:00-12:30"]], expected: "3:30"}
  - {args: [["09:00-17:30"]], expected: "8:00"}
  - {args: [["08:00-12:00", "13:00-15:15"]], expected: "6:15"}
hidden:
  - {args: [[]], expected: "0:00"}
  - {args: [["", "  "]], expected: "0:00"}
  - {args: [["09:00-09:00"]], expected: "0:00"}
  - {args: [["09:00-09:05"]], expected: "0:05"}
  - {args: [["09:00-15:00"]], expected: "6:00"}
  - {args: [["09:00-15:01"]], expected: "5:31"}
  - {args: [["22:00-02:00"]], expected: "4:00"}
  - {args: [["22:00-06:00"]], expected: "7:30"}
  - {args: [["20:15-00:00"]], expected: "3:45"}
  - {args: [[" 9:00 - 11:45 "]], expected: "2:45"}
  - {args: [["08:00-12:00", "", "12:00-16:00"]], expected: "8:00"}
  - {args: [["08:00-18:30", "08:00-18:30", "08:00-18:30"]], expected: "30:00"}
  - {args: [["10:00-09:59"]], expected: "23:29"}
