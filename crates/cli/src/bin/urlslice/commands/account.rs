//! What the user is told at the end of one run, or of one for each input.

use std::time::Instant;

use indicatif::HumanCount;
use urlslice_batch::Description;
use urlslice_columns::Report;
use urlslice_core::Kernel;

use crate::failure::{tell, with_flags};

/// Shards tend to draw the same warnings, each under its own name.
const MAX_WARNINGS: usize = 30;

pub struct Account {
    start: Instant,
    rows: u64,
    malformed: u64,
    formats: Vec<String>,
    warnings: Vec<String>,
}

impl Account {
    pub fn start() -> Self {
        Self {
            start: Instant::now(),
            rows: 0,
            malformed: 0,
            formats: Vec::new(),
            warnings: Vec::new(),
        }
    }

    pub fn add(&mut self, report: &Report, drops_columns: impl Fn(&Description) -> bool) {
        self.rows += report.input.rows;
        self.malformed += report.input.malformed;
        for warning in report.warnings() {
            let examples = warning.examples.iter().map(|example| example.message());
            examples.chain([warning.message]).for_each(|message| self.warn(with_flags(&message)));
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
                self.malformed
            ));
        }
    }

    pub fn tell_stats(&self, bytes: u64, kernel: Kernel) {
        self.formats.iter().for_each(tell);
        let (Self { rows, malformed, .. }, seconds) = (self, self.start.elapsed().as_secs_f64());
        tell(format_args!(
            "{rows} rows, {malformed} malformed, {bytes} bytes in {seconds:.3} s ({} URLs/s, {:.1} MB/s), kernel {kernel}",
            HumanCount((*rows as f64 / seconds) as u64),
            bytes as f64 / seconds / 1e6,
        ));
    }

    fn warn(&mut self, text: String) {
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
