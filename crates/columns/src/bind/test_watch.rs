//! Notices a test that no row passes, or that cannot read its cells, and keeps some values to show.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use urlslice_batch::Message;

use crate::data::{Number, Texts};
use crate::plan::{Condition, Plan, quoted_start};

const SHOWN_VALUES: usize = 3;
const SHOWN_BYTES: usize = 60;

/// One for each of a plan's tests. Clones share them, so the runs of a series count together.
#[derive(Clone, Default)]
pub(crate) struct TestWatches(Arc<[TestWatch]>);

#[derive(Default)]
struct TestWatch {
    has_passed: AtomicBool,
    /// Some of the first values that were tested.
    examples: OnceLock<String>,
    not_a_number: OnceLock<String>,
}

impl TestWatches {
    /// A plan that redacts gets none, so that no message shows a secret.
    pub fn new(plan: &Plan) -> Self {
        let tests = plan.conditions.iter().filter(|_| plan.spec.redact.is_none());
        Self(tests.map(|_| TestWatch::default()).collect())
    }

    pub fn are_on(&self) -> bool {
        !self.0.is_empty()
    }

    /// `index` is the test's place in its plan.
    pub fn note(&self, index: usize, test: &Condition, cells: &Texts<'_>, has_passed: bool) {
        let Some(watch) = self.0.get(index) else { return };
        let shown = |cell: &[u8]| quoted_start(cell, SHOWN_BYTES);
        if test.compares_numbers() && watch.not_a_number.get().is_none() {
            let is_odd = |cell: &&[u8]| !cell.is_empty() && Number::parse(cell).is_none();
            cells
                .iter()
                .flatten()
                .find(is_odd)
                .map(|cell| watch.not_a_number.get_or_init(|| shown(cell)));
        }
        if has_passed {
            watch.has_passed.store(true, Relaxed);
        } else if watch.examples.get().is_none() {
            let mut examples: Vec<&[u8]> = Vec::new();
            for cell in cells.iter().flatten() {
                if examples.len() < SHOWN_VALUES && !examples.contains(&cell) {
                    examples.push(cell);
                }
            }
            if !examples.is_empty() {
                watch
                    .examples
                    .get_or_init(|| Vec::from_iter(examples.into_iter().map(shown)).join(", "));
            }
        }
    }

    /// What the user should know once all rows are tested. A test that has a hint already gets none.
    pub fn hints(&self, plan: &Plan) -> Vec<Message> {
        let has_doubts = !plan.doubts().is_empty();
        let of_test = |(watch, test): (&TestWatch, &Condition)| {
            let name = &test.subject.typed;
            if let Some(cell) = watch.not_a_number.get() {
                return Some(format!(
                    "some values of {name} are no numbers and fail its test, such as {cell}"
                ));
            }
            let is_in_vain = test.seeks_values() && !watch.has_passed.load(Relaxed) && !has_doubts;
            let examples = watch.examples.get().filter(|_| is_in_vain)?;
            Some(format!("no row passed the test of {name}; its values look like {examples}"))
        };
        self.0.iter().zip(&plan.conditions).filter_map(of_test).map(Message::new).collect()
    }
}
