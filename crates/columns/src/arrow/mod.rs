//! Arrow in and out.

mod batch;
mod files;
mod strings;
mod views;

use std::ops::ControlFlow;

use arrow_array::{Array, RecordBatch};
use arrow_schema::{DataType, SchemaRef};
pub(crate) use batch::{record_batch, schema};
use urlslice_batch::{Input, Reader};
use urlslice_core::{Reading, Tokenizer};

use views::SharedText;

use crate::base::Resolved;
use crate::plan::{Heading, Shape};
use crate::rows::Urls;
use crate::run::{Run, Stop};
use crate::{Error, Plan, Report};

/// Lets a reader read Parquet and Arrow files. A [`Plan`] does this by itself.
#[must_use]
pub fn with_columnar(reader: Reader) -> Reader {
    reader.columnar(files::open)
}

impl Plan {
    /// The schema of the plan's record batches.
    ///
    /// # Errors
    /// If the settings do not go together, or two columns have one name.
    pub fn schema(&self) -> Result<SchemaRef, Error> {
        self.schema_of(&self.headings()?)
    }

    /// Makes the text of record batches `Utf8View`, as Polars and DataFusion like it. Raw fields of
    /// such an array then point into its buffers, and keep them alive. Files are not affected.
    #[must_use]
    pub fn string_views(mut self, string_views: bool) -> Self {
        self.string_views = string_views;
        self
    }

    /// Applies the plan to an array of URLs, on the calling thread.
    ///
    /// The array may hold strings or bytes: plain, large, as views or in a dictionary. Nothing is
    /// trimmed, null stays null, and the place fields are null.
    ///
    /// ```
    /// use arrow_array::{StringArray, cast::AsArray};
    /// use urlslice_columns::Plan;
    ///
    /// let urls = StringArray::from(vec![Some("https://www.example.co.uk/?q=a+b"), None]);
    /// let batch = Plan::fields(["domain", "param:q"])?.record_batch(&urls)?;
    ///
    /// let domains: Vec<_> = batch["domain"].as_string::<i32>().iter().collect();
    /// assert_eq!(domains, [Some("example.co.uk"), None]);
    /// # Ok::<(), urlslice_columns::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the array holds no text or more than 2 GiB of it, or if the plan needs a whole input: it
    /// counts, drops repeats or reads other columns.
    pub fn record_batch(&self, urls: &dyn Array) -> Result<RecordBatch, Error> {
        self.of_arrays(urls, None)
    }

    /// As [`record_batch`](Self::record_batch), with each link resolved against its own base.
    ///
    /// # Errors
    /// As for `record_batch`, and if the arrays differ in length.
    pub fn record_batch_with_bases(
        &self,
        links: &dyn Array,
        bases: &dyn Array,
    ) -> Result<RecordBatch, Error> {
        if links.len() != bases.len() {
            return Err(Error::Usage(format!(
                "there are {} links but {} bases",
                links.len(),
                bases.len()
            )));
        }
        self.of_arrays(links, Some(bases))
    }

    /// Reads `inputs`, and gives the result to `consume` in order. No batch is empty.
    ///
    /// # Errors
    /// If the settings do not go together, or an input fails.
    pub fn scan(
        &self,
        reader: &Reader,
        inputs: impl IntoIterator<Item = Input>,
        mut consume: impl FnMut(RecordBatch) -> ControlFlow<()> + Send,
    ) -> Result<Report, Error> {
        let run = Run::new(self, reader, inputs)?;
        let schema = self.schema_of(&run.headings)?;
        run.drive(
            |table| record_batch(&schema, table),
            |batch| match batch.num_rows() > 0 && consume(batch).is_break() {
                true => Err(Stop::Wanted),
                false => Ok(()),
            },
        )
    }

    fn schema_of(&self, headings: &[Heading]) -> Result<SchemaRef, Error> {
        let text = if self.string_views { DataType::Utf8View } else { DataType::Utf8 };
        batch::schema_with(headings, &text)
    }

    fn of_arrays(&self, urls: &dyn Array, bases: Option<&dyn Array>) -> Result<RecordBatch, Error> {
        let reads_columns = !self.keep.is_empty() || self.base_column.is_some();
        if matches!(self.shape, Shape::Count | Shape::Records) || self.unique || reads_columns {
            return Err(Error::Usage("this plan needs files, not an array".into()));
        }
        if self.shape == Shape::Offsets && bases.is_some() {
            return Err(Error::Usage("offsets take no base".into()));
        }
        let headings = self.headings()?;
        let (texts, bases) = (strings::texts(urls)?, bases.map(strings::texts).transpose()?);
        let shares = self.string_views && self.used_fields().any(|it| it.info().group == "raw");
        let shared = shares.then(|| SharedText::new(&texts, urls)).flatten();
        let has_base = self.base.is_some() || bases.is_some();
        let reading =
            self.reading.unwrap_or(if has_base { Reading::Reference } else { Reading::Web });

        let columns = texts
            .split(Tokenizer::new().kernel(self.kernel.unwrap_or_default()).reading(reading))?;
        let urls = Urls::new(&texts.buffer, &columns, reading, |row| texts.spans[row].is_null());
        let base_of = |row: usize| bases.as_ref().and_then(|it| it.spans[row].get(&it.buffer));
        let resolved = has_base.then(|| Resolved::new(self, &urls, base_of)).transpose()?;
        self.tabulate(&headings, &urls, resolved.as_ref(), None, |table| {
            batch::record_batch_sharing(&self.schema_of(&headings)?, table, shared.as_ref())
        })
    }
}
