//! Arrow arrays as the cells of a block.

use std::io;
use std::ops::Range;

use arrow_array::Array;
use urlslice_batch::Input;
use urlslice_batch::decode::{Cells, Section};

use super::strings::TextColumn;
use crate::error::Error;

pub(crate) struct ArrowCells {
    pub urls: TextColumn,
    kept: Vec<TextColumn>,
}

impl ArrowCells {
    pub fn new<'a>(
        urls: &dyn Array,
        kept: impl IntoIterator<Item = &'a dyn Array>,
    ) -> Result<Self, Error> {
        let urls = TextColumn::new(urls)?;
        Ok(Self { urls, kept: kept.into_iter().map(TextColumn::new).collect::<Result<_, _>>()? })
    }

    /// An input of exactly one block.
    pub fn into_input(self) -> Input {
        Input::rows("", OneBlock(Some(Box::new(self))))
    }
}

impl Cells for ArrowCells {
    fn text(&self) -> &[u8] {
        &self.urls.text
    }

    fn urls(&self) -> &[Option<Range<u32>>] {
        &self.urls.cells
    }

    fn kept(&self, row: usize, index: usize) -> Option<&[u8]> {
        self.kept.get(index)?.get(row)
    }
}

struct OneBlock(Option<Box<dyn Cells>>);

impl Section for OneBlock {
    fn next_block(&mut self, _: usize) -> io::Result<Option<Box<dyn Cells>>> {
        Ok(self.0.take())
    }
}
