//! Finds scheme and host, with one URL in each vector lane.
//!
//! Nearly every URL is `http://`, `https://` or nothing, then a short host with no userinfo or
//! port, or no host. Those are recognised from bit masks alone. The grammar takes the rest.
//!
//! The masks cover the 32 bytes after the prefix. Only each one's first bit matters:
//!
//! ```text
//!            https://a.org/b:c    a.org/b    img/a.png    http://a.org:80/
//! slashes            .....1...    .....1.    ...1.....           ........1
//! dots               .1.......    .1.....    .....1...           .1.......
//! special            .......1.    .......    .........           .....1...
//!                    a host       bare host  a path              declined
//! ```

use std::ops::Range;

use super::search::ChunkSearch;
use super::tails;
use super::tile::{MAX_LANES, TILE, TINY, lane_groups, tile_mut};
use crate::cuts::Head;
use crate::isa::{CHUNK, HALF, Isa, Lanes, Reach, Window, first_bits};
use crate::options::Options;
use crate::scalar::WordSearch;
use crate::{Columns, Reading, grammar};

/// Stands in for bytes too near the end of the buffer to load, so that their URL is declined.
const UNREADABLE: &[u8; HALF] = &[b'@'; HALF];

/// The bytes that make an authority more than a name.
const SPECIAL: [u8; 3] = *b":@[";

/// If tails are skipped, `path_end` does not show a `?` or `#` that ends the host. Such a URL is
/// declined too.
const SPECIAL_OR_TAIL: [u8; 5] = *b":@[?#";

/// Dots are sought if more than one row in this many has no prefix.
const ROWS_PER_BARE_HOST: usize = 64;

/// Rows whose hosts are classified in one turn of the loop, two to a chunk.
const ROWS_PER_TURN: usize = 4;

/// A bit for each row of a tile.
type RowBits = [u64; TILE / WORD_BITS];
const WORD_BITS: usize = u64::BITS as usize;

/// What is known of a tile's URLs, one array for each fact.
#[repr(C, align(64))]
pub(super) struct Probes {
    /// The first eight bytes.
    first_words: [[u32; 2]; TILE],
    /// Where the host would start, in the buffer.
    host_position: [u32; TILE],
    // Masks of the 32 bytes from there, for two rows in each entry.
    slashes: [u64; TILE / 2],
    dots: [u64; TILE / 2],
    special: [u64; TILE / 2],
}

/// `columns` must have room for a whole tile from the first of `rows`.
#[inline(always)]
pub(super) fn of_tile(
    isa: impl Isa,
    text: &[u8],
    rows: Range<usize>,
    options: Options,
    probes: &mut Probes,
    columns: &mut Columns,
) {
    let Options { reading, heads_only, .. } = options;
    let unprefixed = probes.find_prefixes(isa, text, rows.clone(), columns);
    // Only bare hosts need dots. If there can be just a few, the grammar is cheaper.
    let seeks_dots = reading == Reading::Web && unprefixed > rows.len() / ROWS_PER_BARE_HOST;
    match (seeks_dots, heads_only) {
        (false, false) => probes.classify_hosts::<false, _>(isa, text, rows.len(), SPECIAL),
        (true, false) => probes.classify_hosts::<true, _>(isa, text, rows.len(), SPECIAL),
        (false, true) => probes.classify_hosts::<false, _>(isa, text, rows.len(), SPECIAL_OR_TAIL),
        (true, true) => probes.classify_hosts::<true, _>(isa, text, rows.len(), SPECIAL_OR_TAIL),
    }
    let declined = probes.find_hosts(isa, rows.clone(), reading, seeks_dots, columns);

    for (word, mut declined) in declined.into_iter().enumerate() {
        while declined != 0 {
            let row = rows.start + word * WORD_BITS + declined.trailing_zeros() as usize;
            if row >= rows.end {
                return;
            }
            let range = columns.url_range(row);
            let url = &text[range.clone()];
            let path_end = if heads_only {
                tails::of_url(Window::at(isa, text, range.clone()), text, range.clone()).path_end
            } else {
                columns.path_end[row] as usize
            };
            let prefix = columns.host_start[row] as usize;
            let head = if let Some(head) = longer_head(isa, text, range.start, prefix, path_end) {
                head
            } else if url.len() < TINY {
                grammar::head(WordSearch, url, path_end, reading)
            } else {
                grammar::head(ChunkSearch { isa, text }, url, path_end, reading)
            };
            columns.set_head(row, head);
            declined &= declined - 1;
        }
    }
}

