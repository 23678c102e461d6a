//! Applies a plan's tests to the rows of a block.

use urlslice_core::Columns;
use urlslice_parts::Field;

use super::rows::Rows;
use crate::bind::{BoundTest, CellSource};
use crate::data::{Texts, Urls};
use crate::error::Error;
use crate::plan::{Prefixes, Rule};

impl<'a> Rows<'a> {
    /// Drops the rows that fail the plan's test with this `index`.
    pub(super) fn test(&mut self, index: usize) -> Result<(), Error> {
        let (plan, rules) = (self.plan, self.plan.rules.of_test(index));
        let BoundTest { condition, subject, other } = &plan.tests[index];
        let is_kept = |holds: bool| holds != condition.is_negated;
        if let Rule::IsUnder(prefixes) = &condition.rule {
            let lists = self.lists_of_prefixes(prefixes, subject)?;
            let passing = self.passing(lists.iter().map(|list| is_kept(list.is_some())));
            self.keep_only(passing, rules, |index| lists[index]);
            return Ok(());
        }
        let cells_of = |source| self.column(source, condition.ignores_case())?.into_texts();
        let cells = cells_of(subject)?;
        let passing = match (&condition.rule, other) {
            (Rule::Contains(words), _) => self.passing(words.found_in(&cells).map(is_kept)),
            (_, Some(other)) => {
                // A field is folded where it is derived, but a column beside it is not.
                let [own, others] = [cells.slice(0..self.len()), cells_of(other)?].map(|texts| {
                    if condition.ignores_case() { texts.to_lowercase() } else { texts }
                });
                self.passing(
                    own.iter()
                        .zip(others.iter())
                        .map(|(own, other)| is_kept(own.is_some() && own == other)),
                )
            }
            _ => self.passing(cells.iter().map(|cell| condition.passes(cell))),
        };
        self.count_hostless(index, &cells);
        self.keep_only(passing, rules, |index| condition.first_list(cells.get(index)?));
        plan.watches.note(index, condition, &cells, self.len() > 0);
        Ok(())
    }

    /// The selected rows whose verdict is true.
    #[inline(always)]
    fn passing(&self, verdicts: impl Iterator<Item = bool>) -> Vec<u32> {
        let passing = verdicts.enumerate().filter(|&(_, passes)| passes);
        passing.map(|(index, _)| self.row(index) as u32).collect()
    }

    fn count_hostless(&self, index: usize, cells: &Texts<'_>) {
        let first_of_sites =
            || self.plan.tests.iter().position(|test| test.condition.is_of_sites());
        if self.plan.goal.rewriting.as_browser && first_of_sites() == Some(index) {
            let is_hostless =
                |(row, cell): &(usize, Option<&[u8]>)| cell.is_none() && !self.input.is_null(*row);
            self.plan.notes.hostless.add(self.rows().zip(cells.iter()).filter(is_hostless).count());
        }
    }

    /// For each selected row, the first list with a prefix that its cell is under.
    fn lists_of_prefixes(
        &self,
        prefixes: &Prefixes,
        source: &CellSource,
    ) -> Result<Vec<Option<usize>>, Error> {
        let of_urls = |rows: &Rows<'_>, urls: &Urls<'_>| {
            let hostnames = rows.of_urls(&Field::Hostname, urls)?.into_texts()?;
            let tails = rows.rows().map(|row| path_and_query(urls.text, urls.columns, row));
            Ok(prefixes.first_lists(hostnames.iter().zip(tails)))
        };
        match source {
            // These are split already, each in its own reading.
            CellSource::Field(Field::Url) => of_urls(self, self.redacted.unwrap_or(self.input)),
            CellSource::Field(Field::Rewritten) => of_urls(self, self.described()),
            _ => self.split_cells(self.column(source, false)?.into_texts()?, of_urls),
        }
    }
}

#[inline]
fn path_and_query<'t>(text: &'t [u8], columns: &Columns, row: usize) -> &'t [u8] {
    let url = &text[columns.offset()[row] as usize..];
    &url[columns.path_start()[row] as usize..columns.query_end()[row] as usize]
}
