//! What the system can do to a run.

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Stdio};
use std::time::Duration;

use urlslice_datasets::Shape;

use crate::{BINARY, Folder, Outcome};

const FORMATS: [&str; 4] = ["tsv", "jsonl", "arrow", "parquet"];

/// A folder with a large input, and an earlier result named `out`.
fn prepared() -> Folder {
    let folder = Folder::new();
    fs::write(folder.path("big"), Shape::Crawl.lines(50_000, 1)).unwrap();
    fs::write(folder.path("out"), "earlier").unwrap();
    folder
}

fn temporary_bytes(folder: &Folder) -> Option<u64> {
    let mut entries = folder.0.path().read_dir().unwrap().map(Result::unwrap);
    entries
        .find(|entry| entry.file_name().to_string_lossy().ends_with(".tmp"))
        .map(|entry| entry.metadata().unwrap().len())
}

#[track_caller]
fn assert_untouched(folder: &Folder) {
    assert_eq!(
        (fs::read(folder.path("out")).unwrap(), temporary_bytes(folder)),
        (b"earlier".to_vec(), None)
    );
}

#[allow(unsafe_code)]
fn start(folder: &Folder, args: &str) -> Child {
    let mut command = folder.command(BINARY);
    // After a shell's `&` the tests ignore SIGINT, and the child would too.
    // SAFETY: `signal` may be called between fork and exec, and installs no handler here.
    unsafe {
        command.pre_exec(|| {
            libc::signal(libc::SIGINT, libc::SIG_DFL);
            Ok(())
        });
    }
    command
        .args(args.split(' '))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

#[test]
fn a_full_disk_is_an_error_and_leaves_the_earlier_file() {
    let folder = prepared();
    for format in FORMATS {
        folder
            .run(&format!("fields urls.txt --to {format} -o /dev/full"), "")
            .ends(1, "/dev/full: No space left");
        folder
            .shell(&format!("urlslice fields big --to {format} >/dev/full"))
            .ends(1, "standard output: No space left");
        folder
            .shell(&format!("ulimit -f 64; urlslice fields big --to {format} -o out"))
            .ends(1, "out: File too large");
        assert_untouched(&folder);
    }
}

#[test]
fn a_closed_pipe_ends_even_an_endless_run_in_silence() {
    let folder = prepared();
    for format in FORMATS {
        let script = format!(
            "yes a.com/x 2>/dev/null | urlslice fields --to {format} | head -c 1 >/dev/null; exit ${{PIPESTATUS[1]}}"
        );
        folder.shell(&script).ok();
    }
}

#[test]
fn an_unwritable_folder_is_named() {
    let folder = prepared();
    folder.run("fields big -o missing/out", "").ends(1, "missing/out: No such file");

    // Root may write anywhere, so then nobody runs a copy of the binary.
    fs::copy(BINARY, folder.path("copy")).unwrap();
    let mut command = folder.command(folder.path("copy").to_str().unwrap());
    if folder.0.path().metadata().unwrap().uid() == 0 {
        command.uid(65534);
    }
    command.args(["fields", "-o", "new"]);
    fs::set_permissions(&folder.0, fs::Permissions::from_mode(0o555)).unwrap();
    let outcome = Outcome::of(command, b"");
    fs::set_permissions(&folder.0, fs::Permissions::from_mode(0o700)).unwrap();
    outcome.ends(1, "new: Permission denied");
}

#[test]
fn a_signal_in_mid_write_leaves_the_earlier_file() {
    for (name, number) in [("INT", 2), ("TERM", 15), ("KILL", 9)] {
        let folder = prepared();
        let mut child = start(&folder, "fields -o out");
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(b"a.com\n").unwrap();
        while temporary_bytes(&folder).unwrap_or(0) == 0 {
            assert!(child.try_wait().unwrap().is_none());
            std::thread::sleep(Duration::from_millis(5));
        }
        folder.shell(&format!("kill -{name} {}", child.id())).ok();
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!(fs::read(folder.path("out")).unwrap(), b"earlier");
        assert_eq!(temporary_bytes(&folder).is_some(), name == "KILL");
    }
}

#[test]
fn one_bad_file_among_many_is_named_and_leaves_the_earlier_file() {
    let folder = prepared();
    folder.shell("head -c 90 cdx-00001.gz >cut.gz").ok();
    folder.run("count -f host big cdx-00000.gz cut.gz urls.txt -o out", "").ends(1, "cut.gz: ");
    folder.run("fields big cut.gz urls.txt -o out", "").ends(1, "the gzip data is cut short");
    assert_untouched(&folder);
}

#[test]
fn an_input_is_not_overwritten_under_any_name() {
    let folder = prepared();
    folder.shell("ln -s out soft; ln out hard").ok();
    for args in ["out -o soft", "hard -o out", "-o out <out"] {
        folder.shell(&format!("urlslice fields {args}")).ends(2, "is an input too");
    }
    assert_untouched(&folder);
}

#[test]
fn links_fifos_and_descriptors_are_written_through() {
    let folder = prepared();
    let write_to = "hosts() { echo a.com | urlslice fields -f host -o $1; }";
    for (script, want) in [
        (
            "chmod 640 out; ln -s out link; hosts link; test -L link && cat out; stat -c %a out",
            "a.com\n640\n",
        ),
        (
            "ln -s later dangling; umask 022; hosts dangling; cat later; stat -c %a later",
            "a.com\n644\n",
        ),
        ("mkfifo fifo; hosts fifo & cat fifo; test -p fifo", "a.com\n"),
        (
            "echo first >log; hosts /dev/stdout >>log; hosts /dev/fd/3 3>>log; cat log",
            "first\na.com\na.com\n",
        ),
        ("urlslice fields -f host <(echo a.com) /dev/null", "a.com\n"),
    ] {
        assert_eq!(folder.shell(&format!("{write_to}; {script}")).ok(), want, "{script}");
    }
}

#[test]
fn a_slow_pipe_gets_each_row_before_it_sends_the_next() {
    let folder = Folder::new();
    let mut child = start(&folder, "fields -f host");
    let (mut stdin, mut rows) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    for host in ["a.com", "b.org", "c.net"] {
        for byte in format!("http://{host}/\n").bytes() {
            stdin.write_all(&[byte]).unwrap();
        }
        assert_eq!(rows.next().unwrap().unwrap(), host);
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

/// The run is held back by its unread output while the file changes.
#[test]
fn an_input_that_shrinks_is_an_error_and_one_that_grows_is_not() {
    for (change, code, telling) in
        [("truncate -s 9 big", 1, "big: line "), ("echo a.com >>big", 0, "50000 rows")]
    {
        let folder = prepared();
        let mut child = start(&folder, "fields big -j 1 --stats");
        let mut rows = BufReader::new(child.stdout.take().unwrap()).lines();
        rows.next();
        folder.shell(change).ok();
        rows.for_each(drop);
        let output = child.wait_with_output().unwrap();
        assert!(
            output.status.code() == Some(code)
                && String::from_utf8_lossy(&output.stderr).contains(telling),
            "{output:?}"
        );
    }
}

#[test]
fn a_stalled_consumer_keeps_memory_flat() {
    let script = "yes a.com/x 2>/dev/null | urlslice fields -j 2 >fifo & exec 3<fifo; sleep 1; grep VmHWM /proc/$!/status; exec 3<&-; wait";
    let status = Folder::new().shell(&format!("mkfifo fifo; {script}")).ok();
    assert!(
        status.split_whitespace().nth(1).unwrap().parse::<u32>().unwrap() < 64 << 10,
        "{status}"
    );
}

#[test]
fn writing_parquet_starts_no_workers_of_its_own() {
    // The main thread, and the one that reads the pipe.
    let script = "yes a.com/x 2>/dev/null | urlslice fields -j 1 --to parquet >fifo & exec 3<fifo; \
        head -c 2000 <&3 >/dev/null; ls /proc/$!/task | wc -l; exec 3<&-; wait";
    assert_eq!(Folder::new().shell(&format!("mkfifo fifo; {script}")).ok(), "2\n");
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let folder = prepared();
    let script = "mkfifo fifo; trap '' INT TERM; urlslice fields -f host -o out <fifo & exec 3>fifo; \
        until compgen -G '.urlslice-*' >/dev/null; do sleep 0.01; done; \
        kill -INT $!; kill -TERM $!; echo a.com >&3; exec 3>&-; wait $!";
    folder.shell(script).ok();
    assert_eq!(fs::read(folder.path("out")).unwrap(), b"a.com\n");
}

#[test]
fn a_replaced_file_keeps_its_owner_and_mode() {
    let (folder, nobody) = (prepared(), Some(65534));
    // Only root may do this. Anyone else tests with a file of their own.
    let _ = std::os::unix::fs::chown(folder.path("out"), nobody, nobody);
    fs::set_permissions(folder.path("out"), fs::Permissions::from_mode(0o640)).unwrap();
    let rights = || folder.path("out").metadata().map(|file| (file.uid(), file.gid(), file.mode()));
    let before = rights().unwrap();
    folder.run("fields urls.txt -o out", "").ok();
    assert_eq!(rights().unwrap(), before);
}