/// The commonest of the declined heads: `http://` or `https://`, which are the `prefix`, and then a
/// long host or one with a port.
#[inline(always)]
fn longer_head(
    isa: impl Isa,
    text: &[u8],
    start: usize,
    prefix: usize,
    path_end: usize,
) -> Option<Head> {
    let chunk = isa.load(text[start + prefix..].first_chunk()?);
    let authority = (isa.equal(chunk, b'/').trailing_zeros() as usize).min(path_end - prefix);
    let host = (isa.equal(chunk, b':').trailing_zeros() as usize).min(authority);
    let has_more = isa.any_of(chunk, *b"@[") & first_bits(authority) != 0;
    (prefix > 0 && authority < CHUNK && !has_more).then(|| Head {
        scheme_end: prefix - "://".len(),
        authority_start: prefix,
        host_start: prefix,
        host_end: prefix + host,
        path_start: prefix + authority,
    })
}

impl Probes {
    #[inline(always)]
    pub fn new() -> Self {
        Self {
            first_words: [[0; 2]; TILE],
            host_position: [0; TILE],
            slashes: [0; TILE / 2],
            dots: [0; TILE / 2],
            special: [0; TILE / 2],
        }
    }

    /// Writes the cuts that follow from a leading `http://` or `https://`, or zeros. Returns
    /// roughly how many rows have neither.
    #[inline(always)]
    fn find_prefixes<I: Isa>(
        &mut self,
        isa: I,
        text: &[u8],
        rows: Range<usize>,
        columns: &mut Columns,
    ) -> usize {
        let offsets = &*tile_mut(&mut columns.offset, rows.start);
        let reach = Reach::<8>::new(text);
        let words = self.first_words.as_chunks_mut::<MAX_LANES>().0.iter_mut();
        let groups = words.zip(offsets.as_chunks::<MAX_LANES>().0);
        for (words, offsets) in groups.take(rows.len().div_ceil(MAX_LANES)) {
            for (word, &offset) in words.iter_mut().zip(offsets) {
                *word = bytemuck::cast(reach.read(offset));
            }
        }

        let path_ends = &*tile_mut(&mut columns.path_end, rows.start);
        let scheme_ends = tile_mut(&mut columns.scheme_end, rows.start);
        let authority_starts = tile_mut(&mut columns.authority_start, rows.start);
        let host_starts = tile_mut(&mut columns.host_start, rows.start);
        let mut prefixed = 0;
        let word = |bytes: &[u8; 4]| u32::from_ne_bytes(*bytes);
        for at in lane_groups::<I>(rows.len()) {
            //     low     high
            //     http    s://    the prefix has 8 bytes
            //     http    ://a    it has 7, and the last byte is masked off
            let [low, high] = Lanes::load_pairs(isa, &self.first_words, at);
            let is_https = high.is(word(b"s://"));
            let is_http = (high & word(b"\xff\xff\xff\0")).is(word(b"://\0"));
            let length = (is_https & 1) + "http://".len() as u32;
            // The eight bytes may run on into the next URL.
            let fits = length.at_most(Lanes::load(isa, path_ends, at));
            let has_prefix = low.is(word(b"http")) & (is_https | is_http) & fits;
            let prefix = length & has_prefix;

            ((length - "://".len() as u32) & has_prefix).store(scheme_ends, at);
            prefix.store(authority_starts, at);
            prefix.store(host_starts, at);
            (Lanes::load(isa, offsets, at) + prefix).store(&mut self.host_position, at);
            prefixed += has_prefix.bits().count_ones() as usize;
        }
        rows.len().saturating_sub(prefixed)
    }

