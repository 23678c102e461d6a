use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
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

/// A JSON object's values, in their order.
struct Values(Vec<Value>);

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Values {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((_, value)) = map.next_entry::<String, Value>()? {
            self.0.push(value);
        }
        Ok(self)
    }
}

/// Each case has `args` and `files`, and expects `rows`, a `text`, to be `refused` or a warning.
/// The message of the last two must hold what the case `mentions`.
#[test]
fn every_command_gives_its_result() {
    let mut failures = Vec::new();
    for line in include_str!("commands.jsonl").lines() {
        let (case, folder): (Value, _) = (serde_json::from_str(line).unwrap(), Folder::new());
        for (name, text) in case["files"].as_object().unwrap() {
            std::fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            std::fs::write(folder.path(name), text.as_str().unwrap()).unwrap();
        }
        let mut command = folder.command(BINARY);
        command.args(case["args"].as_array().unwrap().iter().map(|arg| arg.as_str().unwrap()));
        command.args(case.get("rows").map(|_| "--to=jsonl"));
        let outcome = Outcome::of(command, b"");

        let has_message =
            case["mentions"].as_str().is_some_and(|text| outcome.stderr.contains(text));
        let holds = if let Some(want) = case.get("rows") {
            let row = |line| serde_json::from_str::<Values>(line).unwrap().0;
            outcome.code == Some(0) && outcome.stdout.lines().map(row).collect::<Value>() == *want
        } else if let Some(want) = case.get("text") {
            outcome.code == Some(0) && outcome.stdout == *want
        } else if case["refused"] == true {
            matches!(outcome.code, Some(1 | 2)) && has_message
        } else {
            case["warns"] == true && outcome.code == Some(0) && has_message
        };
        failures.extend((!holds).then(|| format!("{line}\n{outcome:?}")));
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
