//! Encodes one column of one row group.

use arrow_array::ArrayRef;
use arrow_schema::Field;
use bytes::Bytes;
use parquet::arrow::arrow_writer::{ArrowColumnChunk, ArrowColumnWriter, compute_leaves};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result as ParquetResult;
use parquet::file::writer::SerializedRowGroupWriter;

use super::categorical::CategoricalEncoder;
use crate::output::packing::Sink;

pub(super) enum Encoder {
    /// A writer for each of the column's Parquet leaves.
    Leaves(Vec<ArrowColumnWriter>),
    Categorical(Box<CategoricalEncoder>),
}

pub(super) enum Encoded {
    Leaves(Vec<ArrowColumnChunk>),
    Categorical(Bytes, Box<ColumnCloseResult>),
}

impl Encoder {
    pub fn write(&mut self, field: &Field, array: &ArrayRef) -> ParquetResult<()> {
        match self {
            Self::Leaves(writers) => (compute_leaves(field, array)?.iter().zip(writers))
                .try_for_each(|(leaf, writer)| writer.write(leaf)),
            Self::Categorical(encoder) => encoder.write(array),
        }
    }

    pub fn close(self) -> ParquetResult<Encoded> {
        match self {
            Self::Leaves(writers) => {
                let chunks = writers.into_iter().map(ArrowColumnWriter::close);
                chunks.collect::<Result<_, _>>().map(Encoded::Leaves)
            }
            Self::Categorical(encoder) => {
                let (pages, described) = encoder.close()?;
                Ok(Encoded::Categorical(pages, described.into()))
            }
        }
    }
}

impl Encoded {
    pub fn append_to(self, out: &mut SerializedRowGroupWriter<'_, Sink<'_>>) -> ParquetResult<()> {
        match self {
            Self::Leaves(chunks) => {
                chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(out))
            }
            Self::Categorical(pages, described) => out.append_column(&pages, *described),
        }
    }
}
