//! The files to read.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;
use urlslice_batch::{Found, Input, expand};

use crate::command::failure::Failure;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Files, directories or patterns to read, compressed or not; none, or -, is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Kept, so that every question sees the same files even if a directory changes.
    #[arg(skip)]
    found: OnceLock<Vec<Found>>,
    /// Show no progress, hints or warnings; errors remain
    #[arg(short, long, help_heading = "Running")]
    pub quiet: bool,
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// The size of these, if all are files.
pub fn total_bytes<'a>(files: impl IntoIterator<Item = &'a Found>) -> Option<u64> {
    let size = |file: &Found| {
        let entry =
            file.path.metadata().ok().filter(|entry| entry.is_file() && !is_stdin(&file.path));
        Some(entry?.len())
    };
    files.into_iter().map(size).sum()
}

impl InputArgs {
    pub fn shows_progress(&self) -> bool {
        // A bar would also run through what someone is typing.
        let is_typed = self.files.is_empty() && io::stdin().is_terminal();
        io::stderr().is_terminal() && !self.quiet && !is_typed
    }

    /// What the names stand for, with `-` as itself; none if no name was given. A mistyped name
    /// fails now, not hours later.
    pub fn files(&self) -> Result<&[Found], Failure> {
        if let Some(found) = self.found.get() {
            return Ok(found);
        }
        if self.files.iter().filter(|path| is_stdin(path)).count() > 1 {
            return Err(Failure::Usage("standard input (-) can be read only once".into()));
        }
        let mut found = Vec::new();
        for path in &self.files {
            found.extend(expand(path).map_err(|error| Failure::of_input(path, &error))?);
        }
        Ok(self.found.get_or_init(|| found))
    }

    /// The inputs, and their size if all are files.
    pub fn inputs(&self) -> Result<(Vec<Input>, Option<u64>), Failure> {
        if self.files.is_empty() {
            return Ok((vec![Input::stdin()], None));
        }
        let files = self.files()?;
        let input =
            |file: &Found| if is_stdin(&file.path) { Input::stdin() } else { file.clone().into() };
        Ok((files.iter().map(input).collect(), total_bytes(files)))
    }

    /// The directories that were named.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.files.iter().filter(|path| path.is_dir())
    }

    /// Whether `output` is a file that is also read, under any name.
    pub fn includes(&self, output: &Path) -> bool {
        use same_file::Handle;

        // Opening a FIFO would block.
        let of_file = |path: &Path| path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        let reads_stdin = self.files.is_empty() || self.files.iter().any(|path| is_stdin(path));
        let stdin = reads_stdin.then(Handle::stdin).and_then(Result::ok);
        of_file(output).is_some_and(|output| {
            // Names that cannot be expanded end the run before anything is written.
            (self.files().unwrap_or_default().iter())
                .filter_map(|file| of_file(&file.path))
                .chain(stdin)
                .any(|input| input == output)
        })
    }
}
