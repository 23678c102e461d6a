//! Tables: CSV and TSV, columns parted by blanks, and Parquet and Arrow.

pub(super) mod columnar;
pub(super) mod delimited;
pub(super) mod words;
