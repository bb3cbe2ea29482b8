"""The terminal summary, the HTML report and exports."""
