//! Where fields are only added to a Parquet file, its own columns are copied as they are stored.
//! The output then has the same row groups.

use std::ops::Range;

use parquet::arrow::arrow_writer::ArrowColumnChunk;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::writer::SerializedRowGroupWriter;

use crate::bind::{BoundPlan, CellSource};
use crate::input::Stored;
use crate::output::options::Sink;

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

    pub fn is_copied(&self, column: usize) -> bool {
        self.columns[column].is_some()
    }

    /// Whether this group of the output has all its rows.
    pub fn is_full(&self, group: usize, rows: usize) -> ParquetResult<bool> {
        let stated = |&stored: &usize| self.source.metadata.row_group(stored).num_rows() as usize;
        match self.groups.get(group).map(stated) {
            Some(stated) if rows <= stated => Ok(rows == stated),
            _ => Err(ParquetError::General("the input has other rows than it states".into())),
        }
    }

    /// Writes one row group. `encoded` yields the leaves of each column that is not copied.
    pub fn write(
        &self,
        group: usize,
        mut encoded: impl Iterator<Item = Vec<ArrowColumnChunk>>,
        out: &mut SerializedRowGroupWriter<'_, Sink<'_>>,
    ) -> ParquetResult<()> {
        let stored = self.source.metadata.row_group(self.groups[group]);
        for leaves in &self.columns {
            let Some(leaves) = leaves.clone() else {
                let chunks = encoded.next().unwrap_or_default();
                chunks.into_iter().try_for_each(|chunk| chunk.append_to_row_group(out))?;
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
