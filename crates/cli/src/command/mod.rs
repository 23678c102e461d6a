//! The `urlslice` command: flags, messages and progress around the libraries. The binary runs it, and so does the Python package.

mod args;
mod destination;
mod failure;
mod flag_names;
#[cfg(unix)]
mod out_of_memory;
mod progress;
mod run;
mod screen;
mod unfinished;

use std::ffi::OsString;
use std::io::{self, Write};

#[cfg(unix)]
pub use out_of_memory::Allocator;
#[cfg(not(unix))]
pub use std::alloc::System as Allocator;

/// Runs the command with these arguments, of which the first is its name, and gives its exit status.
///
/// It takes over the process: it handles signals and panics, and exits by itself on wrong usage.
pub fn main(arguments: &[OsString]) -> u8 {
    #[cfg(unix)]
    out_of_memory::exit_from_now_on();
    // Once it has freed a large allocation, glibc keeps that much memory for reuse. Otherwise each
    // block's output would be fresh pages, which costs a tenth of a run.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));

    let command = args::Cli::of_arguments(arguments).command;
    failure::exit_code(|| run::run(command).and_then(|()| Ok(io::stdout().flush()?)))
}
