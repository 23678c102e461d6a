use serde_json::Value;

use crate::{BINARY, Folder, Outcome, repository};

#[test]
fn every_case_gives_its_fields() {
    let folder = Folder::new();
    let split = std::fs::read_to_string(repository("crates/core/tests/core/split.jsonl")).unwrap();
    for case in split.lines().chain(include_str!("fields.jsonl").lines()) {
        let case: Value = serde_json::from_str(case).unwrap();
        let names: Vec<&str> =
            case["want"].as_object().unwrap().keys().map(String::as_str).collect();
        let mut command = folder.command(BINARY);
        command.args(["fields", "-q", "--from", "lines", "--to", "jsonl", "-f", &names.join(",")]);
        command.args(case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()));
        let row = Outcome::of(command, case["url"].as_str().unwrap().as_bytes()).ok();
        assert_eq!(serde_json::from_str::<Value>(&row).unwrap(), case["want"], "{case}");
    }
}

#[test]
fn text_is_the_same_for_every_kernel_and_thread_count() {
    let folder = Folder::new();
    let mix = urlslice_datasets::data_dir("the mix through the command")
        .map(|data| urlslice_datasets::mix(&data).unwrap());
    let text =
        [mix.unwrap_or_default(), urlslice_datasets::Shape::Hostile.lines(30_000, 1)].concat();
    std::fs::write(folder.path("big"), text).unwrap();
    for job in [
        "offsets --with-url",
        "fields -f line,domain,valid,path --to csv",
        "count -f tld,extension",
    ] {
        let run = |kernel: &str, threads| {
            folder
                .run(&format!("{job} big -q --from lines --kernel {kernel} -j {threads}"), "")
                .ok()
        };
        let want = run("scalar", 1);
        for (line, threads) in folder.run("kernels", "").ok().lines().zip(2..) {
            assert!(run(line.split(' ').next().unwrap(), threads) == want, "{job} on {line}");
        }
    }
}
