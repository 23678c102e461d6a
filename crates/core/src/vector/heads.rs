//! Finds scheme and host.
//!
//! Nearly every URL is `http://`, `https://` or nothing, then a short host with no userinfo or
//! port, or no host. [`Probe`] recognises those from bit masks alone, in arithmetic that the
//! compiler spreads over vector lanes. The grammar takes the rest.

use std::ops::Range;

use super::search::Blocks;
use super::{TILE, bytes_at};
use crate::cuts::Head;
use crate::isa::{BLOCK, HALF, Isa, Window};
use crate::kernel::Task;
use crate::{Columns, Reading, grammar};

/// Bytes that make an authority more than a host.
const ODD: [u8; 2] = *b":@";

/// Stands in for bytes too near the end of the buffer to load, so that their URL is declined.
const UNREADABLE: &[u8; HALF] = &[b'@'; HALF];

/// Loops run over whole groups of rows, which leaves the compiler no remainder to handle.
const LANES: usize = 16;

/// The length of the `http://` or `https://` that these eight bytes start with, or 0.
#[inline(always)]
fn prefix_length([low, high]: [u32; 2], path_end: u32) -> u32 {
    let is_secure = high == u32::from_le_bytes(*b"s://");
    let is_plain = high << 8 == u32::from_le_bytes(*b"\0://");
    let length = 7 + u32::from(is_secure);
    let is_prefix = (low == u32::from_le_bytes(*b"http")) & (is_secure | is_plain);
    if is_prefix & (length <= path_end) { length } else { 0 }
}

#[inline(always)]
fn first_words(text: &[u8], start: u32) -> [u32; 2] {
    bytes_at::<8>(text, start).map_or([0; 2], |bytes| bytemuck::cast(*bytes))
}

/// What is known of a URL: its prefix, and masks of the 32 bytes after it.
#[derive(Clone, Copy)]
struct Probe {
    prefix: u32,
    path_end: u32,
    slashes: u32,
    dots: u32,
    odd: u32,
}

impl Probe {
    /// Where the path starts, and whether that is certain.
    #[inline(always)]
    fn path_start(self, reading: Reading) -> (u32, bool) {
        let remaining = self.path_end.wrapping_sub(self.prefix);
        let ends = self.slashes | if remaining < 32 { 1 << (remaining & 31) } else { 0 };
        let end = ends & ends.wrapping_neg();
        let segment = end.wrapping_sub(1);
        let is_plain = (end != 0) & (self.odd & segment == 0);

        let is_web = reading == Reading::Web;
        let is_bare_host = is_web & (self.dots & segment != 0) & (self.dots & 1 == 0);
        let has_host = (self.prefix != 0) | is_bare_host;
        let is_network_path = (reading != Reading::Target) & (self.slashes & 3 == 3);
        // In the web reading a segment with no dot may still be `localhost` or `[...]`.
        let is_path = !is_network_path & (!is_web | (segment == 0));

        // Few instruction sets count zeros in lanes, but all convert to floating point.
        let host_length = (((end as i32 as f32).to_bits() >> 23) & 0xff).wrapping_sub(127);
        let path_start = if has_host { self.prefix.wrapping_add(host_length) } else { 0 };
        (path_start, is_plain & (has_host | is_path))
    }
}

/// The probes of a tile, one array for each member.
#[repr(C, align(64))]
pub(super) struct Probes {
    first_words: [[u32; 2]; TILE],
    prefix: [u32; TILE],
    host_position: [u32; TILE],
    slashes: [u32; TILE],
    dots: [u32; TILE],
    odd: [u32; TILE],
    declined: [u8; TILE],
}

