id: electricity-bill
prompt: |
  Work out my electricity bill in cents from two meter readings. The meter has five digits and goes
  from 99999 back to 0, so a new reading below the old one means that it went round once. The first
  100 units cost 10 cents each, the next 200 cost 15 each, and any more cost 25 each. Then add a
  standing charge of 500 cents, which is waived if I used nothing at all.
entry_point: electricity_bill
interface: Write the Python function `electricity_bill(old, new)`. It takes two integer readings and returns the cents as an integer.
reference: |
  def electricity_bill(old, new):
      units = (new - old) % 100_000
      if units == 0:
          return 0
      middle = min(max(units - 100, 0), 200)
      return 500 + 10 * min(units, 100) + 15 * middle + 25 * max(units - 300, 0)
public:
  - {args: [1000, 1050], expected: 1000}
  - {args: [2000, 2150], expected: 2250}
  - {args: [0, 400], expected: 7000}
hidden:
  - {args: [500, 500], expected: 0}
  - {args: [0, 0], expected: 0}
  - {args: [10, 11], expected: 510}
  - {args: [0, 100], expected: 1500}
  - {args: [0, 101], expected: 1515}
  - {args: [0, 200], expected: 3000}
  - {args: [0, 300], expected: 4500}
  - {args: [0, 301], expected: 4525}
  - {args: [99999, 0], expected: 510}
  - {args: [99950, 50], expected: 1500}
  - {args: [99900, 400], expected: 9500}
  - {args: [1, 0], expected: 2496975}
