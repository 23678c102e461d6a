//! The one table of rewrites, and their application to a block.

use urlslice_batch::{Block, Message};
use urlslice_core::{Columns, Kernel, Reading, Tokenizer};

use super::base;
use super::step::{Needs, Rewrite, Rewriting};
use crate::data::{Texts, Urls};
use crate::error::Error;

/// Gives `None` if the rewrite is not asked for.
type Prepare = fn(&Rewriting, &mut Needs<'_>) -> Option<Box<dyn Rewrite>>;

/// In the order in which they run.
const REWRITES: &[Prepare] = &[base::prepare];

/// The rewrites of one run.
pub(crate) struct Chain {
    steps: Vec<Box<dyn Rewrite>>,
    kernel: Kernel,
}

/// A block's URLs after some rewrites, split anew.
pub(crate) struct Rewritten {
    texts: Texts<'static>,
    columns: Columns,
    reading: Reading,
}

impl Chain {
    /// Adds the input's columns that the rewrites read to `columns`.
    pub fn new(settings: &Rewriting, kernel: Kernel, columns: &mut Vec<String>) -> Self {
        let mut needs = Needs { kernel, columns };
        Self {
            steps: REWRITES.iter().filter_map(|prepare| prepare(settings, &mut needs)).collect(),
            kernel,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    pub fn hints(&self) -> impl Iterator<Item = Message> {
        self.steps.iter().filter_map(|step| step.hint())
    }

    /// `None` if there are no rewrites.
    pub fn apply(&self, input: &Urls<'_>, block: &Block<'_>) -> Result<Option<Rewritten>, Error> {
        let mut last: Option<Rewritten> = None;
        for step in &self.steps {
            let earlier = last.as_ref().map(Rewritten::urls);
            let urls = earlier.as_ref().unwrap_or(input);
            let (texts, reading) = (step.apply(urls, block)?, step.reading_after(urls.reading));
            let columns = texts.split(Tokenizer::new().kernel(self.kernel).reading(reading))?;
            last = Some(Rewritten { texts, columns, reading });
        }
        Ok(last)
    }
}

impl Rewritten {
    pub fn urls(&self) -> Urls<'_> {
        let is_null = |row: usize| self.texts.spans[row].is_null();
        Urls::new(&self.texts.buffer, &self.columns, self.reading, is_null)
    }
}
