//! The words of `contains`, and the search for all of them at once.

use std::fmt;

use aho_corasick::AhoCorasick;
use urlslice_batch::{Format, Reader};

use super::word_filter::WordFilter;
use crate::data::Texts;
use crate::error::Error;
use crate::spec::ListFile;

pub(crate) struct Words {
    /// It spares most cells the automaton.
    filter: Option<WordFilter>,
    automaton: AhoCorasick,
    /// For each list, how many words it and the earlier ones have.
    list_ends: Vec<usize>,
}

impl Words {
    pub fn of_text(word: &str) -> Result<Self, Error> {
        Self::new(&[word.into()], vec![1])
    }

    pub fn read(files: &[ListFile]) -> Result<Self, Error> {
        let (mut words, mut list_ends) = (Vec::new(), Vec::new());
        for file in files {
            let by_line = Reader::new().format(Format::Lines).comment("#");
            file.read_entries(by_line, &|line| Ok(line.into()), |lines| {
                words.extend(lines.iter().flatten().filter(|line| !line.is_empty()).map(Vec::from));
            })?;
            list_ends.push(words.len());
        }
        Self::new(&words, list_ends)
    }

    fn new(words: &[Vec<u8>], list_ends: Vec<usize>) -> Result<Self, Error> {
        let too_many = |error| Error::BadList(format!("there are too many words: {error}"));
        let automaton =
            AhoCorasick::builder().ascii_case_insensitive(true).prefilter(false).build(words);
        // The empty word is in every text, even one that has no place.
        let filter = words.iter().all(|word| !word.is_empty()).then(|| WordFilter::new(words));
        Ok(Self { filter, automaton: automaton.map_err(too_many)?, list_ends })
    }

    /// Whether the cell holds any word.
    pub fn are_in(&self, cell: &[u8]) -> bool {
        self.are_in_first(cell, cell.len())
    }

    /// The same, for each cell.
    pub fn found_in(&self, cells: &Texts<'_>) -> impl Iterator<Item = bool> {
        let buffer = cells.buffer.view();
        cells.spans.iter().map(move |span| {
            !span.is_null() && self.are_in_first(span.and_rest(buffer), span.len())
        })
    }

    #[inline]
    fn are_in_first(&self, bytes: &[u8], length: usize) -> bool {
        let start =
            self.filter.as_ref().map_or(Some(0), |filter| filter.first_place(bytes, length));
        start.is_some_and(|start| self.automaton.is_match(&bytes[start..length]))
    }

    /// The number of the first list that has any word of the cell.
    pub fn first_list(&self, cell: &[u8]) -> Option<usize> {
        let word = self
            .automaton
            .find_overlapping_iter(cell)
            .map(|found| found.pattern().as_usize())
            .min()?;
        Some(self.list_ends.partition_point(|&end| end <= word))
    }
}

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Words").field("list_ends", &self.list_ends).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_filter_changes_no_answer() {
        let mut random = fastrand::Rng::with_seed(25);
        for round in 0..300 {
            let mut text_of = |lengths| {
                let length = random.usize(lengths);
                Vec::from_iter((0..length).map(|_| b"abcABC/\x0f\0\xe9"[random.usize(..10)]))
            };
            let words = Vec::from_iter((0..3).map(|_| text_of(1 + round % 20..22)));
            let list = Words::new(&words, vec![words.len()]).unwrap();
            // Words start at each place around a piece's end, and end with the cell or not.
            for before in (0..4).chain(44..68) {
                let word = words[before % 3].to_ascii_uppercase();
                for middle in [&word[..], &word[..word.len() - 1]] {
                    let cell = [&vec![b'-'; before], middle, &text_of(0..2)].concat();
                    let is_in = |word: &Vec<u8>| {
                        cell.windows(word.len()).any(|it| it.eq_ignore_ascii_case(word))
                    };
                    let among_others = [&cell[..], &word, &text_of(0..100)].concat();
                    let found = [list.are_in(&cell), list.are_in_first(&among_others, cell.len())];
                    assert_eq!(found, [words.iter().any(is_in); 2], "{words:?} in {cell:?}");
                }
            }
        }
    }
}
