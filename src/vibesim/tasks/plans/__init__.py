"""Planning tasks: the three kinds of Natural Plan, and generated schedules."""
