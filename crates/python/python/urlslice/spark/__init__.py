"""urlslice on Spark's executors, through Arrow. Needs `pip install urlslice[spark]`.

Block lists, lists of values and suffix lists are read on the driver, and travel with the job.
"""

from ._columns import field, fields, matches, register, with_fields
from ._scan import scan

__all__ = ["field", "fields", "matches", "register", "scan", "with_fields"]
