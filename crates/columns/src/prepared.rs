//! A plan that is bound once, and then applied to any number of arrays or blocks.

use std::fmt;
use std::sync::Arc;

#[cfg(feature = "arrow")]
use arrow_array::{Array, BooleanArray, RecordBatch};
#[cfg(feature = "arrow")]
use arrow_schema::SchemaRef;
use urlslice_batch::{Block, Input, LineParser, Reader};

use crate::bind::{BoundPlan, Goal, InputColumns, Shown, Subject, Unknown};
use crate::error::Error;
use crate::eval::tabulate;
use crate::plan::Plan;
#[cfg(feature = "arrow")]
use crate::{
    input::ArrowCells,
    output::record_batch::{record_batch, schema},
};

/// A plan that is ready to be applied. Each call works on the calling thread, and checks no setting
/// again, so small batches are cheap. Clones share the plan, and many threads may use one at once.
///
/// ```
/// # #[cfg(feature = "arrow")] {
/// use arrow_array::{StringArray, cast::AsArray};
/// use urlslice_columns::Plan;
///
/// let domains = Plan::fields(["domain"])?.prepare()?;
/// for url in ["https://www.example.co.uk/", "https://shop.example.co.uk/"] {
///     let batch = domains.apply(&StringArray::from(vec![url]))?;
///     assert_eq!(batch["domain"].as_string::<i32>().value(0), "example.co.uk");
/// }
/// # }
/// # Ok::<(), urlslice_columns::Error>(())
/// ```
#[derive(Clone)]
pub struct Prepared(Arc<Variants>);

struct Variants {
    plain: BoundPlan,
    /// For links that each come with a base, or why the plan takes none.
    #[cfg(feature = "arrow")]
    with_bases: Result<BoundPlan, String>,
    #[cfg(feature = "arrow")]
    schema: SchemaRef,
}

impl Plan {
    /// Binds the plan for arrays or blocks that have nothing but URLs.
    ///
    /// # Errors
    /// If the settings do not go together, or the plan needs a whole input: it counts, drops repeats
    /// or reads other columns.
    pub fn prepare(&self) -> Result<Prepared, Error> {
        Prepared::new(self, bind_for_urls(self, false)?)
    }

    /// Binds the plan for batches of lines, such as the messages of a log. It may then name their
    /// columns too. `sample` is as in [`Reader::line_parser`].
    ///
    /// ```
    /// use urlslice_batch::Reader;
    /// use urlslice_columns::{Condition, Plan};
    ///
    /// let lines = b"{\"url\": \"/a\", \"status\": 200}\n{\"url\": \"/b\", \"status\": 404}";
    /// let plan = Plan::records().filter(Condition::of_row("status>=400")?);
    /// let (mut parser, failures) = plan.prepare_lines(&Reader::new(), lines)?;
    ///
    /// assert_eq!(failures.passing_rows(&parser.parse(lines)?)?, [1]);
    /// # Ok::<(), urlslice_columns::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for `line_parser`, and if the plan counts, drops repeats, edits records, or names a column
    /// that the lines lack.
    pub fn prepare_lines(
        &self,
        reader: &Reader,
        sample: &[u8],
    ) -> Result<(LineParser, Prepared), Error> {
        let settled = self.settled(reader, &mut [Input::bytes("", sample)])?;
        let goal = Goal::new(&settled, Subject::Lines, true)?;
        let profile = Arc::new(goal.reader(reader).peek_lines(sample)?);
        let columns = InputColumns::of_schema(&goal, Some(profile), Unknown::Refused)?;
        let prepared = Prepared::new(self, BoundPlan::new(goal, &columns, Shown::default())?)?;
        Ok((prepared.reader(reader).line_parser(sample)?, prepared))
    }
}

fn bind_for_urls(plan: &Plan, has_bases: bool) -> Result<BoundPlan, Error> {
    let goal = Goal::new(plan, Subject::Urls { has_bases }, true)?;
    BoundPlan::new(goal, &InputColumns::default(), Shown::default())
}

impl Prepared {
    #[cfg_attr(not(feature = "arrow"), expect(unused_variables))]
    fn new(plan: &Plan, plain: BoundPlan) -> Result<Self, Error> {
        Ok(Self(Arc::new(Variants {
            #[cfg(feature = "arrow")]
            with_bases: bind_for_urls(plan, true).map_err(|error| error.to_string()),
            #[cfg(feature = "arrow")]
            schema: schema(&plain.headings, &plain.metadata, plan.string_views)?,
            plain,
        })))
    }

