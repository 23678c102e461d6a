//! Draws a first look at the inputs.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use indicatif::HumanCount;
use urlslice_batch::{Description, Monitor};
use urlslice_columns::{Lengths, Output, Overview, Spec, Top, summarize};

use super::account::Account;
use crate::command::args::InputArgs;
use crate::command::failure::Failure;
use crate::command::progress::Progress;
use crate::command::screen::{has_room_for_bars, shown, write_wrapped};

const BAR: Style = AnsiColor::Cyan.on_default();
const TITLE: Style = Style::new().bold();

pub fn run(spec: &Spec, args: &InputArgs, as_json: bool) -> Result<(), Failure> {
    let monitor = Monitor::default();
    let reader = spec.reader_without_rewrites()?.monitor(monitor.clone());
    let (inputs, total_bytes) = args.inputs()?;
    let progress = args.shows_progress().then(|| Progress::start(monitor, total_bytes));
    let overview = summarize(&reader, inputs)?;
    drop(progress);

    let out = &mut anstream::stdout().lock();
    if as_json {
        writeln!(out, "{}", without_controls(&overview.to_json()))?;
    } else {
        draw(&overview, out)?;
    }
    if !args.quiet {
        let mut account = Account::start();
        account.add(&overview.report, |_| false);
        account.tell_warnings();
    }
    Ok(())
}

/// JSON may hold characters that steer a terminal. Escaped, it still means the same.
fn without_controls(json: &str) -> String {
    let spelled = |character: char| match character.to_string() {
        plain if shown(plain.as_bytes()) == plain => plain,
        _ => format!("\\u{:04x}", u32::from(character)),
    };
    json.chars().map(spelled).collect()
}

fn draw(overview: &Overview, out: &mut impl Write) -> io::Result<()> {
    let input = &overview.report.input;
    for Description { format, url_column, columns, .. } in &input.descriptions {
        let place = url_column.as_ref().map(|name| format!(", with URLs in {name}"));
        let place = shown(place.unwrap_or_default().as_bytes());
        write_wrapped(out, &format!("{TITLE}format{TITLE:#}   "), &format!("{format}{place}"))?;
        if !columns.is_empty() {
            write_wrapped(
                out,
                &format!("{TITLE}columns{TITLE:#}  "),
                &shown(columns.join(", ").as_bytes()),
            )?;
        }
    }
    writeln!(out, "{TITLE}rows{TITLE:#}     {}", HumanCount(input.rows))?;
    if input.rows == 0 {
        return Ok(());
    }

    // One digit is for the mark of an estimate.
    let digits = HumanCount(input.rows.max(overview.query_keys.total)).to_string().len() + 1;
    let mut chart = Chart { out, digits, whole: input.rows };
    let oddities =
        [("null", input.null_rows), ("invalid", overview.invalid), ("escaped", overview.escaped)];
    for (label, count) in oddities {
        chart.line("", count, input.rows, label)?;
    }
    if let Some(lengths) = &overview.lengths {
        chart.lengths(lengths)?;
    }
    chart.top("schemes", "", &overview.schemes)?;
    chart.top("domains", "", &overview.domains)?;
    chart.top("extensions", "", &overview.extensions)?;
    // A row may have a key several times.
    chart.whole = overview.query_keys.total;
    let pairs = format!("  as shares of all pairs ({})", HumanCount(chart.whole));
    chart.top("query keys", &pairs, &overview.query_keys)
}

/// Lines of count, share, bar and label.
struct Chart<W> {
    out: W,
    digits: usize,
    /// What a share is of.
    whole: u64,
}

impl<W: Write> Chart<W> {
    fn lengths(&mut self, lengths: &Lengths) -> io::Result<()> {
        let Lengths { min, median, mean, p99, max, histogram, .. } = lengths;
        let sizes =
            format!("{min} to {max} bytes; median {median}, mean {mean:.1}, 99% within {p99}");
        writeln!(self.out)?;
        write_wrapped(&mut self.out, &format!("{TITLE}lengths{TITLE:#}  "), &sizes)?;
        let largest = histogram.iter().map(|&(_, count)| count).max().unwrap_or(0);
        histogram.iter().try_for_each(|(class, count)| {
            self.line("", *count, largest, &format!("{} to {}", class.start(), class.end()))
        })
    }

    fn top(&mut self, title: &str, note: &str, top: &Top) -> io::Result<()> {
        let mut heading =
            format!("{TITLE}{title}{TITLE:#}{}", if top.total == 0 { "  none" } else { note });
        let mark = if top.max_error > 0 { "~" } else { "" };
        if top.max_error > 0 {
            heading += &format!(
                "  estimated: any count may be up to {} too low",
                HumanCount(top.max_error)
            );
        }
        writeln!(self.out)?;
        write_wrapped(&mut self.out, "", &heading)?;
        let largest = top.values.first().map_or(0, |&(_, count)| count);
        top.values.iter().try_for_each(|(value, count)| {
            let label = if value.is_empty() { "(empty)".into() } else { shown(value.as_bytes()) };
            self.line(mark, *count, largest, &label)
        })
    }

    /// A count of `largest` fills the bar.
    fn line(&mut self, mark: &str, count: u64, largest: u64, label: &str) -> io::Result<()> {
        let bar =
            if has_room_for_bars() { Output::chart_bar(count, largest) } else { String::new() };
        let share = 100.0 * count as f64 / self.whole as f64;
        let (count, digits) = (format!("{mark}{}", HumanCount(count)), self.digits);
        write_wrapped(
            &mut self.out,
            &format!(" {count:>digits$}  {share:5.1}% {BAR}{bar}{BAR:#}  "),
            label,
        )
    }
}
