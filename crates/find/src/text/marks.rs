//! Finds the *marks* in a text, which are candidates for URLs: the last byte of `://` or `www.`.

use urlslice_core::{ByteSet, Scan, Vectors};

const CHUNK: usize = 64;

static LETTER_W: ByteSet = ByteSet::of(b"wW");
static CLOSING_BRACKETS: ByteSet = ByteSet::of(b")]}");

/// Appends the position of each mark.
pub(super) struct MarkScan<'a> {
    pub text: &'a [u8],
    /// Each closing bracket is a mark too, since it may end a `[.]`.
    pub seeks_defanged: bool,
    pub out: &'a mut Vec<usize>,
}

impl Scan for MarkScan<'_> {
    type Output = ();

    fn scalar(self) {
        let is_mark = |&at: &usize| match self.text[..=at] {
            [.., b':', b'/', b'/'] | [.., b'w' | b'W', b'w' | b'W', b'w' | b'W', b'.'] => true,
            _ => self.seeks_defanged && CLOSING_BRACKETS.contains(self.text[at]),
        };
        self.out.extend((0..self.text.len()).filter(is_mark));
    }

    /// Shifting a mask moves each bit to the bytes after its own.
    ///
    /// ```text
    /// text              see http://a
    /// slashes           .........11.
    /// slashes, by 1     ..........11
    /// colons, by 2      ..........1.
    /// all three         ..........1.
    /// ```
    #[inline(always)]
    fn vector(self, vectors: impl Vectors) {
        let Self { text, seeks_defanged, out } = self;
        let (chunks, rest) = text.as_chunks::<CHUNK>();
        let mut last = [0; CHUNK];
        last[..rest.len()].copy_from_slice(rest);
        let mut earlier = [0; 3];
        for index in 0..=chunks.len() {
            let chunk = vectors.load(chunks.get(index).unwrap_or(&last));
            let own = [
                vectors.equal(chunk, b'/'),
                vectors.equal(chunk, b':'),
                vectors.members(chunk, &LETTER_W),
            ];
            // The first bits come from the chunk before.
            let shifted =
                |which: usize, by: usize| own[which] << by | earlier[which] >> (CHUNK - by);
            let mut marks = own[0] & shifted(0, 1) & shifted(1, 2)
                | vectors.equal(chunk, b'.') & shifted(2, 1) & shifted(2, 2) & shifted(2, 3);
            if seeks_defanged {
                marks |= vectors.members(chunk, &CLOSING_BRACKETS);
            }
            while marks != 0 {
                out.push(index * CHUNK + marks.trailing_zeros() as usize);
                marks &= marks - 1;
            }
            earlier = own;
        }
    }
}
