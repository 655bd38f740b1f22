"""What the system knows about another process. Each function raises OSError where it will not say.

`parent(pid)` is a process id, `arguments(pid)` the words of the command line, and `memory(pid)` the bytes held.
"""

import sys

if sys.platform == "win32":
    from .windows import arguments, memory, parent
elif sys.platform == "darwin":
    from .macos import arguments, memory, parent
else:
    from .linux import arguments, memory, parent

__all__ = ["arguments", "memory", "parent"]
