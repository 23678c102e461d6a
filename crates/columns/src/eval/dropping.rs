//! Drops rows, and accounts for each: its rule is counted, and the row itself may go to the rejects.

use std::ops::Range;

use super::rows::{Fate, Rows};
use crate::bind::{Grouping, Rules};
use crate::data::{Column, Table, Texts};
use crate::error::Error;

/// Whole rows for the rejects. Those that a limit may yet drop are among them.
pub(crate) struct Rejected<'a> {
    pub table: Table<'a>,
    fates: Vec<Fate>,
}

impl<'a> Rows<'a> {
    /// Whether the rows are links that stand for their records.
    pub(super) fn are_links_of_records(&self) -> bool {
        self.plan.goal.records.is_some() && self.block.has_links()
    }

    /// Starts to note each row's fate, if counting rows as they are dropped will not do.
    pub(super) fn track_fates(&mut self) {
        if self.plan.rejects.is_some() || self.are_links_of_records() {
            self.fates = vec![Fate::Kept; self.block.len()];
        }
        if self.plan.rejects.is_some() && self.are_links_of_records() {
            let is_link =
                |&row: &usize| self.block.link(row).is_none_or(|link| !link.is_placeholder);
            let links = self.rows().filter(is_link).map(|row| row as u32).collect();
            self.drop_by(links, self.plan.rules.no_link);
        }
    }

    /// Keeps only these rows. `rule` has dropped the others.
    pub(super) fn drop_by(&mut self, kept: Vec<u32>, rule: u32) {
        self.keep_only(kept, rule..rule + 1, |_| None);
    }

    /// The same, for a test with one rule for each of its lists. `list_of` gives the list that has
    /// dropped a row, by the row's index among the selected ones.
    pub(super) fn keep_only(
        &mut self,
        kept: Vec<u32>,
        rules: Range<u32>,
        list_of: impl Fn(usize) -> Option<usize>,
    ) {
        if rules.len() == 1 && self.fates.is_empty() {
            self.plan.rules.count(rules.start, self.len() - kept.len());
        } else if kept.len() < self.len() {
            let (mut next_kept, mut counts) = (kept.iter().peekable(), vec![0; rules.len()]);
            for index in 0..self.len() {
                let row = self.row(index);
                if next_kept.next_if(|&&kept| kept as usize == row).is_some() {
                    continue;
                }
                let list = (rules.len() > 1).then(|| list_of(index)).flatten().unwrap_or(0);
                match self.fates.get_mut(row) {
                    Some(fate) => *fate = Fate::DroppedBy(rules.start + list as u32),
                    None => counts[list] += 1,
                }
            }
            rules.zip(counts).for_each(|(rule, rows)| self.plan.rules.count(rule, rows));
        }
        if kept.len() < self.len() {
            self.selected = Some(kept);
        }
    }

    /// Lets one link stand for each record: the first that has passed, or else the first of all.
    pub(super) fn keep_one_link_of_each_record(&mut self) {
        let (block, mut start, mut kept) = (self.block, 0, Vec::new());
        let record = |row| block.link(row).map(|link| link.record);
        while start < block.len() {
            let is_same = |&row: &usize| record(row).is_some() && record(row) == record(start);
            let links = start..start + 1 + (start + 1..block.len()).take_while(is_same).count();
            let passing = links.clone().find(|&row| self.fates[row] == Fate::Kept);
            let (chosen, fate) = (passing.unwrap_or(start), self.fates[passing.unwrap_or(start)]);
            kept.extend(passing.map(|row| row as u32));
            start = links.end;
            self.fates[links].fill(Fate::Represented);
            self.fates[chosen] = fate;
        }
        self.selected = Some(kept);
    }

    pub(super) fn count_fates(&self) {
        for run in self.fates.chunk_by(|one, next| one == next) {
            if let Fate::DroppedBy(rule) = run[0] {
                self.plan.rules.count(rule, run.len());
            }
        }
    }

    /// `None` if the plan has no rejects.
    pub fn rejected(&self) -> Result<Option<Rejected<'a>>, Error> {
        let Some(rejects) = &self.plan.rejects else { return Ok(None) };
        let may_be_dropped = |(_, fate): &(u32, Fate)| match fate {
            Fate::Kept => self.plan.grouping == Grouping::Limited,
            Fate::DroppedBy(_) => true,
            Fate::Represented => false,
        };
        let (rows, fates) = (0..).zip(self.fates.iter().copied()).filter(may_be_dropped).unzip();
        let mut whole = Rows::new(rejects, self.block, self.input, self.rewritten, self.redacted);
        (whole.uncovered, whole.selected) = (self.uncovered, Some(rows));
        Ok(Some(Rejected { table: whole.table()?, fates }))
    }
}

impl<'a> Rejected<'a> {
    pub fn into_owned(self) -> Rejected<'static> {
        Rejected { table: self.table.into_owned(), fates: self.fates }
    }

    /// `left` has the rows that are left after each limit, numbered among those that passed the tests.
    pub fn apply_limits(&mut self, left: &[Vec<u32>], rules: &Rules) {
        let mut left = Vec::from_iter(left.iter().map(|rows| rows.iter().peekable()));
        for (fate, row) in self.fates.iter_mut().filter(|fate| **fate == Fate::Kept).zip(0..) {
            if let Some(limit) = left.iter_mut().position(|rows| rows.next_if_eq(&&row).is_none()) {
                *fate = Fate::DroppedBy(rules.first_limit + limit as u32);
            }
        }
    }

    /// The rows that were dropped, each with the name of its rule.
    pub fn into_table(mut self, rules: &Rules) -> Result<Table<'a>, Error> {
        let dropped = (0..).zip(self.fates).filter_map(|(row, fate)| match fate {
            Fate::DroppedBy(rule) => Some((row, rule)),
            Fate::Kept | Fate::Represented => None,
        });
        let (rows, rule_of_each): (Vec<u32>, Vec<u32>) = dropped.unzip();
        if rows.len() < self.table.len() {
            self.table.select(&rows);
        }
        let mut names = Texts::collect(rules.names.iter().map(|name| Some(name.as_bytes())))?;
        names.select(&rule_of_each);
        self.table.columns.push(Column::Text(names));
        Ok(self.table)
    }
}
