//! The examples print what they should.

use std::fs::File;
use std::io::Write;
use std::process::Command;

use urlslice::{Input, Output, OutputFormat, Plan, Reader};

fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_log_pipeline_ranks_referring_domains() {
    let log = File::open("../datasets/samples/access.log").unwrap();
    let ranking = printed(Command::new(env!("CARGO_BIN_EXE_log-pipeline")).stdin(log));
    assert_eq!(ranking, "3\texample.com\n1\texample.net\n1\texample.org\n");
}

#[test]
fn the_arrow_pipeline_keeps_each_row() {
    let rows = printed(&mut Command::new(env!("CARGO_BIN_EXE_arrow-pipeline")));
    let expected = [
        r#"Some("example.co.uk") Some(443) Some("winter boots")"#,
        "None None None",
        r#"Some("example.org") Some(8080) None"#,
    ];
    assert_eq!(rows.lines().collect::<Vec<_>>(), expected);
}

#[test]
fn the_log_consumer_reports_failed_requests() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_log-consumer"));
    assert_eq!(printed(command.arg("../datasets/samples/access.log")), "404 //wp-login.php\n");
}

#[test]
fn the_block_list_filter_keeps_the_other_urls() {
    let mut command = Command::new(env!("CARGO_BIN_EXE_block-list"));
    let kept = printed(
        command.args(["../datasets/samples/blocklist.txt", "../datasets/samples/links.csv"]),
    );
    assert_eq!(kept.lines().count(), 4);
    assert!(kept.contains("maps.example.org") && !kept.contains("cdn.example.net"), "{kept}");
}

#[test]
fn hosts_are_sliced_by_their_offsets() {
    let (urls, offsets) =
        ("../datasets/samples/urls.txt", concat!(env!("CARGO_TARGET_TMPDIR"), "/offsets.arrow"));
    let write = |plan: Plan, format, sink: &mut (dyn Write + Send)| {
        plan.write(&Reader::new(), [Input::path(urls)], &Output::new(format), sink).unwrap();
    };
    let mut hosts = Vec::new();
    write(Plan::offsets(), OutputFormat::Arrow, &mut File::create(offsets).unwrap());
    write(Plan::fields(["host"]).unwrap(), OutputFormat::Lines, &mut hosts);
    let sliced = printed(Command::new(env!("CARGO_BIN_EXE_slice-hosts")).args([urls, offsets]));
    assert!(sliced.contains("example.com\n") && sliced.as_bytes() == hosts);
}
