//! The result of a plan on files, as an iterator of record batches.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{fmt, thread};

use arrow_array::{RecordBatch, RecordBatchReader};
use arrow_schema::{ArrowError, Schema, SchemaRef};
use urlslice_batch::{Input, Reader};

use crate::error::Error;
use crate::plan::Plan;
use crate::report::Report;

const BATCHES_AHEAD: usize = 4;

/// The record batches of some files, in order. [`Plan::read`] makes one.
///
/// A thread of its own runs the plan, a few batches ahead. Dropping the reader ends that run at its
/// next block. A failure is an [`ArrowError::ExternalError`] that holds an [`Error`].
pub struct BatchReader {
    schema: SchemaRef,
    events: Receiver<Event>,
    /// The run stops once this is gone, even if no row passes and so nothing is sent.
    _is_wanted: Arc<()>,
    report: Option<Report>,
}

/// What the run sends. This is no stable API.
pub enum Event {
    /// It comes first.
    Schema(SchemaRef),
    /// It is not empty.
    Batch(RecordBatch),
    /// It comes last.
    End(Result<Report, Error>),
}

impl Plan {
    /// Starts to read `inputs`, and gives the result as an Arrow [`RecordBatchReader`].
    ///
    /// ```
    /// use urlslice_batch::{Input, Reader};
    /// use urlslice_columns::Plan;
    ///
    /// let input = Input::bytes("links.csv", "id,url\n7,https://www.example.org/\n");
    /// for batch in Plan::select(["id", "domain"]).read(&Reader::new(), [input])? {
    ///     assert_eq!(batch?.num_columns(), 2);
    /// }
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// If the settings do not go together, or an input that the schema depends on fails.
    pub fn read(
        &self,
        reader: &Reader,
        inputs: impl IntoIterator<Item = Input>,
    ) -> Result<BatchReader, Error> {
        let mut batches =
            BatchReader::start(self.clone(), reader.clone(), inputs.into_iter().collect())?;
        match batches.events.recv().map_err(|_| thread_failed())? {
            Event::Schema(schema) => batches.schema = schema,
            Event::End(outcome) => batches.report = Some(outcome?),
            Event::Batch(_) => unreachable!("the schema comes first"),
        }
        Ok(batches)
    }
}

fn thread_failed() -> Error {
    Error::Output(std::io::Error::other("the reading thread failed"))
}

impl BatchReader {
    /// Returns at once, so its schema is still empty.
    #[doc(hidden)]
    pub fn start(plan: Plan, reader: Reader, inputs: Vec<Input>) -> Result<Self, Error> {
        let ((sender, events), is_wanted) = (mpsc::sync_channel(BATCHES_AHEAD), Arc::new(()));
        let wanted = Arc::downgrade(&is_wanted);
        thread::Builder::new().name("urlslice-batches".into()).spawn(move || {
            let mut on_schema = |schema| drop(sender.send(Event::Schema(schema)));
            let report = plan.batches(&reader, inputs, &mut on_schema, &mut |batch| {
                let is_sent = batch.num_rows() == 0 || sender.send(Event::Batch(batch)).is_ok();
                match is_sent && wanted.strong_count() > 0 {
                    true => ControlFlow::Continue(()),
                    false => ControlFlow::Break(()),
                }
            });
            // The reader may be gone.
            let _ = sender.send(Event::End(report));
        })?;
        Ok(Self { schema: Schema::empty().into(), events, _is_wanted: is_wanted, report: None })
    }

    /// The next event, unless none comes in time. For a caller that must also heed signals.
    #[doc(hidden)]
    pub fn poll(&mut self, timeout: Duration) -> Option<Event> {
        match self.events.recv_timeout(timeout) {
            Err(RecvTimeoutError::Disconnected) => Some(Event::End(Err(thread_failed()))),
            received => received.ok(),
        }
    }

    /// What was read, with any warnings. It is there once the last batch has been taken.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }
}

impl Iterator for BatchReader {
    type Item = Result<RecordBatch, ArrowError>;

    fn next(&mut self) -> Option<Self::Item> {
        while self.report.is_none() {
            match self.events.recv().unwrap_or_else(|_| Event::End(Err(thread_failed()))) {
                Event::Schema(_) => {}
                Event::Batch(batch) => return Some(Ok(batch)),
                Event::End(Ok(report)) => self.report = Some(report),
                Event::End(Err(error)) => {
                    self.report = Some(Report::default());
                    return Some(Err(ArrowError::ExternalError(error.into())));
                }
            }
        }
        None
    }
}

impl RecordBatchReader for BatchReader {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }
}

impl fmt::Debug for BatchReader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("BatchReader").field(&self.schema).finish()
    }
}
