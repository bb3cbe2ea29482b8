"""The records and Protocols that everything shares. No I/O."""