    /// Fills the masks of the bytes at which each host would start.
    #[inline(always)]
    fn classify_hosts<const DOTS: bool, const N: usize>(
        &mut self,
        isa: impl Isa,
        text: &[u8],
        rows: usize,
        special: [u8; N],
    ) {
        let reach = Reach::new(text);
        let pairs = ROWS_PER_TURN / 2;
        for turn in 0..rows.min(TILE).div_ceil(ROWS_PER_TURN) {
            for pair in pairs * turn..pairs * turn + pairs {
                let low = reach.get(self.host_position[2 * pair]).unwrap_or(UNREADABLE);
                let high = reach.get(self.host_position[2 * pair + 1]).unwrap_or(UNREADABLE);
                let chunk = isa.load_halves(low, high);
                self.slashes[pair] = isa.equal(chunk, b'/');
                if DOTS {
                    self.dots[pair] = isa.equal(chunk, b'.');
                }
                self.special[pair] = isa.any_of(chunk, special);
            }
        }
    }

    /// Writes where hosts end and paths start, and returns a bit for each row that is in doubt.
    #[inline(always)]
    fn find_hosts<I: Isa>(
        &self,
        isa: I,
        rows: Range<usize>,
        reading: Reading,
        seeks_dots: bool,
        columns: &mut Columns,
    ) -> RowBits {
        let prefixes = &*tile_mut(&mut columns.host_start, rows.start);
        let path_ends = &*tile_mut(&mut columns.path_end, rows.start);
        let host_ends = tile_mut(&mut columns.host_end, rows.start);
        let path_starts = tile_mut(&mut columns.path_start, rows.start);
        let is_web = Lanes::all_if(isa, reading == Reading::Web);
        let is_target = Lanes::all_if(isa, reading == Reading::Target);
        let knows_dots = Lanes::all_if(isa, seeks_dots);

        let mut declined = RowBits::default();
        for at in lane_groups::<I>(rows.len()) {
            let slashes = Lanes::load(isa, bytemuck::cast_slice(&self.slashes), at);
            // Where the first of each is, or at least 32 if there is none.
            let dot = Lanes::load(isa, bytemuck::cast_slice(&self.dots), at).trailing_zeros();
            let special =
                Lanes::load(isa, bytemuck::cast_slice(&self.special), at).trailing_zeros();
            let prefix = Lanes::load(isa, prefixes, at);

            // The length of what may be a host: up to the first slash, or the path's end.
            let segment = slashes.trailing_zeros().min(Lanes::load(isa, path_ends, at) - prefix);
            // It ends within the 32 bytes, and holds no `:`, `@` or `[`.
            let is_plain = segment.at_most(special.min(Lanes::splat(isa, HALF as u32 - 1)));
            // It has a dot, but not as its first byte: `a.org`, unlike `../a` or `img/a.png`.
            let is_bare_host = knows_dots & !dot.is(0) & !segment.at_most(dot);
            // After a prefix, anything is a host.
            let has_host = !prefix.is(0) | is_bare_host;
            // The one bare host without a dot. The grammar checks its letters.
            let may_be_localhost = segment.is("localhost".len() as u32);
            // Unless `has_host` says so, it is no bare host: the reading has none, it is empty, or
            // it lacks the dot.
            let is_no_name = !is_web | segment.is(0) | (knows_dots & !may_be_localhost);
            // A leading `//` opens an authority, except in a request target.
            let has_two_slashes = (slashes & 0b11).is(0b11);
            let is_path = is_no_name & (is_target | !has_two_slashes);

            // Without a host, the path starts at 0.
            let path_start = (prefix + segment) & has_host;
            path_start.store(host_ends, at);
            path_start.store(path_starts, at);
            // The grammar overwrites the cuts of every other row.
            let is_settled = is_plain & (has_host | is_path);
            declined[at / WORD_BITS] |= u64::from((!is_settled).bits()) << (at % WORD_BITS);
        }
        declined
    }
}
