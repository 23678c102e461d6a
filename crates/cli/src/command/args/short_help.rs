//! `-h`, which shows of a command only what fits on about one screen.

use clap::{Arg, Command};

/// Beside a command's own flags, which have no heading.
const COMMON: [&str; 9] =
    ["where", "site", "not-site", "from", "column", "links", "output", "to", "keep"];
const COMMON_IN_EDIT: [&str; 9] = [
    "drop-tracking",
    "drop-param",
    "redact",
    "sort-params",
    "set",
    "drop",
    "from",
    "column",
    "output",
];
const EXAMPLES: usize = 2;

pub fn shortened(command: Command) -> Command {
    let common = if command.get_name() == "edit" { COMMON_IN_EDIT } else { COMMON };
    let is_rare = |flag: &Arg| {
        flag.get_help_heading().is_some()
            && flag.get_long().is_some_and(|name| !common.contains(&name))
    };
    if !command.get_arguments().any(is_rare) {
        return command;
    }
    let ending = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let examples = ending.lines().skip_while(|&line| line != "Examples:").take(1 + EXAMPLES);
    let all = if ending.starts_with("Fields:") { "all flags and fields" } else { "all flags" };
    let ending = format!("{}\n\n--help lists {all}.", Vec::from_iter(examples).join("\n"));
    command.after_help(ending).mut_args(|flag| match is_rare(&flag) {
        true => flag.hide(true),
        false if flag.get_action().takes_values() => {
            flag.help_heading(None).hide_possible_values(true)
        }
        false => flag.help_heading(None),
    })
}
