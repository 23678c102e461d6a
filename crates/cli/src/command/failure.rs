//! Messages and exit codes.

use std::fmt::Display;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::Mutex;

use urlslice_batch::{Message, Setting};
use urlslice_columns::for_terminal;

use crate::command::flag_names::flag_of;

const STANDARD_OUTPUT: &str = "standard output";

/// Why a command ends early.
pub enum Failure {
    /// Exit status 2.
    Usage(String),
    /// An input or output failed: exit status 1.
    Data(String),
    /// The reader has seen enough: exit status 0.
    ClosedPipe,
}

impl Failure {
    /// `name` is used unless the error is a [`FileError`].
    pub fn of_file(name: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ if error.get_ref().is_some_and(|inner| inner.is::<FileError>()) => {
                Self::Data(error.to_string())
            }
            _ => Self::Data(format!("{name}: {error}")),
        }
    }

    /// The failure of a run whose result goes to `path`, or else to standard output.
    pub fn of_run(error: urlslice_columns::Error, path: Option<&Path>) -> Self {
        match (error, path) {
            (urlslice_columns::Error::Output(error), Some(path)) => {
                Self::of_file(path.display(), &error)
            }
            (urlslice_columns::Error::Output(error), None) => error.into(),
            (error, _) => error.into(),
        }
    }

    /// An input that cannot be found may be a URL that was given in place of a file.
    pub fn of_input(path: &Path, error: &urlslice_batch::Error) -> Self {
        let name = path.to_string_lossy();
        let url = urlslice_core::split(&*name);
        let is_url = (url.scheme().is_some() && url.host().is_some()) || name.starts_with("www.");
        if is_url && !path.exists() {
            return Self::Data(format!(
                "{name}: this is a URL, not a file, and nothing is fetched; see its parts with \
                 `urlslice explain URL`, or pipe URLs in: `echo URL | urlslice fields`"
            ));
        }
        Self::Data(with_flags(&error.message()))
    }
}

/// An I/O error that knows its file, since a run may write several.
#[derive(Debug)]
pub struct FileError(String);

impl FileError {
    /// Without a path, it is one of standard output.
    pub fn wrap(path: Option<&Path>, error: io::Error) -> io::Error {
        let name = path.map_or(STANDARD_OUTPUT.into(), Path::to_string_lossy);
        io::Error::new(error.kind(), Self(format!("{name}: {error}")))
    }
}

impl Display for FileError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for FileError {}

/// A bare I/O error is one of standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::of_file(STANDARD_OUTPUT, &error)
    }
}

impl From<urlslice_columns::Error> for Failure {
    fn from(error: urlslice_columns::Error) -> Self {
        match error {
            urlslice_columns::Error::Usage(cause) => Self::Usage(cause),
            error => Self::Data(with_flags(&error.message())),
        }
    }
}

/// A library's message, with its settings as the command's flags.
pub fn with_flags(message: &Message) -> String {
    message.spelled(|Setting { name, value, .. }| {
        let flag = flag_of(name);
        match value {
            None | Some("true") => format!("--{flag}"),
            Some("false") => format!("--no-{flag}"),
            Some(value) => format!("--{flag} {value}"),
        }
    })
}

/// Writes a line to standard error. File names and cells may hold bytes that steer a terminal.
pub fn tell(message: impl Display) {
    let line = for_terminal(message.to_string().as_bytes());
    // If this fails, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "urlslice: {line}");
}

pub fn exit_code(run: impl FnOnce() -> Result<(), Failure>) -> u8 {
    // The Parquet and Arrow readers turn their libraries' panics into errors, so a panic is
    // reported only if it gets this far.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    panic::set_hook(Box::new(|info| {
        drop(LAST_PANIC.lock().map(|mut last| *last = info.to_string()))
    }));
    let (message, code) = match panic::catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(()) | Err(Failure::ClosedPipe)) => return 0,
        Ok(Err(Failure::Data(message))) => (message, 1),
        Ok(Err(Failure::Usage(message))) => (message, 2),
        Err(_) => {
            let place = LAST_PANIC.lock().map(|last| last.clone()).unwrap_or_default();
            (format!("this is a bug; please report it: {place}"), 101)
        }
    };
    tell(message);
    code
}
