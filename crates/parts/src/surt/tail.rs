//! One pass that lower-cases a path and its query, and flags any further work that they need.

use urlslice_core::{ByteSet, Scan, Vectors};

pub(super) const CHUNK: usize = 64;

/// Each name of a session's identifier ends in `sid`, `nid` or `fid`.
static BEFORE_ID: ByteSet = ByteSet::of(b"snf");

pub(super) struct TailScan<'a> {
    /// The path and the query, then zeros up to a whole chunk.
    pub text: &'a mut [u8],
    pub path_length: usize,
    /// Gets the position of each `&` in the query.
    pub ampersands: &'a mut Vec<usize>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct TailFlags {
    /// In the path, a slash is followed by a slash, a dot or `(`.
    pub has_odd_segment: bool,
    pub may_have_session: bool,
}

impl Scan for TailScan<'_> {
    type Output = TailFlags;

    fn scalar(self) -> TailFlags {
        self.text.make_ascii_lowercase();
        let (path, query) = self.text.split_at(self.path_length);
        self.ampersands.extend(memchr::memchr_iter(b'&', query).map(|at| path.len() + at));
        TailFlags {
            has_odd_segment: path.windows(2).any(|two| matches!(two, [b'/', b'/' | b'.' | b'('])),
            may_have_session: query.windows(2).any(|two| two == b"id"),
        }
    }

    #[inline(always)]
    fn vector(self, vectors: impl Vectors) -> TailFlags {
        static AFTER_SLASH: ByteSet = ByteSet::of(b"/.(");
        let (mut odd, mut sessions) = (0, 0);
        let (mut slashes, mut before_ids, mut starts_of_ids) = (0_u64, 0_u64, 0_u64);
        for (index, bytes) in self.text.as_chunks_mut::<CHUNK>().0.iter_mut().enumerate() {
            *bytes = bytes.map(|byte| byte.to_ascii_lowercase());
            let (chunk, start) = (vectors.load(bytes), index * CHUNK);
            let in_query =
                u64::MAX.unbounded_shl(self.path_length.saturating_sub(start).min(CHUNK) as u32);

            odd |= following(&mut slashes, vectors.equal(chunk, b'/'))
                & vectors.members(chunk, &AFTER_SLASH)
                & !in_query;
            let is_i = following(&mut before_ids, vectors.members(chunk, &BEFORE_ID))
                & vectors.equal(chunk, b'i');
            sessions |= following(&mut starts_of_ids, is_i) & vectors.equal(chunk, b'd') & in_query;

            let mut ampersands = vectors.equal(chunk, b'&') & in_query;
            while ampersands != 0 {
                self.ampersands.push(start + ampersands.trailing_zeros() as usize);
                ampersands &= ampersands - 1;
            }
        }
        TailFlags { has_odd_segment: odd != 0, may_have_session: sessions != 0 }
    }
}

/// Shifts `mask` by one byte, carrying from `last`, the previous chunk's mask, which it updates.
#[inline(always)]
fn following(last: &mut u64, mask: u64) -> u64 {
    mask << 1 | std::mem::replace(last, mask) >> (CHUNK - 1)
}
