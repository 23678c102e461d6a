use std::io::Write;
use std::ops::ControlFlow::{Break, Continue};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rayon::prelude::*;
use urlslice_batch::{ErrorKind, Input, Monitor, Reader};
use urlslice_datasets::Shape;

use crate::{collect, rows_of};

fn crawl(lines: usize) -> Input {
    Input::bytes("crawl", Shape::Crawl.lines(lines, 1))
}

fn small_blocks() -> Reader {
    Reader::new().threads(3).block_bytes(500)
}

#[test]
fn many_inputs_stay_in_order() {
    let text = |file: usize| {
        (0..file * 70 % 500).map(|row| format!("a.com/{file}/{row}\n")).collect::<String>()
    };
    let (rows, _) = collect(&small_blocks(), (0..30).map(|file| Input::bytes("part", text(file))));
    let got: String = rows.iter().map(|row| format!("{}\n", row.cells)).collect();
    assert!(got == (0..30).map(text).collect::<String>());
}

#[test]
fn one_bad_file_ends_the_run_after_those_before_it() {
    let (rows, outcome) =
        collect(&small_blocks(), [crawl(300), Input::path("no/such.txt"), crawl(300)]);
    let error = outcome.unwrap_err();
    assert_eq!((rows.len(), error.input()), (300, "no/such.txt"));
    assert_eq!(error.kind(), ErrorKind::Io(std::io::ErrorKind::NotFound));
}

/// Each line is sent only once the one before has come out.
#[test]
fn rows_of_a_slow_pipe_do_not_wait_and_a_stop_does_not_either() {
    let (pipe, mut writer) = std::io::pipe().unwrap();
    writeln!(writer, "a.com/1").unwrap();
    let summary =
        Reader::new().run([Input::reader("pipe", pipe)], rows_of, |rows| match rows.last() {
            Some(row) if row.line == 4 => Break(()),
            Some(row) => {
                writeln!(writer, "a.com/{}", row.line + 1).unwrap();
                Continue(())
            }
            None => Continue(()),
        });
    assert_eq!(summary.unwrap().rows, 4);
}

#[test]
fn a_monitor_stops_a_run_that_waits_for_input() {
    let ((pipe, _writer), monitor) = (std::io::pipe().unwrap(), Monitor::default());
    let reader = Reader::new().monitor(monitor.clone());
    let run = std::thread::spawn(move || collect(&reader, [Input::reader("pipe", pipe)]));
    std::thread::sleep(Duration::from_millis(50));
    monitor.stop();
    assert_eq!(run.join().unwrap().1.unwrap(), 0);
}

#[test]
fn a_panic_in_either_closure_reaches_the_caller() {
    for (in_map, threads) in [(true, 1), (true, 4), (false, 1), (false, 4)] {
        let blow = |is_here: bool, line: u64| assert!(!is_here || line < 900, "on purpose");
        let map = |block: &urlslice_batch::Block<'_>| {
            let line = if block.is_empty() { 0 } else { block.line(0) };
            blow(in_map, line);
            line
        };
        let run = || {
            small_blocks().threads(threads).run([crawl(5000)], map, |line| {
                blow(!in_map, line);
                Continue(())
            })
        };
        let panic = catch_unwind(AssertUnwindSafe(run)).unwrap_err();
        assert_eq!(panic.downcast_ref::<&str>(), Some(&"on purpose"));
    }
}

#[test]
fn a_stalled_consumer_holds_the_workers_back() {
    let mapped = AtomicUsize::new(0);
    let stall = |_| {
        std::thread::sleep(Duration::from_millis(200));
        Break(())
    };
    small_blocks().run([crawl(50_000)], |_| mapped.fetch_add(1, SeqCst), stall).unwrap();
    assert!((1..=16).contains(&mapped.into_inner()));
}

#[test]
fn the_callers_pool_does_the_work_even_if_a_closure_uses_it_too() {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap());
    let (sender, receiver) = mpsc::channel();
    let map = |block: &urlslice_batch::Block<'_>| {
        assert!(pool.current_thread_index().is_some());
        (0..block.len()).into_par_iter().count()
    };
    let reader = small_blocks().threads(5).pool(pool.clone());
    reader
        .run([crawl(5000)], map, |rows| {
            sender.send(rows).unwrap();
            Continue(())
        })
        .unwrap();
    assert_eq!(receiver.try_iter().sum::<usize>(), 5000);
}

