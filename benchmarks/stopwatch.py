"""Run a program, then print its seconds and peak kilobytes, and exit as it did.

A process's peak memory starts from its parent's, so the parent must be as small as this one.
"""

import os
import sys
import time

started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\n{time.perf_counter() - started} {usage.ru_maxrss}", end="")
sys.exit(os.waitstatus_to_exitcode(status))
