//! How another crate adds the columnar formats, so that this one needs no Arrow.
//!
//! A [`Decoder`] opens a [`ColumnarFile`], which is cut into [`Section`]s that different workers decode. Each gives its rows
//! a block at a time, as [`Cells`]. `urlslice-columns` does this for Parquet, Arrow IPC and arrays.

use std::any::Any;

use std::fmt::Debug;
use std::io;
use std::ops::Range;

use std::sync::Arc;

pub use crate::io::{FileCursor, RandomAccess};
use crate::monitor::Monitor;
use crate::schema::{ColumnId, NestedColumns, Projection};

/// Opens Parquet and Arrow files. [`Reader::decoder`](crate::Reader::decoder) takes one.
pub trait Decoder: Debug + Send + Sync {
    /// Reads the file's schema.
    ///
    /// # Errors
    /// If the file is damaged.
    fn open(&self, file: RandomAccess) -> io::Result<Arc<dyn ColumnarFile>>;
}

/// A Parquet or Arrow file whose schema has been read.
pub trait ColumnarFile: NestedColumns + Any {
    /// The names of its columns, in order.
    fn column_names(&self) -> Vec<String>;

    /// Whether a column or a path holds text, and so may hold URLs.
    ///
    /// # Errors
    /// With the reason why it does not.
    fn check_text(&self, id: &ColumnId) -> Result<(), String>;

    /// Its sections, in order. They report their progress to `monitor`.
    ///
    /// # Errors
    /// If the file is damaged.
    fn sections(
        &self,
        columns: &Projection,
        screen: Option<Arc<dyn Screen>>,
        monitor: &Monitor,
    ) -> io::Result<Vec<Box<dyn Section>>>;
}

/// A run's tests that need nothing but the URL. A row that fails them is of no further use, so a
/// decoder may leave its untested columns null.
pub trait Screen: Send + Sync {
    /// The rows that pass, in order.
    ///
    /// # Errors
    /// If the URLs are too long for one block.
    fn passing_rows(&self, cells: &dyn Cells) -> io::Result<Vec<usize>>;

    /// Whether another test reads the kept column with this index.
    fn is_tested(&self, kept: usize) -> bool;
}

impl Debug for dyn Screen {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Screen")
    }
}

/// Consecutive rows that can be decoded without the others, such as a row group.
pub trait Section: Send {
    /// How many rows of the file precede these.
    fn rows_before(&self) -> u64 {
        0
    }

    /// The next rows, with about `bytes` of text, or `None` after the last.
    ///
    /// # Errors
    /// If the file is damaged.
    fn next_block(&mut self, bytes: usize) -> io::Result<Option<Box<dyn Cells>>>;
}

/// The decoded rows of one block. [`Block::cells`](crate::Block::cells) gives them back, with
/// whatever else their type holds.
pub trait Cells: Any + Send {
    /// A buffer that holds every URL.
    fn text(&self) -> &[u8];

    /// Where each row's URL is in the [`text`](Self::text), if it has one.
    fn urls(&self) -> &[Option<Range<u32>>];

    /// A row's value in the kept column with this index, as text.
    fn kept(&self, row: usize, index: usize) -> Option<&[u8]>;

    /// About how many bytes a row has in the kept columns that are no text.
    fn typed_bytes(&self, _row: usize) -> usize {
        0
    }
}
