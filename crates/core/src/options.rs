//! The choices that a tokenizer hands to a kernel.

use crate::Reading;

/// Each is explained at the `Tokenizer` method of the same name.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub reading: Reading,
    pub keep_blank: bool,
    pub heads_only: bool,
}
