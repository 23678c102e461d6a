//! How another crate adds the columnar formats, so that this one needs no Arrow.
//!
//! A [`Decoder`] opens a file as [`Section`]s, which different workers decode. Each gives its rows
//! a block at a time, as [`Cells`]. `urlslice-columns` does this for Parquet, Arrow IPC and arrays.

use std::any::Any;
use std::cell::OnceCell;
use std::fmt::Debug;
use std::io;
use std::ops::Range;

use crate::format::column_index;
pub use crate::io::{FileCursor, RandomAccess};
use crate::monitor::Monitor;

/// Opens Parquet and Arrow files. [`Reader::decoder`](crate::Reader::decoder) takes one.
pub trait Decoder: Debug + Send + Sync {
    /// The file's sections, in order.
    ///
    /// # Errors
    /// If the file is damaged, or lacks a column.
    fn open(&self, file: RandomAccess, request: &Request<'_>) -> io::Result<Vec<Box<dyn Section>>>;
}

/// What a run wants of a file.
#[derive(Debug)]
pub struct Request<'a> {
    pub(crate) columns: Vec<&'a str>,
    pub(crate) typed: &'a [usize],
    pub(crate) monitor: &'a Monitor,
    pub(crate) found: OnceCell<Vec<String>>,
}

impl Request<'_> {
    /// Where the URL's column is among `names`, and then each kept one. As in the text formats, a
    /// column goes by its name, in any case, or by its number from 1.
    ///
    /// # Errors
    /// If one is missing.
    pub fn find_columns(&self, names: &[impl AsRef<str>]) -> io::Result<Vec<usize>> {
        self.columns.iter().map(|name| self.find_column(name, names)).collect()
    }

    /// The names that are asked for: that of the URL's column, and then each kept one.
    pub fn columns(&self) -> &[&str] {
        &self.columns
    }

    /// As [`find_columns`](Self::find_columns), for one name.
    ///
    /// # Errors
    /// If it is missing.
    pub fn find_column(&self, name: &str, names: &[impl AsRef<str>]) -> io::Result<usize> {
        column_index(name, names)
            .map_err(|fault| io::Error::new(io::ErrorKind::InvalidInput, fault.locate("", 0)))
    }

    /// Whether the kept column with this index is to keep its type.
    pub fn is_typed(&self, index: usize) -> bool {
        self.typed.contains(&index)
    }

    /// Tells which columns the file has, for its [`Description`](crate::Description).
    pub fn describe(&self, columns: Vec<String>) {
        let _ = self.found.set(columns);
    }

    /// Whom to tell of progress.
    pub fn monitor(&self) -> &Monitor {
        self.monitor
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
}
