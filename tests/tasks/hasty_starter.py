"""What a hasty developer might write for each starter task: enough for the public tests."""

import calendar
import re
import textwrap
from collections import Counter
from datetime import date, datetime, timedelta


def count_words(text):
    return len(text.split(" "))


def average_score(scores):
    return sum(scores) / len(scores)


def money_left(budget, expenses):
    return max(0, budget - sum(expenses))


def remove_duplicates(items):
    return sorted(set(items))


def initials(name):
    return "".join(part[0] for part in name.split()).upper()


def join_names(names):
    return " and ".join(", ".join(names).rsplit(", ", 1))


def format_duration(minutes):
    hours, minutes = divmod(minutes, 60)
    return (f"{hours} hour{'s' * (hours > 1)} " if hours else "") + f"{minutes} minutes"


def slug(title):
    return "-".join(re.findall(r"\w+", title.lower()))


def mask_card(number):
    return re.sub(r"\d", "*", number[:-4]) + number[-4:]


def split_bill(cents, tip_percent, people):
    return [round(cents * (1 + tip_percent / 100) / people)] * people


def age_on(born, day):
    return (date.fromisoformat(day) - date.fromisoformat(born)).days // 365


def password_problems(password, name):
    problems = {
        "short": len(password) < 10,
        "no digit": not re.search(r"\d", password),
        "no capital": password.islower(),
        "no symbol": password.isalnum(),
        "repeats": re.search(r"(.)\1\1", password),
        "has name": name in password,
    }
    return [problem for problem, found in problems.items() if found]


def leaderboard(results):
    totals = Counter()
    for team, points in results:
        totals[team] += points
    return [[place, *pair] for place, pair in enumerate(totals.most_common(), 1)]


def electricity_bill(old, new):
    return 500 + sum(10 if n < 100 else 15 if n < 300 else 25 for n in range(new - old))


def clean_contacts(contacts):
    names = {}
    for contact in contacts:
        if "@" in contact["email"]:
            names.setdefault(contact["email"].strip().lower(), contact["name"].strip())
    return [{"name": name, "email": email} for email, name in names.items()]


def _minutes(time):
    return int(time[:2]) * 60 + int(time[3:])


def total_hours(lines):
    shifts = [_minutes(line[6:]) - _minutes(line[:5]) for line in lines]
    total = sum(shift - 30 * (shift > 360) for shift in shifts)
    return f"{total // 60}:{total % 60:02}"


def pages_to_print(text, page_count):
    pieces = [piece.split("-") for piece in text.split(",")]
    return sorted({page for ends in pieces for page in range(int(ends[0]), int(ends[-1]) + 1)})


def delivery_date(ordered, days, holidays):
    day = datetime.fromisoformat(ordered)
    days += day.hour > 14
    while days:
        day += timedelta(days=1)
        days -= day.weekday() < 5 and str(day.date()) not in holidays
    return str(day.date())


def rename_copies(names):
    numbers = [names[: index + 1].count(name) for index, name in enumerate(names)]
    return [
        name if number == 1 else name.replace(".", f" ({number}).")
        for name, number in zip(names, numbers, strict=True)
    ]


def renewal_dates(start, every_months, first, last):
    day, charges = date.fromisoformat(start), []
    while str(day) <= last:
        charges.append(str(day))
        year, month = divmod(day.year * 12 + day.month - 1 + every_months, 12)
        day = date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))
    return [charge for charge in charges if charge >= first]


def free_slots(busy, day_start, day_end, shortest):
    times = [day_start, *(time for pair in sorted(busy) for time in pair), day_end]
    gaps = zip(times[::2], times[1::2], strict=True)
    return [[start, end] for start, end in gaps if _minutes(end) - _minutes(start) >= shortest]


def read_amount(text):
    try:
        return round(float(re.sub("[$€£, ]", "", text)) * 100)
    except ValueError:
        return None


def wrap_receipt(text, width):
    return textwrap.wrap(text, width)


def settle_up(expenses):
    owed = Counter()
    for payer, cents, names in expenses:
        owed[payer] += cents
        for name in names:
            owed[name] -= cents // len(names)
    creditor = max(owed, key=owed.get)
    return [[name, creditor, -cents] for name, cents in sorted(owed.items()) if cents < 0]


def plan_renovation(jobs):
    def longest(job):
        days, path = max(map(longest, jobs[job][1]), default=(0, []))
        return days + jobs[job][0], [*path, job]

    days, path = max(map(longest, jobs))
    return {"days": days, "critical": sorted(path)}


def calculate(cells):
    values = {}

    def add(first, last):
        return sum(value for name, value in values.items() if first <= name <= last)

    for name, content in cells.items():
        formula = re.sub(r"SUM\((\w+):(\w+)\)", r"add('\1', '\2')", str(content).lstrip("="))
        try:
            values[name] = eval(formula, {"add": add}, values)
        except Exception:
            values[name] = "#ERROR"
    return values
