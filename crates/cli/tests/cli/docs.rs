//! The manual and the help say what the binary does.

use std::fs;

use urlslice::Spec;
use urlslice_parts::{Field, Scheme};

use crate::{Folder, repository};

/// In a `console` block, what follows `$ ` is run among the samples, and must print the lines under it.
#[test]
fn every_console_block_prints_what_it_shows() {
    let pages = repository("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let (mut commands, words) = (0, |text: &str| -> Vec<Vec<String>> {
        let words_of = |line: &str| line.split_whitespace().map(str::to_owned).collect();
        text.trim_end().lines().map(words_of).collect()
    });
    for page in pages
        .chain([repository("README.md")])
        .filter(|page| page.extension().is_some_and(|extension| extension == "md"))
    {
        let (text, folder) = (fs::read_to_string(&page).unwrap(), Folder::new());
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("```").next().unwrap());
        for step in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
            let printed = folder.shell(&format!("exec 2>&1; {command}")).stdout;
            assert_eq!(words(&printed), words(shown), "{}: {command}", page.display());
            commands += 1;
        }
    }
    assert!(commands > 20);
}

#[test]
fn every_help_has_examples_that_run() {
    let folder = Folder::new();
    let main = folder.run("--help", "").ok();
    let listed =
        main.split("Commands:\n").nth(1).unwrap().lines().take_while(|line| !line.is_empty());
    let commands =
        listed.filter_map(|line| line.split_whitespace().next()).filter(|name| *name != "help");
    for help in
        commands.map(|name| folder.run(&format!("{name} --help"), "").ok()).chain([main.clone()])
    {
        let examples: Vec<_> = help
            .split("Examples:\n")
            .nth(1)
            .unwrap()
            .lines()
            .take_while(|line| !line.is_empty())
            .collect();
        assert!(!examples.is_empty());
        examples.iter().for_each(|example| drop(folder.shell(example).ok()));
    }
    assert!(folder.run("man", "").ok().contains(r"\-\-not\-site"));
    assert!(folder.run("completions fish", "").ok().contains("not-site"));
}

#[test]
fn short_help_has_the_common_flags_on_about_one_screen() {
    let folder = Folder::new();
    for name in ["offsets", "fields", "params", "count", "filter", "edit", "summary", "bench"] {
        let [short, long] =
            ["-h", "--help"].map(|flag| folder.run(&format!("{name} {flag}"), "").ok());
        assert!(short.lines().count() <= 40, "{short}");
        assert!(short.contains("--from") && short.contains("Examples:"), "{short}");
        assert!(!short.contains("--max-line-bytes") && long.contains("--max-line-bytes"));
    }
}

#[test]
fn the_reference_lists_every_field_and_scheme() {
    let page = fs::read_to_string(repository("docs/fields.md")).unwrap();
    let fields = Field::TABLE.iter().map(|row| {
        format!("| `{}` | {} | {:?} | {} |\n", row.name, row.group, row.value_type, row.meaning)
    });
    let ports = Scheme::TABLE.iter().map(|row| {
        format!(
            "`{}`{}",
            row.name,
            row.default_port.map_or(String::new(), |port| format!(" {port}"))
        )
    });
    let table: String = fields.collect();
    assert!(page.contains(&table), "docs/fields.md should hold:\n{table}");
    ports.for_each(|entry| assert!(page.replace('\n', " ").contains(&entry), "{entry}"));
}

#[test]
fn every_option_is_a_flag_and_is_in_the_manual() {
    let folder = Folder::new();
    let help: String = ["offsets", "fields", "count"]
        .map(|name| folder.run(&format!("{name} --help"), "").ok())
        .concat();
    let pages = repository("docs")
        .read_dir()
        .unwrap()
        .map(|entry| fs::read_to_string(entry.unwrap().path()).unwrap());
    let manual: String = pages.collect();
    let flags_in = |text: &str| -> Vec<String> {
        text.split(|it: char| !it.is_ascii_alphanumeric() && it != '-').map(String::from).collect()
    };
    let (help, manual) = (flags_in(&help), flags_in(&manual));
    for option in Spec::OPTIONS.iter().filter(|option| option.name != "command") {
        let flag = match option.name {
            "format" => "--from".into(),
            "reading" => "--as".into(),
            "fields" => "-f".into(),
            "where" => "-w".into(),
            "threads" => "-j".into(),
            name => format!("--{}", name.replace('_', "-")),
        };
        assert!(help.contains(&flag), "no command has {flag}");
        assert!(manual.contains(&flag), "the manual lacks {flag}");
    }
}

#[test]
fn no_help_lists_what_its_command_refuses() {
    let folder = Folder::new();
    for (command, refused) in [
        ("offsets", "browser"),
        ("offsets", "--drop-tracking"),
        ("summary", "browser"),
        ("bench", "browser"),
        ("filter", "--redact"),
        ("filter", "--keep <COLUMNS>"),
        ("edit", "--links"),
    ] {
        assert!(!folder.run(&format!("{command} --help"), "").ok().contains(refused), "{command}");
        assert!(folder.run("fields --help", "").ok().contains(refused), "{refused}");
    }
}
