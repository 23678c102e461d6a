//! A field's value as a shortcut gives it: small, and without a lifetime.

use std::hint::select_unpredictable;
use std::ops::Range;

use crate::Value;

/// Text is a range of the block, or of what the shortcut has written.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Answer {
    start: u32,
    /// Text has its length here, and perhaps one of the flags. Any larger number is no text.
    length: u32,
}

const MAX_LENGTH: u32 = (1 << 29) - 1;
const IS_NULL: u32 = 1 << 29;
const IS_WRITTEN: u32 = 1 << 30;
const BOOLEAN: u32 = 1 << 31;

impl Default for Answer {
    fn default() -> Self {
        Self::UNKNOWN
    }
}

impl Answer {
    /// The row is left to the field's own function.
    pub const UNKNOWN: Self = Self { start: 0, length: u32::MAX };
    pub const NULL: Self = Self { start: 0, length: IS_NULL };

    #[inline(always)]
    pub fn boolean(truth: bool) -> Self {
        Self { start: truth.into(), length: BOOLEAN }
    }

    /// A flag in the place of a branch, since whether a value is null is hard to predict.
    #[inline(always)]
    pub fn slice(range: Range<usize>, is_null: bool) -> Self {
        Self::text(range, IS_NULL * u32::from(is_null))
    }

    /// What has been appended to `out` since it had this length.
    #[inline(always)]
    pub fn since(start: usize, out: &[u8]) -> Self {
        u32::try_from(start).map_or(Self::UNKNOWN, |_| Self::text(start..out.len(), IS_WRITTEN))
    }

    #[inline(always)]
    fn text(Range { start, end }: Range<usize>, flag: u32) -> Self {
        match end - start <= MAX_LENGTH as usize {
            true => Self { start: start as u32, length: (end - start) as u32 | flag },
            false => Self::UNKNOWN,
        }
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

    /// `None` unless it is text or null.
    #[inline(always)]
    pub fn as_text<'a>(self, block: &'a [u8], written: &'a [u8]) -> Option<Value<'a>> {
        let Self { start, length } = self;
        if length >= BOOLEAN {
            return None;
        }
        let source = select_unpredictable(length >= IS_WRITTEN, written, block);
        let text = &source[start as usize..start as usize + (length & MAX_LENGTH) as usize];
        Some(if length & IS_NULL != 0 { Value::Null } else { Value::Text(text) })
    }

    #[inline(always)]
    pub fn as_boolean(self) -> Option<bool> {
        (self.length == BOOLEAN).then_some(self.start != 0)
    }
}
