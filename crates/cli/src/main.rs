//! The binary of the `urlslice` command.

use urlslice::command::{self, Allocator};

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

fn main() -> std::process::ExitCode {
    command::main(&Vec::from_iter(std::env::args_os())).into()
}
