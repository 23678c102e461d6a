//! Finding a column.

use crate::error::Fault;

/// Finds a column by its name, in any case, or by its number from 1.
pub(crate) fn column_index<S: AsRef<str>>(name: &str, names: &[S]) -> Result<usize, Fault> {
    (names.iter().position(|known| known.as_ref() == name))
        .or_else(|| names.iter().position(|known| known.as_ref().eq_ignore_ascii_case(name)))
        .or_else(|| name.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < names.len()))
        .ok_or_else(|| Fault::no_column(name, names))
}
