"""The supervisor, which is PID 1 of every box.

These sources are run one after another in one namespace, by the host's own `python3`. So they use
the standard library alone, and little of it, since each import is paid on every run.
"""

SOURCES = (
    *("overlays.py", "watchdog.py", "mounting.py", "copying.py", "quota.py"),
    *("tracees.py", "calling.py", "journal.py", "traced.py", "editing.py", "ancestry.py"),
    *("tracing.py", "supervisor.py"),
)
