//! The options and the sink that every output format receives.

use std::io::Write;

use super::compression::Compression;

pub(super) type Sink<'a> = &'a mut (dyn Write + Send);

#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub compression: Option<Compression>,
    pub header: Option<bool>,
    pub null: String,
    pub formula_guard: bool,
    pub is_terminal: bool,
    pub is_aligned: bool,
}
