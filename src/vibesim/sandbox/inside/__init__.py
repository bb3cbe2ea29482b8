"""What runs inside the sandbox, perhaps in a container and under another Python (3.9 or later).

These files are sent there as text. They import only the standard library, core/values.py and one
another, which is also why they call the kernel through ctypes and not through a binding.
"""
