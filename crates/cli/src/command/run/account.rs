//! What the user is told at the end of one run, or of one for each input.

use std::path::Path;
use std::time::Instant;

use indicatif::HumanCount;
use urlslice_batch::Description;
use urlslice_columns::Report;
use urlslice_core::Kernel;

use crate::command::failure::{tell, with_flags};

/// Shards tend to draw the same warnings, each under its own name.
const MAX_WARNINGS: usize = 30;

/// What has become of some inputs' rows.
#[derive(Clone, Default)]
pub struct Counts {
    pub rows: u64,
    pub malformed: u64,
    pub written: u64,
    /// By the names of the rules.
    pub dropped: Vec<(String, u64)>,
}

impl Counts {
    pub fn of(report: &Report) -> Self {
        let Report { input, written, dropped, .. } = report;
        Self {
            rows: input.rows,
            malformed: input.malformed,
            written: *written,
            dropped: dropped.clone(),
        }
    }

    fn add(&mut self, more: &Self) {
        self.rows += more.rows;
        self.malformed += more.malformed;
        self.written += more.written;
        for (name, rows) in &more.dropped {
            match self.dropped.iter_mut().find(|(known, _)| known == name) {
                Some((_, total)) => *total += rows,
                None => self.dropped.push((name.clone(), *rows)),
            }
        }
    }
}

pub struct Account {
    start: Instant,
    /// Those of the whole job, of which earlier runs may have done a part.
    counts: Counts,
    done_inputs: usize,
    done_rows: u64,
    /// Inputs that their folders' names have ruled out.
    pub unopened: usize,
    formats: Vec<String>,
    warnings: Vec<String>,
}

impl Account {
    pub fn start() -> Self {
        let (counts, done_inputs, done_rows, unopened, formats, warnings) = Default::default();
        Self { start: Instant::now(), counts, done_inputs, done_rows, unopened, formats, warnings }
    }

    /// For an input that an earlier run has done.
    pub fn add_done(&mut self, counts: &Counts) {
        self.counts.add(counts);
        (self.done_inputs, self.done_rows) = (self.done_inputs + 1, self.done_rows + counts.rows);
    }

    pub fn add(&mut self, report: &Report, drops_columns: impl Fn(&Description) -> bool) {
        self.add_of_input(None, report, drops_columns);
    }

    /// A warning that starts with a count gets the input's name, since it counts that input alone.
    pub fn add_of_input(
        &mut self,
        name: Option<&Path>,
        report: &Report,
        drops_columns: impl Fn(&Description) -> bool,
    ) {
        self.counts.add(&Counts::of(report));
        for warning in report.warnings() {
            let examples = warning.examples.iter().map(|example| example.message());
            examples.for_each(|message| self.warn(with_flags(&message)));
            let text = with_flags(&warning.message);
            self.warn(
                match name.filter(|_| text.starts_with(|first: char| first.is_ascii_digit())) {
                    Some(name) if !text.starts_with(&*name.to_string_lossy()) => {
                        format!("{}: {text}", name.display())
                    }
                    _ => text,
                },
            );
        }
        for input in &report.input.descriptions {
            if drops_columns(input) {
                self.warn(
                    "the input's other columns are not written; --keep '*' writes whole rows"
                        .into(),
                );
            }
            let column = input.url_column.as_ref().map(|column| format!(", column {column}"));
            add_once(
                &mut self.formats,
                format!("format {}{}", input.format, column.unwrap_or_default()),
            );
        }
    }

    pub fn tell_warnings(&self) {
        self.warnings.iter().take(MAX_WARNINGS).for_each(tell);
        if self.warnings.len() > MAX_WARNINGS {
            tell(format_args!(
                "there are more warnings; in all, {} records were malformed",
                self.counts.malformed
            ));
        }
    }

    pub fn tell_stats(&self, bytes: u64, kernel: Kernel) {
        self.formats.iter().for_each(tell);
        let (Counts { rows, malformed, written, dropped }, seconds) =
            (&self.counts, self.start.elapsed().as_secs_f64());
        for (inputs, fate) in [
            (self.unopened, "ruled out by their folders"),
            (self.done_inputs, "done by an earlier run"),
        ] {
            if inputs > 0 {
                tell(format_args!("inputs {fate}: {inputs}"));
            }
        }
        dropped.iter().for_each(|(rule, rows)| tell(format_args!("{rows} dropped by {rule}")));
        tell(format_args!("{written} written"));
        tell(format_args!(
            "{rows} rows, {malformed} malformed, {bytes} bytes in {seconds:.3} s ({} URLs/s, {:.1} MB/s), kernel {kernel}",
            HumanCount(((rows - self.done_rows) as f64 / seconds) as u64),
            bytes as f64 / seconds / 1e6,
        ));
    }

    pub fn warn(&mut self, text: String) {
        if self.warnings.len() <= MAX_WARNINGS {
            add_once(&mut self.warnings, text);
        }
    }
}

fn add_once(lines: &mut Vec<String>, line: String) {
    if !lines.contains(&line) {
        lines.push(line);
    }
}
