//! A plan that is bound once, and then applied to any number of arrays or blocks.

use std::cell::Cell;
use std::fmt;
use std::sync::Arc;

#[cfg(feature = "arrays")]
use arrow_schema::SchemaRef;
use urlslice_batch::decode::Cells;
use urlslice_batch::{Block, CellsParser, Input, LineParser, Reader};
use urlslice_core::Reading;

use crate::bind::{BoundPlan, CellSource, Goal, InputColumns, Shown, Subject, Unknown};
use crate::error::Error;
use crate::eval::tabulate;
#[cfg(feature = "arrays")]
use crate::output::record_batch::schema;
use crate::plan::Plan;

/// A thread keeps the buffers of a batch up to this length, for its next call.
const REUSED_ROWS: usize = 1 << 16;

/// A plan that is ready to be applied. Each call works on the calling thread, and checks no setting
/// again, so small batches are cheap. Clones share the plan, and many threads may use one at once.
///
/// ```
/// # #[cfg(feature = "arrays")] {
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
pub struct Prepared(pub(super) Arc<Variants>);

pub(super) struct Variants {
    pub plain: BoundPlan,
    /// For links that each come with a base, or why the plan takes none.
    with_bases: Result<BoundPlan, String>,
    /// Each column is a field of the URL as it is given, and no row is dropped.
    pub is_direct: bool,
    #[cfg(feature = "arrays")]
    pub schema: SchemaRef,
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

fn is_direct(plan: &BoundPlan) -> bool {
    let Goal { rewriting, subject, .. } = &plan.goal;
    *subject != Subject::Lines
        && plan.tests.is_empty()
        && !rewriting.has_base()
        && !rewriting.has_more_than_base()
        && plan.headings.iter().all(|heading| matches!(heading.content, CellSource::Field(_)))
}

impl Prepared {
    fn new(plan: &Plan, plain: BoundPlan) -> Result<Self, Error> {
        Ok(Self(Arc::new(Variants {
            with_bases: bind_for_urls(plan, true).map_err(|error| error.to_string()),
            is_direct: is_direct(&plain),
            #[cfg(feature = "arrays")]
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

    /// Splits the URLs of a batch for `work`. With `has_bases`, their one kept column is the bases.
    pub(super) fn on_cells<T>(
        &self,
        cells: &dyn Cells,
        has_bases: bool,
        work: impl FnOnce(&BoundPlan, &Block<'_>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        thread_local!(static PARSER: Cell<Option<Box<CellsParser>>> = const { Cell::new(None) });

        if self.0.plain.goal.subject == Subject::Lines {
            return Err(Error::Usage("this plan was prepared for lines, not for arrays".into()));
        }
        let plan = match has_bases {
            true => self.0.with_bases.as_ref().map_err(|cause| Error::Usage(cause.clone()))?,
            false => &self.0.plain,
        };
        let usual = if plan.goal.rewriting.has_base() { Reading::Reference } else { Reading::Web };
        let (reading, mut parser) =
            (plan.goal.plan.reading.unwrap_or(usual), PARSER.take().unwrap_or_default());
        let result = work(plan, &parser.parse(cells, plan.kernel, reading, plan.heads_only)?);
        PARSER.set(Some(parser).filter(|_| cells.urls().len() <= REUSED_ROWS));
        result
    }
}

impl fmt::Debug for Prepared {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Prepared").field(&self.0.plain.goal.plan).finish()
    }
}
