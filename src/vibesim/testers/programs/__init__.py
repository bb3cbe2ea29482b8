"""The parts of the code tester: suites, comparison, references, probes and proposed inputs."""
