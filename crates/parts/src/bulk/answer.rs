//! A field's value as a shortcut gives it: small, and without a lifetime.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::Value;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Answer {
    /// The row is left to the field's own function.
    #[default]
    Unknown,
    Boolean(bool),
    /// A range of the block, or of what the shortcut has written, or null. One variant for all three
    /// spares branches that are hard to predict.
    Text {
        start: u32,
        end: u32,
        is_written: bool,
        is_null: bool,
    },
}

impl Answer {
    pub const NULL: Self = Self::Text { start: 0, end: 0, is_written: false, is_null: true };

    #[inline(always)]
    pub fn slice(range: Range<usize>, is_null: bool) -> Self {
        Self::Text { start: range.start as u32, end: range.end as u32, is_written: false, is_null }
    }

    /// What has been appended to `out` since it had this length.
    #[inline(always)]
    pub fn since(start: usize, out: &[u8]) -> Self {
        let Ok(end) = u32::try_from(out.len()) else { return Self::Unknown };
        Self::Text { start: start as u32, end, is_written: true, is_null: false }
    }

    /// For a value that is a slice of `block`, or else is copied to `out`.
    #[inline(always)]
    pub fn of_text(value: &[u8], block: &[u8], out: &mut Vec<u8>) -> Self {
        if block.as_ptr_range().contains(&value.as_ptr()) {
            let start = value.as_ptr().addr() - block.as_ptr().addr();
            return Self::slice(start..start + value.len(), false);
        }
        out.extend_from_slice(value);
        Self::since(out.len() - value.len(), out)
    }

    /// `None` if it is unknown.
    #[inline(always)]
    pub fn value<'a>(self, block: &'a [u8], written: &'a [u8]) -> Option<Value<'a>> {
        if let Self::Text { start, end, is_written, is_null } = self {
            let text =
                &select_unpredictable(is_written, written, block)[start as usize..end as usize];
            return Some(if is_null { Value::Null } else { Value::Text(text) });
        }
        let Self::Boolean(truth) = self else { return None };
        Some(Value::Boolean(truth))
    }
}
