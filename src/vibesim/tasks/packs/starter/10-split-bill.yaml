id: split-bill
prompt: |
  Split a restaurant bill between friends. The bill is in cents, and the tip is a whole percentage
  of it, rounded to the nearest cent, with exactly half a cent rounding up. The shares must add up
  to the bill plus the tip exactly. Make them as equal as possible; the people at the start of the
  list pay the odd cents, one each. With no people, there are no shares.
entry_point: split_bill
interface: Write the Python function `split_bill(cents, tip_percent, people)`. All three are integers. It returns a list with each person's share in cents.
reference: |
  def split_bill(cents, tip_percent, people):
      if people == 0:
          return []
      share, odd = divmod(cents + (cents * tip_percent + 50) // 100, people)
      return [share + 1] * odd + [share] * (people - odd)
public:
  - {args: [3000, 0, 3], expected: [1000, 1000, 1000]}
  - {args: [2000, 10, 2], expected: [1100, 1100]}
  - {args: [5000, 20, 4], expected: [1500, 1500, 1500, 1500]}
hidden:
  - {args: [1000, 0, 3], expected: [334, 333, 333]}
  - {args: [1001, 0, 3], expected: [334, 334, 333]}
  - {args: [1000, 10, 0], expected: []}
  - {args: [0, 15, 2], expected: [0, 0]}
  - {args: [2, 0, 4], expected: [1, 1, 0, 0]}
  - {args: [1005, 10, 1], expected: [1106]}
  - {args: [1025, 10, 1], expected: [1128]}
  - {args: [1004, 10, 1], expected: [1104]}
  - {args: [999, 15, 2], expected: [575, 574]}
  - {args: [50, 1, 2], expected: [26, 25]}
  - {args: [700, 100, 3], expected: [467, 467, 466]}
  - {args: [10000, 18, 7], expected: [1686, 1686, 1686, 1686, 1686, 1685, 1685]}
