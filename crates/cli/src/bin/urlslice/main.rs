//! The `urlslice` command: flags, messages and progress around the libraries.

mod args;
mod commands;
mod destination;
mod failure;
mod flag_names;
#[cfg(unix)]
mod out_of_memory;
mod progress;
mod unfinished;

use std::process::ExitCode;

fn main() -> ExitCode {
    // Once it has freed a large allocation, glibc keeps that much memory for reuse. Otherwise each
    // block's output would be fresh pages, which costs a tenth of a run.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));

    let command = args::Cli::of_process().command;
    failure::exit_code(|| commands::run(command))
}
