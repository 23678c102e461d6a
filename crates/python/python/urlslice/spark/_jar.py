"""Plans as expressions of the jar's extension, so that no row crosses to Python."""

import warnings
from typing import Literal

from pyspark.errors import PySparkException, PySparkRuntimeError
from pyspark.sql import Column, SparkSession
from pyspark.sql import functions as F

from .._prepared import Prepared

# One column, a struct, a struct whose members are _0, _1 and so on, or whether the row passes.
Shape = Literal["column", "struct", "numbered", "matches"]

_FUNCTION = "_urlslice"


def session() -> SparkSession | None:
    """This thread's, or else the default one. A column may be made before there is any."""
    try:
        return SparkSession.active()
    except PySparkRuntimeError:
        return None


def expression(
    spark: SparkSession | None, prepared: Prepared, shape: Shape, texts: list[Column | str]
) -> Column | None:
    """None if the session has not loaded the jar, or the jar cannot load this plan."""
    if spark is None or not spark.catalog.functionExists(_FUNCTION):
        return None
    plan = F.lit(shape), F.lit(prepared.serialized())
    try:
        # Asking for the schema has the driver prepare the plan.
        _ = spark.range(0).select(F.call_function(_FUNCTION, *plan, F.lit(""))).schema
    except PySparkException as error:
        # The plan is right, so the jar lacks something: a list's codec, or a newer option.
        cause = str(error).partition("\n")[0]
        warnings.warn(f"this runs in Python, since urlslice.jar refuses it: {cause}", stacklevel=5)
        return None
    return F.call_function(_FUNCTION, *plan, *texts)
