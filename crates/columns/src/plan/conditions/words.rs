//! The words of `contains`, and the search for all of them at once.

use std::fmt;

use aho_corasick::automaton::{Automaton, StateID};
use aho_corasick::dfa::DFA;
use aho_corasick::nfa::contiguous::NFA;
use aho_corasick::{Anchored, BuildError};
use urlslice_batch::{Format, Reader};

use crate::data::Texts;
use crate::error::Error;
use crate::spec::ListFile;

/// A DFA takes about 256 bytes for each byte of the words. Beyond this many, a slower NFA is used.
const MAX_DFA_BYTES: usize = 400_000;

/// Each step of the automaton waits for the one before, so this many cells are searched side by side.
const LANES: usize = 8;

pub(crate) struct Words {
    searcher: Searcher,
    /// For each list, how many words it and the earlier ones have.
    list_ends: Vec<usize>,
}

enum Searcher {
    Dfa(DFA),
    Nfa(NFA),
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
        let searcher = match words.iter().map(Vec::len).sum::<usize>() <= MAX_DFA_BYTES {
            true => DFA::builder()
                .ascii_case_insensitive(true)
                .prefilter(false)
                .build(words)
                .map(Searcher::Dfa),
            false => NFA::builder()
                .ascii_case_insensitive(true)
                .prefilter(false)
                .build(words)
                .map(Searcher::Nfa),
        };
        let too_many =
            |error: BuildError| Error::BadList(format!("there are too many words: {error}"));
        Ok(Self { searcher: searcher.map_err(too_many)?, list_ends })
    }

    /// Whether each cell holds any word.
    pub fn found_in(&self, cells: &Texts<'_>) -> Vec<bool> {
        match &self.searcher {
            Searcher::Dfa(automaton) => search_side_by_side(automaton, cells),
            Searcher::Nfa(automaton) => search_side_by_side(automaton, cells),
        }
    }

    /// The number of the first list that has any word of the cell.
    pub fn first_list(&self, cell: &[u8]) -> Option<usize> {
        let word = match &self.searcher {
            Searcher::Dfa(automaton) => first_word(automaton, cell),
            Searcher::Nfa(automaton) => first_word(automaton, cell),
        }?;
        Some(self.list_ends.partition_point(|&end| end <= word))
    }
}

fn first_word(automaton: &impl Automaton, cell: &[u8]) -> Option<usize> {
    let matches = automaton.try_find_overlapping_iter(cell.into()).ok()?;
    matches.map(|found| found.pattern().as_usize()).min()
}

/// One cell's search.
struct Lane<'a> {
    row: usize,
    rest: &'a [u8],
    state: StateID,
}

fn search_side_by_side(automaton: &impl Automaton, cells: &Texts<'_>) -> Vec<bool> {
    let start = automaton.start_state(Anchored::No).expect("it is built to search anywhere");
    let mut is_found = vec![false; cells.spans.len()];
    let mut waiting = cells
        .iter()
        .enumerate()
        .filter_map(|(row, cell)| Some(Lane { row, rest: cell?, state: start }));
    let mut lanes: Vec<Lane<'_>> = waiting.by_ref().take(LANES).collect();
    while let Some(all) = lanes.first_chunk_mut::<LANES>() {
        advance(automaton, all, &mut is_found);
        lanes.retain_mut(|lane| {
            let is_done = lane.rest.is_empty() || is_found[lane.row];
            !is_done || waiting.next().map(|next| *lane = next).is_some()
        });
    }
    for lane in lanes {
        advance(automaton, &mut [lane], &mut is_found);
    }
    is_found
}

/// Takes all lanes on, until the shortest has ended.
#[inline(always)]
fn advance<const N: usize>(
    automaton: &impl Automaton,
    lanes: &mut [Lane<'_>; N],
    is_found: &mut [bool],
) {
    let steps = lanes.iter().map(|lane| lane.rest.len()).min().unwrap_or(0);
    let texts: [&[u8]; N] = std::array::from_fn(|lane| &lanes[lane].rest[..steps]);
    let mut states: [StateID; N] = std::array::from_fn(|lane| lanes[lane].state);
    for at in 0..steps {
        for ((state, text), lane) in states.iter_mut().zip(texts).zip(&*lanes) {
            *state = automaton.next_state(Anchored::No, *state, text[at]);
            // One comparison rules out nearly all states.
            if automaton.is_special(*state) && automaton.is_match(*state) {
                is_found[lane.row] = true;
            }
        }
    }
    for (lane, state) in lanes.iter_mut().zip(states) {
        (lane.rest, lane.state) = (&lane.rest[steps..], state);
    }
}

impl fmt::Debug for Words {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Words").field("list_ends", &self.list_ends).finish()
    }
}
