//! Corpora for testing and benchmarking urlslice: generated from a seed, or built from public files.

mod public;
mod shapes;

pub use public::{big_mix, data_dir, long_mix, mix, real_files, requests, standard_cases};
pub use shapes::{Generator, Shape};
