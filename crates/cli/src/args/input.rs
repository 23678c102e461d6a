//! Flags that say what to read, and how.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use clap::Args;
use urlslice_batch::{Format, Found, Input, Reader, expand};
use urlslice_core::Kernel;

use super::choices::{ReadAs, one_of, reading};
use crate::failure::Failure;

const MAX_THREADS: i64 = 1024;

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct InputArgs {
    /// Files, directories or patterns to read, compressed or not; none, or -, is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Kept, so that every question sees the same files even if a directory changes.
    #[arg(skip)]
    found: OnceLock<Vec<Found>>,
    /// The input's format [default: auto]
    #[arg(long, value_name = "FORMAT", value_parser = one_of(formats()))]
    from: Option<Detection>,
    /// The column that holds the URL: a name, a number from 1, or a JSON path such as a.b
    #[arg(long, value_name = "COLUMN")]
    column: Option<String>,
    /// Take the links in each record: in an archive's pages, or in the text or HTML of --column
    #[arg(long)]
    links: bool,
    /// Read logs by this LogFormat of Apache or log_format of nginx, as it stands in the configuration
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    log_format: Option<String>,
    /// The encoding of text, such as windows-1252 [default: UTF-8, or by a byte order mark]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// Read TSV and CSV exactly as urlslice writes them, undoing its escapes
    #[arg(long)]
    unescape: bool,
    /// How to read a URL that does not start with scheme://; browser reads all by the WHATWG standard [default: by format]
    #[arg(long = "as", value_name = "READING", value_parser = reading())]
    reading: Option<ReadAs>,
    /// Skip this many lines at the start of each file
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: u64,
    /// Skip lines that start with this
    #[arg(long, value_name = "PREFIX")]
    comment: Option<String>,
    /// Give a row of length 0 for each blank line of a list
    #[arg(long)]
    keep_blank: bool,
    /// Stop at the first malformed record, instead of giving a row of nulls
    #[arg(long)]
    pub strict: bool,
    /// The longest line or record to accept, at most 1 GiB
    #[arg(long, value_name = "BYTES", default_value_t = 64 << 20)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=Reader::MAX_LINE_BYTES as u64))]
    max_line_bytes: u64,

    /// The most workers to use [default: one for each core]
    #[arg(short = 'j', long, value_name = "N", help_heading = "Running")]
    #[arg(value_parser = clap::value_parser!(u16).range(0..=MAX_THREADS))]
    threads: Option<u16>,
    /// auto, scalar, sse2, avx2, avx512 or neon
    #[arg(long, env = "URLSLICE_KERNEL", default_value = "auto", value_parser = kernel, help_heading = "Running")]
    kernel: KernelChoice,
    /// Show no progress, hints or warnings; errors remain
    #[arg(short, long, help_heading = "Running")]
    pub quiet: bool,
}

/// A format, or `None` for `auto`.
type Detection = Option<Format>;

fn formats() -> Vec<(&'static str, Detection)> {
    [("auto", None)]
        .into_iter()
        .chain(Format::ALL.iter().map(|&(name, format)| (name, Some(format))))
        .collect()
}

/// A kernel, or `None` for `auto`.
type KernelChoice = Option<Kernel>;

/// A variable that is set but empty counts as unset.
fn kernel(name: &str) -> Result<KernelChoice, urlslice_core::Error> {
    if matches!(name, "" | "auto") { Ok(None) } else { name.parse().map(Some) }
}

fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

impl InputArgs {
    pub fn threads(&self) -> usize {
        self.threads.map_or(0, usize::from)
    }

    pub fn kernel(&self) -> Kernel {
        self.kernel.unwrap_or_default()
    }

    /// The kernel that was named, or else all.
    pub fn admits(&self, kernel: Kernel) -> bool {
        self.kernel.is_none_or(|named| named == kernel)
    }

    pub fn is_as_browser(&self) -> bool {
        self.reading == Some(ReadAs::Browser)
    }

    /// For a command that has no plan, and so takes the URLs as they are written.
    pub fn reader_without_rewrites(&self) -> Result<Reader, Failure> {
        if self.is_as_browser() {
            return Err(Failure::Usage(
                "this command takes URLs as they are written, not --as browser".into(),
            ));
        }
        self.reader()
    }

    pub fn shows_progress(&self) -> bool {
        // A bar would also run through what someone is typing.
        let is_typed = self.files.is_empty() && io::stdin().is_terminal();
        io::stderr().is_terminal() && !self.quiet && !is_typed
    }

    pub fn reader(&self) -> Result<Reader, Failure> {
        let mut reader = (Reader::new()
            .format(self.from.flatten())
            .reading(self.reading.and_then(ReadAs::reading)))
        .links(self.links)
        .skip(self.skip)
        .comment(self.comment.clone().unwrap_or_default())
        .keep_blank(self.keep_blank)
        .unescape(self.unescape)
        .strict(self.strict)
        .max_line_bytes(self.max_line_bytes as usize)
        .kernel(self.kernel())
        .threads(self.threads());
        let wrong = |error: urlslice_batch::Error| Failure::Usage(error.to_string());
        if let Some(column) = &self.column {
            reader = reader.column(column);
        }
        if let Some(template) = &self.log_format {
            reader = reader.log_format(template).map_err(wrong)?;
        }
        if let Some(name) = &self.encoding {
            reader = reader.encoding(name).map_err(wrong)?;
        }
        Ok(reader)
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
        let (mut inputs, mut total) = (Vec::new(), Some(0));
        for Found { path, .. } in self.files()? {
            let metadata = (!is_stdin(path)).then(|| path.metadata()).transpose();
            let metadata = metadata.map_err(|error| Failure::of_file(path.display(), &error))?;
            let size = metadata.filter(|entry| entry.is_file()).map(|entry| entry.len());
            total = total.zip(size).map(|(total, size)| total + size);
            inputs.push(if is_stdin(path) { Input::stdin() } else { Input::path(path) });
        }
        Ok((inputs, total))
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
