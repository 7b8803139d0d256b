"""Where work runs (threads, processes or Ray), and where its results wait (a cache, a database)."""

from sumparts.execution.threads import ordered_map, thread_count

__all__ = ["ordered_map", "thread_count"]
