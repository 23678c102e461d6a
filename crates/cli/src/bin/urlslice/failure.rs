//! Messages and exit codes.

use std::fmt::Display;
use std::io::{self, Write};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::process::ExitCode;
use std::sync::Mutex;

use urlslice_batch::{Message, Setting};
use urlslice_columns::for_terminal;

use crate::flag_names::flag_of;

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
    pub fn of_file(name: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Data(format!("{name}: {error}")),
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

/// A bare I/O error is one of standard output.
impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::of_file("standard output", &error)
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

pub fn exit_code(run: impl FnOnce() -> Result<(), Failure>) -> ExitCode {
    // The Parquet and Arrow readers turn their libraries' panics into errors, so a panic is
    // reported only if it gets this far.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    panic::set_hook(Box::new(|info| {
        drop(LAST_PANIC.lock().map(|mut last| *last = info.to_string()))
    }));
    let (message, code) = match panic::catch_unwind(AssertUnwindSafe(run)) {
        Ok(Ok(()) | Err(Failure::ClosedPipe)) => return ExitCode::SUCCESS,
        Ok(Err(Failure::Data(message))) => (message, 1),
        Ok(Err(Failure::Usage(message))) => (message, 2),
        Err(_) => {
            let place = LAST_PANIC.lock().map(|last| last.clone()).unwrap_or_default();
            (format!("this is a bug; please report it: {place}"), 101)
        }
    };
    tell(message);
    ExitCode::from(code)
}
