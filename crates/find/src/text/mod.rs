//! The URLs in prose, mail, chat, Markdown or code.

mod end;
mod host;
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
            let after_host = body + host::length(&text[body..], kernel);
            from = after_host;
            if matches!(text.get(after_host), Some(b'/' | b'?' | b'#')) {
                from += end::run_length(&text[after_host..], &text[..start], kernel);
            }
            let length = match end::is_delimited(&text[..start], &text[from..]) {
                true => from - body,
                false => end::without_punctuation(&text[body..from]).len(),
            };
            if length > 0 {
                each(start, &text[start..body + length]);
            }
        }
    }
}
