//! Where fields are only added to a Parquet file, its own columns are copied as they are stored.
//! The output then has the same row groups.

use std::ops::Range;

use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::writer::SerializedRowGroupWriter;
use parquet::schema::types::TypePtr;

use super::encoder::Encoded;
use crate::bind::{BoundPlan, CellSource};
use crate::input::Stored;
use crate::output::packing::Sink;

pub(super) struct Copying {
    source: Stored,
    /// The source's row groups that have rows.
    groups: Vec<usize>,
    /// For each column of the output, its leaves in the source if it is copied.
    columns: Vec<Option<Range<usize>>>,
}

impl Copying {
    /// `None` if no column is copied.
    pub fn new(plan: &BoundPlan) -> Option<Self> {
        let leaves_of = |content: &CellSource| {
            if let CellSource::Copied(leaves) = content { Some(leaves.clone()) } else { None }
        };
        let columns: Vec<_> =
            plan.headings.iter().map(|heading| leaves_of(&heading.content)).collect();
        let source = plan.stored.clone().filter(|_| columns.iter().any(Option::is_some))?;
        let groups = (0..source.metadata.num_row_groups())
            .filter(|&group| source.metadata.row_group(group).num_rows() > 0);
        Some(Self { groups: groups.collect(), source, columns })
    }

    /// The type of a column that is copied, with all of its annotations.
    pub fn stored_type(&self, column: usize) -> Option<TypePtr> {
        let first_leaf = self.columns[column].as_ref()?.start;
        Some(self.source.metadata.file_metadata().schema_descr().get_column_root_ptr(first_leaf))
    }

    /// Whether this group of the output has all its rows.
    pub fn is_full(&self, group: usize, rows: usize) -> ParquetResult<bool> {
        let stated = |&stored: &usize| self.source.metadata.row_group(stored).num_rows() as usize;
        match self.groups.get(group).map(stated) {
            Some(stated) if rows <= stated => Ok(rows == stated),
            _ => Err(ParquetError::General("the input has other rows than it states".into())),
        }
    }

    /// Writes one row group. `encoded` yields each column that is not copied.
    pub fn write(
        &self,
        group: usize,
        mut encoded: impl Iterator<Item = Encoded>,
        out: &mut SerializedRowGroupWriter<'_, Sink<'_>>,
    ) -> ParquetResult<()> {
        let stored = self.source.metadata.row_group(self.groups[group]);
        for leaves in &self.columns {
            let Some(leaves) = leaves.clone() else {
                encoded.next().map_or(Ok(()), |column| column.append_to(out))?;
                continue;
            };
            for chunk in &stored.columns()[leaves] {
                let described = ColumnCloseResult {
                    bytes_written: chunk.compressed_size() as u64,
                    rows_written: stored.num_rows() as u64,
                    metadata: chunk.clone(),
                    bloom_filter: None,
                    column_index: None,
                    offset_index: None,
                };
                out.append_column(&self.source.file, described)?;
            }
        }
        Ok(())
    }
}
