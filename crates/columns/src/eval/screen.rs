//! A plan's tests of the URL, for a reader that can skip the rest of a row.

use std::io;
use std::sync::Arc;

use urlslice_batch::decode::{Cells, Screen};
use urlslice_batch::{CellsParser, Reader};
use urlslice_core::Reading;

use super::tabulate;
use crate::bind::{BoundPlan, BoundTest, CellSource};
use crate::error::Error;

struct UrlScreen {
    tests: BoundPlan,
    reading: Reading,
    tested_columns: Vec<usize>,
}

/// Gives `reader` the tests of `plan` that need nothing but the URL, if it has any.
pub(crate) fn with_screen(reader: Reader, plan: &BoundPlan) -> Result<Reader, Error> {
    let Some(tests) = plan.url_tests()? else { return Ok(reader) };
    let column = |source: &CellSource| match *source {
        CellSource::Kept(index) | CellSource::OfColumn(_, index) => Some(index),
        _ => None,
    };
    let tested_columns =
        plan.tests.iter().flat_map(BoundTest::sources).filter_map(column).collect();
    let screen = UrlScreen { tests, reading: reader.reading_of_cells(), tested_columns };
    Ok(reader.screen(Arc::new(screen)))
}

impl Screen for UrlScreen {
    fn passing_rows(&self, cells: &dyn Cells) -> io::Result<Vec<usize>> {
        let (Self { tests, reading, .. }, mut parser) = (self, CellsParser::default());
        let block = parser
            .parse(cells, tests.kernel, *reading, tests.heads_only)
            .map_err(io::Error::other)?;
        tabulate(tests, &block, |passing| Ok(passing.rows().collect())).map_err(io::Error::other)
    }

    fn is_tested(&self, kept: usize) -> bool {
        self.tested_columns.contains(&kept)
    }
}