/// A thread that waits in a nested join starts other tasks of its pool, workers among them. If
/// those waited for the block underneath, the run would never end.
#[test]
fn closures_that_wait_in_rayon_never_hang_a_run() {
    let text = Shape::Crawl.lines(1000, 1);
    let map = |block: &urlslice_batch::Block<'_>| {
        let uneven = |row: usize| {
            std::thread::yield_now();
            usize::from(row < usize::MAX)
        };
        let rows: usize = (0..block.len()).into_par_iter().with_max_len(1).map(uneven).sum();
        (rows, (rows > 0).then(|| block.line(0)))
    };
    let (sender, finished) = mpsc::channel();
    std::thread::spawn(move || {
        let pool = |threads| {
            Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
        };
        for _ in 0..40 {
            for reader in [
                small_blocks().threads(4),
                small_blocks().threads(0).pool(pool(2)),
                small_blocks().threads(8).pool(pool(4)),
            ] {
                let mut seen = 0;
                let count = |(rows, line): (usize, Option<u64>)| {
                    assert!(line.is_none_or(|line| line == seen + 1));
                    seen += rows as u64;
                    Continue(())
                };
                reader.run([Input::bytes("t", &*text)], map, count).unwrap();
            }
        }
        sender.send(()).unwrap();
    });
    finished.recv_timeout(Duration::from_secs(300)).expect("the runs hang, or one has failed");
}

#[test]
fn workers_beyond_the_cores_start_when_the_others_are_blocked() {
    let threads = std::thread::available_parallelism().unwrap().get() + 3;
    let all_at_once = std::sync::Barrier::new(threads);
    let mut met = 0;
    let workers = Reader::new().threads(threads).workers().unwrap();
    workers.run(
        0..threads,
        |_| all_at_once.wait(),
        |_, _| {
            met += 1;
            Continue(())
        },
    );
    assert_eq!(met, threads);
}

#[test]
fn a_monitor_stops_the_blocks_but_not_their_follow_ups() {
    for threads in [1, 3] {
        let (monitor, mut seen) = (Monitor::default(), Vec::new());
        let reader = small_blocks().threads(threads).monitor(monitor.clone());
        let workers = reader.workers().unwrap();
        let outcome = reader.run_on(
            &workers,
            [crawl(5000)],
            || (),
            |(), _| 0,
            |number, tasks| {
                if number == 0 {
                    (1..=9).for_each(|number| tasks.add(move || number));
                    monitor.stop();
                }
                seen.push(number);
                Continue(())
            },
        );
        assert!(outcome.is_ok() && seen.into_iter().eq(0..=9));
    }
}

#[test]
fn a_run_may_start_on_the_only_thread_of_its_pool() {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap());
    let reader = small_blocks().pool(pool.clone());
    let stream = Input::reader("stream", std::io::Cursor::new(Shape::Crawl.lines(500, 1)));
    assert_eq!(pool.install(|| collect(&reader, [crawl(500), stream])).0.len(), 1000);
}

#[test]
fn a_pipe_that_waits_holds_no_interleaved_input_back() {
    let ((silent, _open), (busy, mut writer)) =
        (std::io::pipe().unwrap(), std::io::pipe().unwrap());
    writeln!(writer, "a.com").unwrap();
    let inputs = [Input::reader("silent", silent), Input::reader("busy", busy)];
    let summary = small_blocks().interleave(true).run(inputs, |_| (), Break).unwrap();
    assert_eq!(summary.rows, 1);
}

#[test]
fn a_file_that_shrinks_is_an_error_and_one_that_grows_is_read_to_its_first_length() {
    let urls = Shape::Crawl.lines(20_000, 1);
    for header in ["", "url,note\n", "#Fields: cs-uri\n"] {
        check_changing_file(&[header.as_bytes(), &urls].concat());
    }
}

fn check_changing_file(text: &[u8]) {
    let read = |change: fn(&std::fs::File)| {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(text).unwrap();
        let reader = Reader::new().threads(1).block_bytes(100_000);
        reader.run(
            [Input::path(file.path())],
            |_| (),
            |()| {
                change(file.as_file());
                Continue(())
            },
        )
    };
    let error = read(|file| file.set_len(150_000).unwrap()).unwrap_err();
    assert!(error.to_string().ends_with("the file shrank while it was read"), "{error}");
    assert_eq!(read(|mut file| file.write_all(b"a.com/new\n").unwrap()).unwrap().rows, 20_000);
}
