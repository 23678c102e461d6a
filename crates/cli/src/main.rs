//! The `urlslice` command: flags, messages and progress around the libraries.

mod args;
mod commands;
mod destination;
mod failure;
mod progress;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    let command = args::Cli::parse().command;
    failure::exit_code(|| commands::run(command))
}
