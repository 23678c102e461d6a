//! The real binary.

mod cases;
#[cfg(unix)]
mod docs;
#[cfg(target_os = "linux")]
mod faults;
mod folders;
mod format_1;
#[cfg(target_os = "linux")]
mod limits;
mod manners;
#[cfg(unix)]
mod progress;
mod released;
mod released_397dc74;
#[cfg(unix)]
mod resuming;
#[cfg(unix)]
mod shards;
mod summary;
#[cfg(target_os = "linux")]
mod terminal;
mod usage;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use tempfile::TempDir;

const BINARY: &str = env!("CARGO_BIN_EXE_urlslice");

fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").join(path)
}

#[derive(Debug)]
struct Outcome {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Outcome {
    fn of(mut command: Command, stdin: &[u8]) -> Self {
        let mut child = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let output = std::thread::scope(|scope| {
            // The command need not read its input.
            scope.spawn(move || pipe.write_all(stdin));
            child.wait_with_output().unwrap()
        });
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            code: output.status.code(),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    /// The output of a run that has nothing to tell.
    #[track_caller]
    fn ok(self) -> String {
        assert!(self.code == Some(0) && self.stderr.is_empty(), "{self:?}");
        self.stdout
    }

    #[track_caller]
    fn ends(&self, code: i32, telling: &str) {
        assert!(self.code == Some(code) && self.stderr.contains(telling), "{self:?}");
    }
}

/// A folder to run in, with a copy of the samples.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        for sample in repository("datasets/samples").read_dir().unwrap().map(Result::unwrap) {
            std::fs::copy(sample.path(), folder.0.path().join(sample.file_name())).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.0).env_remove("URLSLICE_KERNEL");
        command
    }

    /// `args` are separated by spaces.
    fn run(&self, args: &str, stdin: &str) -> Outcome {
        let mut command = self.command(BINARY);
        command.args(args.split(' '));
        Outcome::of(command, stdin.as_bytes())
    }

    #[cfg(unix)]
    fn shell(&self, script: &str) -> Outcome {
        let (mut command, bin) = (self.command("bash"), Path::new(BINARY).parent().unwrap());
        command.env("PATH", format!("{}:{}", bin.display(), env!("PATH"))).args(["-c", script]);
        Outcome::of(command, b"")
    }
}
