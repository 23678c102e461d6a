//! Applies a plan to a column, a slice at a time, on several threads.

use std::ops::ControlFlow;

use arrow_array::{ArrayRef, RecordBatch};
use arrow_schema::DataType;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use urlslice_batch::Reader;
use urlslice_columns::{Error, Plan};

use crate::column::chunks;
use crate::error::{exception, value_error};
use crate::options::{Options, one_or_many};
use crate::table::Table;

/// About what a core's cache holds, with the columns made of it.
const SLICE_ROWS: usize = 8192;

#[pyfunction]
pub fn fields(
    urls: &Bound<'_, PyAny>,
    fields: &Bound<'_, PyAny>,
    bases: Option<&Bound<'_, PyAny>>,
    options: &Bound<'_, PyDict>,
) -> PyResult<Table> {
    let options = Options::new("fields", options)?;
    let plan =
        options.template_or(|| Plan::fields(one_or_many("fields", fields)?).map_err(exception))?;
    let (plan, threads) = options.splitting(options.meaning(plan)?)?;
    options.finish()?;
    apply(plan, threads, urls, bases)
}

#[pyfunction]
pub fn offsets(urls: &Bound<'_, PyAny>, options: &Bound<'_, PyDict>) -> PyResult<Table> {
    let options = Options::new("offsets", options)?;
    let (plan, threads) = options.splitting(Plan::offsets().with_url(options.flag("with_url")?))?;
    options.finish()?;
    apply(plan, threads, urls, None)
}

fn apply(
    plan: Plan,
    threads: usize,
    urls: &Bound<'_, PyAny>,
    bases: Option<&Bound<'_, PyAny>>,
) -> PyResult<Table> {
    let slices =
        slices(chunks("urls", urls)?, bases.map(|bases| chunks("base", bases)).transpose()?)?;
    let plan = &plan.string_views(*slices[0].urls.data_type() == DataType::Utf8View);
    let schema = plan.schema().map_err(exception)?;
    let batches = urls.py().detach(|| in_parallel(plan, threads, &slices)).map_err(exception)?;
    Ok(Table { schema, batches })
}

struct Slice {
    urls: ArrayRef,
    bases: Option<ArrayRef>,
}

/// Cuts both columns at the same rows. There is at least one slice, so that types are checked.
fn slices(urls: Vec<ArrayRef>, bases: Option<Vec<ArrayRef>>) -> PyResult<Vec<Slice>> {
    let rows = |chunks: &[ArrayRef]| chunks.iter().map(|chunk| chunk.len()).sum::<usize>();
    let mut left = rows(&urls);
    if let Some(count) = bases.as_deref().map(rows).filter(|&count| count != left) {
        return Err(value_error(format!("there are {left} URLs but {count} bases")));
    }
    let (mut urls, mut bases) = (Cursor::new(urls), bases.map(Cursor::new));
    let mut slices = Vec::new();
    while left > 0 || slices.is_empty() {
        let rows =
            urls.contiguous().min(bases.as_mut().map_or(left, Cursor::contiguous)).min(SLICE_ROWS);
        slices.push(Slice {
            urls: urls.take(rows),
            bases: bases.as_mut().map(|bases| bases.take(rows)),
        });
        left -= rows;
    }
    Ok(slices)
}

/// A position in a chunked column.
struct Cursor {
    chunks: Vec<ArrayRef>,
    chunk: usize,
    row: usize,
}

impl Cursor {
    fn new(chunks: Vec<ArrayRef>) -> Self {
        Self { chunks, chunk: 0, row: 0 }
    }

    /// How many of the next rows lie in one chunk.
    fn contiguous(&mut self) -> usize {
        while self.row == self.chunks[self.chunk].len() && self.chunk + 1 < self.chunks.len() {
            (self.chunk, self.row) = (self.chunk + 1, 0);
        }
        self.chunks[self.chunk].len() - self.row
    }

    fn take(&mut self, rows: usize) -> ArrayRef {
        self.row += rows;
        self.chunks[self.chunk].slice(self.row - rows, rows)
    }
}

/// Threads last for one call, since those of a lasting pool would be missing after a `fork`.
fn in_parallel(plan: &Plan, threads: usize, slices: &[Slice]) -> Result<Vec<RecordBatch>, Error> {
    let threads = if slices.len() == 1 { 1 } else { threads.min(slices.len()) };
    let (workers, mut batches, mut outcome) =
        (Reader::new().threads(threads).workers()?, Vec::new(), Ok(()));
    workers.run(
        slices,
        |slice| slice.batches(plan),
        |more, _| {
            outcome = more.map(|more| batches.extend(more));
            if outcome.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        },
    );
    outcome.map(|()| batches)
}

impl Slice {
    /// One batch, unless the URLs are so long that it would overflow.
    fn batches(&self, plan: &Plan) -> Result<Vec<RecordBatch>, Error> {
        let batch = match &self.bases {
            Some(bases) => plan.record_batch_with_bases(&self.urls, bases),
            None => plan.record_batch(&self.urls),
        };
        let part = |start, rows| {
            let bases = self.bases.as_ref().map(|bases| bases.slice(start, rows));
            Self { urls: self.urls.slice(start, rows), bases }.batches(plan)
        };
        match (batch, self.urls.len()) {
            (Err(Error::TooLarge), rows @ 2..) => {
                Ok([part(0, rows / 2)?, part(rows / 2, rows - rows / 2)?].concat())
            }
            (batch, _) => Ok(vec![batch?]),
        }
    }
}