    /// The given reader, set up to give the blocks that this plan needs: in its reading, and with the
    /// columns that it names. The calls that take a block expect one from such a reader.
    pub fn reader(&self, reader: &Reader) -> Reader {
        self.0.plain.reader(reader)
    }

    /// The rows of a block that pass all of the plan's conditions, in order.
    ///
    /// # Errors
    /// If the rewritten URLs of the block would take more than 2 GiB.
    pub fn passing_rows(&self, block: &Block<'_>) -> Result<Vec<usize>, Error> {
        tabulate(&self.0.plain, block, |passing| Ok(passing.rows().collect()))
    }
}

#[cfg(feature = "arrow")]
impl Prepared {
    /// The schema of every batch that it gives.
    pub fn schema(&self) -> SchemaRef {
        self.0.schema.clone()
    }

    /// The result for an array of URLs, as [`Plan::record_batch`] describes it.
    ///
    /// # Errors
    /// If the array holds no text, or more than 2 GiB of it.
    pub fn apply(&self, urls: &dyn Array) -> Result<RecordBatch, Error> {
        self.on_arrays(urls, None, |plan, block| self.batch_of(plan, block))
    }

    /// As [`apply`](Self::apply), with each link resolved against its own base.
    ///
    /// # Errors
    /// As for `apply`, and if the arrays differ in length or the plan takes no base.
    pub fn apply_with_bases(
        &self,
        links: &dyn Array,
        bases: &dyn Array,
    ) -> Result<RecordBatch, Error> {
        self.on_arrays(links, Some(bases), |plan, block| self.batch_of(plan, block))
    }

    /// The result for a block, from the [`reader`](Self::reader) or the parser of this plan.
    ///
    /// # Errors
    /// If one column would hold more than 2 GiB.
    pub fn apply_block(&self, block: &Block<'_>) -> Result<RecordBatch, Error> {
        self.batch_of(&self.0.plain, block)
    }

    /// Whether each URL passes, as [`Plan::matches`] describes it.
    ///
    /// # Errors
    /// As for [`apply_with_bases`](Self::apply_with_bases).
    pub fn matches(
        &self,
        urls: &dyn Array,
        bases: Option<&dyn Array>,
    ) -> Result<BooleanArray, Error> {
        self.on_arrays(urls, bases, |plan, block| {
            let mut answers = vec![false; block.len()];
            tabulate(plan, block, |passing| {
                passing.rows().for_each(|row| answers[row] = true);
                Ok(answers.into())
            })
        })
    }

    fn batch_of(&self, plan: &BoundPlan, block: &Block<'_>) -> Result<RecordBatch, Error> {
        // A view would keep the whole URL alive, secrets included.
        let shares_input = plan.goal.plan.string_views && !plan.rewrites.redacts();
        tabulate(plan, block, |rows| {
            record_batch(&self.0.schema, rows.table()?, shares_input.then_some(block))
        })
    }

    fn on_arrays<T>(
        &self,
        urls: &dyn Array,
        bases: Option<&dyn Array>,
        work: impl FnOnce(&BoundPlan, &Block<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        use std::cell::Cell;

        use urlslice_batch::CellsParser;
        use urlslice_core::Reading;

        /// A thread keeps the buffers of an array up to this length, for its next call.
        const REUSED_ROWS: usize = 1 << 16;
        thread_local!(static PARSER: Cell<Option<Box<CellsParser>>> = const { Cell::new(None) });

        let plan = match bases {
            _ if self.0.plain.goal.subject == Subject::Lines => {
                return Err(Error::Usage(
                    "this plan was prepared for lines, not for arrays".into(),
                ));
            }
            None => &self.0.plain,
            Some(bases) if bases.len() != urls.len() => {
                let (links, bases) = (urls.len(), bases.len());
                return Err(Error::Usage(format!("there are {links} links but {bases} bases")));
            }
            Some(_) => self.0.with_bases.as_ref().map_err(|cause| Error::Usage(cause.clone()))?,
        };
        let mut cells = ArrowCells::new(urls)?;
        bases.map(|bases| cells.keep_text(bases)).transpose()?;
        let usual = if plan.goal.rewriting.has_base() { Reading::Reference } else { Reading::Web };
        let (reading, mut parser) =
            (plan.goal.plan.reading.unwrap_or(usual), PARSER.take().unwrap_or_default());
        let result = work(plan, &parser.parse(&cells, plan.kernel, reading, plan.heads_only)?);
        PARSER.set(Some(parser).filter(|_| urls.len() <= REUSED_ROWS));
        result
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prepared").field(&self.0.plain.goal.plan).finish()
    }
}
