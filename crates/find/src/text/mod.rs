//! The URLs in prose, mail, chat, Markdown or code.

mod end;
mod marks;
mod start;

use marks::MarkScan;
use urlslice_core::Kernel;

pub struct TextFinder {
    kernel: Kernel,
    seeks_defanged: bool,
    marks: Vec<usize>,
}

impl TextFinder {
    pub fn new(kernel: Kernel, seeks_defanged: bool) -> Self {
        Self { kernel, seeks_defanged, marks: Vec::new() }
    }

    /// Calls `each` with every URL's position and bytes. No byte is read more than a few times.
    #[inline]
    pub fn for_each<'t>(&mut self, text: &'t [u8], mut each: impl FnMut(usize, &'t [u8])) {
        let Self { kernel, seeks_defanged, ref mut marks } = *self;
        marks.clear();
        kernel.scan(MarkScan { text, seeks_defanged, out: marks });
        // Where the last URL ended.
        let mut from = 0;
        for &mark in &*marks {
            let (before, after) = text.split_at(mark + 1);
            let opening =
                before.get(from..).and_then(|before| start::of(before, after, seeks_defanged));
            let Some((start, more)) = opening else { continue };
            let (start, body) = (from + start, mark + 1 + more);
            let quote = start.checked_sub(1).map(|before| text[before]);
            let rest = &text[body..];
            let rest = &rest[..end::of_bare_host(rest, kernel).unwrap_or(rest.len())];
            from = body + end::run_length(rest, quote, kernel);
            let length = end::without_punctuation(&text[body..from]).len();
            if length > 0 {
                each(start, &text[start..body + length]);
            }
        }
    }
}
