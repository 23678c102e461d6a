"""Fits the columns of files to the types that Spark has."""

import pyarrow as pa
import pyarrow.compute as pc

_STAND_INS = {
    pa.string_view(): pa.string(),
    pa.large_string(): pa.string(),
    pa.binary_view(): pa.binary(),
    pa.large_binary(): pa.binary(),
    pa.uint8(): pa.int16(),
    pa.uint16(): pa.int32(),
    pa.uint32(): pa.int64(),
    pa.uint64(): pa.decimal128(20),
    pa.float16(): pa.float32(),
    pa.date64(): pa.date32(),
}
_MOST_DIGITS = 38


def for_spark(schema: pa.Schema) -> pa.Schema:
    return pa.schema([(column.name, _stand_in(column.type)) for column in schema])


def fitted(batch: pa.RecordBatch, schema: pa.Schema) -> pa.RecordBatch:
    """A task's own files may have narrower types, another order, or fewer members of JSON."""
    own = {name.lower(): name for name in batch.schema.names}
    for late in own.keys() - {name.lower() for name in schema.names}:
        raise ValueError(f"the first file has no column '{own[late]}'; name the columns to read")

    def column(wanted: pa.Field) -> pa.Array:
        name = wanted.name if wanted.name in batch.schema.names else own.get(wanted.name.lower())
        cells = pa.nulls(len(batch)) if name is None else batch.column(name)
        return pc.cast(cells, options=pc.CastOptions(wanted.type, allow_time_truncate=True))

    return pa.record_batch(list(map(column, schema)), schema=schema)


def _stand_in(own: pa.DataType) -> pa.DataType:
    kind = pa.types
    if kind.is_dictionary(own):
        return _stand_in(own.value_type)
    if kind.is_struct(own):
        return pa.struct([(member.name, _stand_in(member.type)) for member in own])
    if kind.is_map(own):
        return pa.map_(_stand_in(own.key_type), _stand_in(own.item_type))
    if kind.is_list(own) or kind.is_large_list(own) or kind.is_fixed_size_list(own):
        return pa.list_(_stand_in(own.value_type))
    if kind.is_timestamp(own):
        return pa.timestamp("us", own.tz and "UTC")
    if kind.is_duration(own):
        return pa.duration("us")
    if kind.is_fixed_size_binary(own):
        return pa.binary()
    if kind.is_decimal(own) and own.precision <= _MOST_DIGITS:
        return pa.decimal128(own.precision, own.scale)
    if kind.is_decimal(own) or kind.is_time(own):
        return pa.string()
    return _STAND_INS.get(own, own)