impl Probes {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            first_words: [[0; 2]; TILE],
            prefix: [0; TILE],
            host_position: [0; TILE],
            slashes: [0; TILE],
            dots: [0; TILE],
            odd: [0; TILE],
            declined: [0; TILE],
        }
    }

    #[inline(always)]
    fn find_prefixes(&mut self, text: &[u8], offsets: &[u32], path_ends: &[u32]) {
        for (words, offsets) in
            self.first_words.as_chunks_mut::<4>().0.iter_mut().zip(offsets.as_chunks::<4>().0)
        {
            for lane in 0..4 {
                words[lane] = first_words(text, offsets[lane]);
            }
        }
        for (row, (&offset, &path_end)) in offsets.iter().zip(path_ends).take(TILE).enumerate() {
            self.prefix[row] = prefix_length(self.first_words[row], path_end);
            self.host_position[row] = offset.wrapping_add(self.prefix[row]);
        }
    }

    /// Classifies two hosts in each block.
    #[inline(always)]
    fn find_masks(&mut self, isa: impl Isa, text: &[u8], rows: usize) {
        let halves = |mask: u64| [mask as u32, (mask >> 32) as u32];
        for row in (0..rows.min(TILE) / 2).map(|pair| 2 * pair) {
            let low = bytes_at(text, self.host_position[row]).unwrap_or(UNREADABLE);
            let high = bytes_at(text, self.host_position[row + 1]).unwrap_or(UNREADABLE);
            let block = isa.load_halves(low, high);
            self.slashes[row..row + 2]
                .copy_from_slice(bytemuck::cast_slice(&[isa.equal(block, b'/')]));
            self.dots[row..row + 2]
                .copy_from_slice(bytemuck::cast_slice(&[isa.equal(block, b'.')]));
            self.odd[row..row + 2].copy_from_slice(bytemuck::cast_slice(&[isa.any_of(block, ODD)]));
        }
        let _ = halves;
    }

    #[inline(always)]
    fn decide(&mut self, path_ends: &[u32], reading: Reading, path_starts: &mut [u32]) {
        for (row, (&path_end, out)) in path_ends.iter().zip(path_starts).take(TILE).enumerate() {
            let (prefix, slashes) = (self.prefix[row], self.slashes[row]);
            let probe =
                Probe { prefix, path_end, slashes, dots: self.dots[row], odd: self.odd[row] };
            let (path_start, is_certain) = probe.path_start(reading);
            *out = path_start;
            self.declined[row] = u8::from(!is_certain);
        }
    }
}

/// `columns` must have room for a group of rows after `rows`; their heads become rubbish.
#[inline(always)]
pub(super) fn of_tile(
    isa: impl Isa,
    text: &[u8],
    rows: Range<usize>,
    reading: Reading,
    probes: &mut Probes,
    columns: &mut Columns,
) {
    let count = rows.len().next_multiple_of(LANES);
    let padded = rows.start..rows.start + count;
    let path_ends = &columns.path_end[padded.clone()];
    probes.find_prefixes(text, &columns.offset[padded.clone()], path_ends);
    probes.find_masks(isa, text, count);
    probes.decide(path_ends, reading, &mut columns.path_start[padded.clone()]);

    let prefixes = &probes.prefix[..count];
    for (scheme_end, prefix) in columns.scheme_end[padded.clone()].iter_mut().zip(prefixes) {
        *scheme_end = prefix.saturating_sub(3);
    }
    columns.authority_start[padded.clone()].copy_from_slice(prefixes);
    columns.host_start[padded.clone()].copy_from_slice(prefixes);
    columns.host_end[padded.clone()].copy_from_slice(&columns.path_start[padded]);

    for (flags, first) in probes.declined.as_chunks().0.iter().zip(rows.clone().step_by(BLOCK)) {
        let mut declined = Window::new(isa, isa.load(flags), rows.end - first).equal(1);
        while declined != 0 {
            let row = first + declined.trailing_zeros() as usize;
            let (url, path_end) = (columns.url_range(row), columns.path_end[row] as usize);
            columns.set_head(row, ByGrammar { text, url, path_end, reading }.vector(isa));
            declined &= declined - 1;
        }
    }
}

/// The head of one URL, whose first bytes are in `window`.
#[inline(always)]
pub(super) fn of_url<I: Isa>(
    window: Window<I>,
    url: &[u8],
    path_end: usize,
    reading: Reading,
) -> Head {
    let near_end = path_end.min(BLOCK) as u32;
    let prefix = prefix_length(first_words(url, 0), near_end);
    let probe = Probe {
        prefix,
        path_end: near_end,
        slashes: (window.equal(b'/') >> prefix) as u32,
        dots: (window.equal(b'.') >> prefix) as u32,
        odd: (window.any_of(ODD) >> prefix) as u32,
    };
    let (path_start, is_certain) = probe.path_start(reading);
    if !is_certain {
        return window.isa.run(ByGrammar { text: url, url: 0..url.len(), path_end, reading });
    }
    let (prefix, path_start) = (prefix as usize, path_start as usize);
    Head {
        scheme_end: prefix.saturating_sub(3),
        authority_start: prefix,
        host_start: prefix,
        host_end: path_start,
        path_start,
    }
}

struct ByGrammar<'a> {
    text: &'a [u8],
    url: Range<usize>,
    path_end: usize,
    reading: Reading,
}

impl Task for ByGrammar<'_> {
    type Output = Head;

    fn scalar(self) -> Head {
        unreachable!()
    }

    #[inline(always)]
    fn vector(self, isa: impl Isa) -> Head {
        let Self { text, url, path_end, reading } = self;
        let url = &text[url];
        grammar::head(Blocks { isa, text }, &url[..path_end], path_end == url.len(), reading)
    }
}
