//! The one pass: each worker adds up its own blocks, and the sums are merged at the end.

use std::ops::ControlFlow;

use urlslice_batch::{Block, Input, Reader};
use urlslice_core::Kernel;
use urlslice_parts::{Charset, Extractor, Field, Value};

use super::frequent::Frequent;
use super::lengths::LengthCounts;
use super::overview::Overview;
use super::query_keys::for_each_key;
use crate::data::escape;
use crate::error::Error;
use crate::report::Report;

/// Takes a first look at `inputs`, in one pass and flat memory.
///
/// ```
/// use urlslice_batch::{Input, Reader};
///
/// let input = Input::bytes("links", "https://a.example.org/x.pdf\nhttp://example.org/a b\n");
/// let overview = urlslice_columns::summarize(&Reader::new(), [input])?;
/// assert_eq!((overview.report.input.rows, overview.invalid), (2, 1));
/// assert_eq!(overview.domains.values, [("example.org".to_owned(), 2)]);
/// # Ok::<(), urlslice_columns::Error>(())
/// ```
///
/// # Errors
/// If an input fails.
pub fn summarize(
    reader: &Reader,
    inputs: impl IntoIterator<Item = Input>,
) -> Result<Overview, Error> {
    let reader = reader.clone().heads_only(false).in_any_order();
    #[cfg(feature = "arrays")]
    let reader = crate::input::with_columnar(reader);
    let (input, surveys) =
        reader.run_with(inputs, Survey::default, Survey::add, |()| ControlFlow::Continue(()))?;
    let all = surveys.into_iter().reduce(Survey::merged).unwrap_or_default();

    let as_written = |value: &[u8]| escape::utf8(value).into_owned();
    let decoded = |key: &[u8]| Charset::Auto.decode_query(key, &mut Vec::new()).to_owned();
    Ok(Overview {
        report: Report { input, ..Report::default() },
        invalid: all.invalid,
        escaped: all.escaped,
        lengths: all.lengths.finish(),
        schemes: all.schemes.top(|scheme| as_written(scheme).to_ascii_lowercase()),
        domains: all.domains.top(as_written),
        extensions: all.extensions.top(as_written),
        query_keys: all.query_keys.top(decoded),
    })
}

#[derive(Default)]
struct Survey {
    extractor: Extractor,
    kernel: Kernel,
    invalid: u64,
    escaped: u64,
    lengths: LengthCounts,
    schemes: Frequent,
    domains: Frequent,
    extensions: Frequent,
    query_keys: Frequent,
}

impl Survey {
    fn add(&mut self, block: &Block<'_>) {
        let (text, columns) = (block.text(), block.columns());
        self.escaped += columns.escaped().iter().filter(|&&is_escaped| is_escaped).count() as u64;
        self.extractor.for_each_value(&Field::Domain, text, columns, |domain| {
            if let Value::Text(domain) = domain {
                self.domains.push(domain, text);
            }
        });

        let mut rows = 0..;
        self.extractor.for_each_value(&Field::Valid, text, columns, |valid| {
            let has_url = rows.next().is_some_and(|row| block.has_url(row));
            self.invalid += u64::from(has_url && valid == Value::Boolean(false));
        });
        self.extractor.for_each_value(&Field::Extension, text, columns, |extension| {
            if let Value::Text(extension) = extension {
                self.extensions.push(extension, text);
            }
        });

        // Nearly every URL has one of these two, so they skip the table.
        let (mut http, mut https) = (0, 0);
        for (row, url) in (0..).zip(columns.rows(text)) {
            if !block.has_url(row) {
                continue;
            }
            self.lengths.add(url.text().len() as u32, 1);
            match url.scheme() {
                Some(b"http") => http += 1,
                Some(b"https") => https += 1,
                Some(scheme) => self.schemes.add(scheme, 1),
                None => {}
            }
            if let Some(query) = url.query() {
                for_each_key(
                    query,
                    self.kernel,
                    #[inline(always)]
                    |key| self.query_keys.push(key, text),
                );
            }
        }
        self.domains.flush();
        self.extensions.flush();
        self.query_keys.flush();
        for (scheme, count) in [("http", http), ("https", https)] {
            if count > 0 {
                self.schemes.add(scheme.as_bytes(), count);
            }
        }
    }

    fn merged(mut self, other: Self) -> Self {
        self.invalid += other.invalid;
        self.escaped += other.escaped;
        self.lengths.merge(&other.lengths);
        self.schemes.merge(&other.schemes);
        self.domains.merge(&other.domains);
        self.extensions.merge(&other.extensions);
        self.query_keys.merge(&other.query_keys);
        self
    }
}
