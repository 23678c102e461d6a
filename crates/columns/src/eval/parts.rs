//! Where the raw fields of all rows lie.
//!
//! This is `Cuts::range` again, as one loop for each part over 32-bit slices, which vectorises.

use urlslice_core::{Columns, Part};

use crate::data::Span;

pub(crate) fn of_urls(columns: &Columns) -> Vec<Span> {
    let rows = columns.offset().iter().zip(columns.length());
    rows.map(|(&offset, &length)| Span::when(true, offset, length)).collect()
}

pub(crate) fn of_part(columns: &Columns, part: Part) -> Vec<Span> {
    let between = |from: &[u32], to: &[u32], before: u32, after: u32| {
        // A part that has a delimiter is present if there is room for that.
        let delimiters = before + after;
        let rows = columns.offset().iter().zip(from).zip(to);
        rows.map(|((&offset, &from), &to)| {
            Span::when(
                to - from >= delimiters,
                offset + from + before,
                (to - from).wrapping_sub(delimiters),
            )
        })
        .collect()
    };
    match part {
        Part::Scheme => {
            let rows = columns.offset().iter().zip(columns.scheme_end());
            rows.map(|(&offset, &end)| Span::when(end > 0, offset, end)).collect()
        }
        Part::Userinfo => between(columns.authority_start(), columns.host_start(), 0, 1),
        Part::Host => {
            let host = columns.offset().iter().zip(columns.host_start()).zip(columns.host_end());
            let rows = host.zip(columns.scheme_end()).zip(columns.path_start());
            rows.map(|((((&offset, &start), &end), &scheme_end), &path_start)| {
                Span::when(
                    path_start > scheme_end + u32::from(scheme_end > 0),
                    offset + start,
                    end - start,
                )
            })
            .collect()
        }
        Part::Port => between(columns.host_end(), columns.path_start(), 1, 0),
        Part::Path => between(columns.path_start(), columns.path_end(), 0, 0),
        Part::Query => between(columns.path_end(), columns.query_end(), 1, 0),
        Part::Fragment => between(columns.query_end(), columns.length(), 1, 0),
        _ => columns.ranges(part).map(Span::new).collect(),
    }
}
