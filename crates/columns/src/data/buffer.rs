//! The bytes that a column's spans point into.

use std::borrow::Cow;
use std::hint::select_unpredictable;

/// Two runs of bytes that count as one, so that slices of the input stand beside new values and need
/// no copy. A position past the end of `main` is in `added`.
#[derive(Default)]
pub(crate) struct TextBuffer<'a> {
    pub main: Cow<'a, [u8]>,
    pub added: Cow<'a, [u8]>,
}

/// A borrowed [`TextBuffer`], which a loop can keep in registers.
#[derive(Clone, Copy)]
pub(crate) struct BufferView<'a> {
    main: &'a [u8],
    added: &'a [u8],
}

impl<'a> TextBuffer<'a> {
    pub fn new(bytes: impl Into<Cow<'a, [u8]>>) -> Self {
        Self { main: bytes.into(), added: Cow::default() }
    }

    #[inline(always)]
    pub fn view(&self) -> BufferView<'_> {
        BufferView { main: &self.main, added: &self.added }
    }

    pub fn borrowed(&self) -> TextBuffer<'_> {
        TextBuffer { main: (*self.main).into(), added: (*self.added).into() }
    }

    pub fn into_owned(self) -> TextBuffer<'static> {
        TextBuffer { main: self.main.into_owned().into(), added: self.added.into_owned().into() }
    }

    pub fn len(&self) -> usize {
        self.main.len() + self.added.len()
    }

    /// All bytes in one run, at the same positions.
    pub fn into_whole(mut self) -> Cow<'a, [u8]> {
        if !self.added.is_empty() {
            self.main.to_mut().extend_from_slice(&self.added);
        }
        self.main
    }
}

impl<'a> BufferView<'a> {
    pub fn of(bytes: &'a [u8]) -> Self {
        Self { main: bytes, added: &[] }
    }

    /// The bytes from `position` to the end of its run.
    #[inline(always)]
    pub fn starting_at(self, position: usize) -> &'a [u8] {
        if self.added.is_empty() {
            return &self.main[position..];
        }
        let in_added = (self.added, position.wrapping_sub(self.main.len()));
        let (run, start) =
            select_unpredictable(position < self.main.len(), (self.main, position), in_added);
        &run[start..]
    }
}
