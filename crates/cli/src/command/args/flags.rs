//! The flags that are made from the table of options, and the spec that they give.

use clap::builder::{PossibleValue, PossibleValuesParser, ValueParser};
use clap::error::ErrorKind;
use clap::{Arg, ArgAction, ArgMatches, Args, Command, Error, FromArgMatches, ValueHint};
use serde_json::{Value, json};
use urlslice_columns::{Group, Kind, OptionInfo, Plan, Spec};

use crate::command::flag_names::flag_of;

/// The options that one command takes.
pub struct Flags(pub Spec);

/// `--keep` and `--with-source` are declared by hand, beside the flags that they interact with.
fn takes(command: &str, option: &OptionInfo) -> bool {
    let derives_fields = matches!(command, "fields" | "params" | "count" | "filter" | "edit");
    match (option.group, option.name) {
        (Group::Result, "fields") => matches!(command, "fields" | "params" | "count" | "bench"),
        (Group::Result, "template" | "unique") => command == "fields",
        (Group::Result, "unique_by" | "max_per" | "partition") => {
            matches!(command, "fields" | "filter" | "edit")
        }
        (Group::Result, "top" | "sum" | "distinct") => command == "count",
        (Group::Result, name) => name == "with_url" && command == "offsets",
        (Group::Meaning, "base_column") | (Group::Tests, _) => derives_fields,
        (Group::Meaning, "base") => derives_fields || matches!(command, "explain" | "offsets"),
        (Group::Meaning, _) => derives_fields || command == "explain",
        (Group::Rewrites, _) => derives_fields || command == "offsets",
        (Group::Input | Group::Running, name) => command != "explain" || name == "reading",
    }
}

fn heading(group: Group) -> Option<&'static str> {
    Some(match group {
        Group::Result => return None,
        Group::Meaning => "Meaning",
        Group::Rewrites => "Rewrites (in this order; --base and --as browser come before --unwrap)",
        Group::Tests => "Tests (a row must pass all; each may repeat)",
        Group::Input => "Input",
        Group::Running => "Running",
    })
}

fn flag(option: &OptionInfo) -> Arg {
    let flag = (Arg::new(option.name).long(flag_of(option.name)))
        .help(option.help.replace('`', ""))
        .help_heading(heading(option.group));
    let with_value = flag.clone().value_name(option.value_name);
    let repeated = with_value.clone().action(ArgAction::Append);
    match option.kind {
        Kind::Flag => flag.action(ArgAction::SetTrue),
        Kind::Number(least, most) => {
            with_value.value_parser(clap::value_parser!(u64).range(least..=most))
        }
        Kind::Text | Kind::Column => with_value,
        Kind::Choice(choices) => with_value.value_parser(PossibleValuesParser::new(choices())),
        Kind::Path => with_value.value_hint(ValueHint::FilePath),
        Kind::Texts | Kind::Keys => repeated,
        Kind::Names | Kind::Columns => repeated.value_delimiter(','),
        Kind::Limits => repeated.value_parser(ValueParser::new(limit)),
        Kind::Settings => repeated.value_parser(ValueParser::new(setting)),
    }
}

/// What a command line adds to the table: short flags, defaults, and help that suits one command.
fn adjusted(flag: Arg, command: &str, option: &OptionInfo) -> Arg {
    match (command, option.name) {
        ("fields", "fields") => flag.short('f').default_value(Plan::DEFAULT_FIELDS.join(",")),
        ("params", "fields") => flag.short('f').help("Fields to put in front, separated by commas"),
        ("bench", "fields") => flag.short('f').help("The fields to time, separated by commas"),
(_, "fields") => flag
            .short('f')
            .required(true)
            .help("The fields or input columns to count by, separated by commas"),
        (_, "template") => flag.conflicts_with("fields").allow_hyphen_values(true),
        (_, "log_format") => flag.allow_hyphen_values(true),
        (_, "partition") => flag.help_heading("Output"),
(_, "unique") => flag.short('u'),
        (_, "where") => flag.short('w'),
        (_, "threads") => flag.short('j'),
        (_, "kernel") => flag.env("URLSLICE_KERNEL"),
        ("explain", "reading") => flag.help_heading(None).help(
            "How to read a URL that does not start with scheme:// [default: web, or with a base reference]",
        ),
        // These are still parsed, so that they can be refused with a reason.
        ("offsets" | "summary" | "bench", "reading") => {
            let readings = ["web", "reference", "target", "browser"];
            flag.value_parser(readings.map(|name| PossibleValue::new(name).hide(name == "browser")))
                .help("How to read a URL that does not start with scheme:// [default: by format]")
        }
        ("filter", "redact") | ("edit", "links") => flag.hide(true),
        ("offsets", _) => flag.hide(matches!(option.group, Group::Meaning | Group::Rewrites)),
        _ => flag,
    }
}

/// `filter` writes whole records, so its `--keep` takes no names.
pub fn with_keep_of_filter(flag: Arg) -> Arg {
    match flag.get_id() == "keep" {
        true => flag.value_name("*").help(
            "Write whole rows, with their types, where the input's own lines cannot be written",
        ),
        false => flag,
    }
}

fn limit(text: &str) -> Result<Value, &'static str> {
    let parsed =
        text.rsplit_once('=').and_then(|(key, rows)| Some((key, rows.parse::<u64>().ok()?)));
    let (key, rows) = parsed.ok_or("write a key and a number of rows, as in domain=1000")?;
    Ok(json!([Vec::from_iter(key.split(',')), rows]))
}

fn setting(text: &str) -> Result<Value, &'static str> {
    Ok(json!(text.split_once('=').ok_or("write PART=TEXT, as in scheme=https")?))
}

/// `None` if the flag was not given, or the command has no such flag.
fn value(matches: &ArgMatches, option: &OptionInfo) -> Option<Value> {
    matches.ids().find(|id| *id == option.name)?;
    let texts = || matches.get_many::<String>(option.name).into_iter().flatten();
    Some(match option.kind {
        Kind::Flag => json!(matches.get_flag(option.name)),
        Kind::Number(..) => json!(matches.get_one::<u64>(option.name)),
        Kind::Text | Kind::Choice(_) | Kind::Path | Kind::Column => json!(texts().next()),
        Kind::Texts | Kind::Names | Kind::Columns => texts().map(|text| json!(text)).collect(),
        Kind::Keys => texts().map(|key| Value::from_iter(key.split(','))).collect(),
        Kind::Limits | Kind::Settings => matches.get_many::<Value>(option.name)?.cloned().collect(),
    })
}

impl Args for Flags {
    fn augment_args(command: Command) -> Command {
        let name = command.get_name().to_owned();
        let options = Spec::OPTIONS.iter().filter(|option| takes(&name, option));
        command.args(options.map(|option| adjusted(flag(option), &name, option)))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for Flags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, Error> {
        let mut flags = Self(Spec::default());
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), Error> {
        for option in Spec::OPTIONS {
            let set = value(matches, option).map(|value| self.0.set(option.name, value));
            set.transpose().map_err(|error| Error::raw(ErrorKind::InvalidValue, error))?;
        }
        Ok(())
    }
}
