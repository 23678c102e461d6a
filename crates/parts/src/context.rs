//! What a field's function may use besides the URL: settings, and buffers for its value.

use std::ops::Range;

use urlslice_core::{Kernel, Reading};

use crate::bulk::PairSorter;
use crate::pair_list::Pair;
use crate::surt::Surt;
use crate::{Charset, Separators, SuffixList};

#[derive(Clone, Debug, Default)]
pub(crate) struct Context {
    pub kernel: Kernel,
    pub reading: Reading,
    pub charset: Charset,
    pub separators: Separators,
    pub suffixes: SuffixList,
    /// Holds a value that is no slice of the URL, until the next one is asked for.
    pub buffer: Vec<u8>,
    /// For when `buffer` is taken, by a hostname or a query's value.
    pub spare: Vec<u8>,
    pub pairs: Vec<Pair>,
    /// Where the keys of `query_keys` lie in `spare`.
    pub keys: Vec<Range<usize>>,
    pub sorter: PairSorter,
    pub surt: Surt,
}
