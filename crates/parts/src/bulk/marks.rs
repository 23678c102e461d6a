//! One bit for each byte of a block, set where a pattern matches.

use std::ops::Range;

use urlslice_core::Vectors;

use super::CHUNK;

/// A pattern may look at this many bytes after the one that it marks, as an escape has after its `%`.
const LOOK_AHEAD: usize = 2;

/// A chunk and the bytes that follow it.
#[derive(Clone, Copy)]
pub(crate) struct Window<'a, V> {
    pub vectors: V,
    pub bytes: &'a [u8; CHUNK + LOOK_AHEAD],
}

impl<V: Vectors> Window<'_, V> {
    /// The mask of the bytes that have `byte` this many places after them.
    ///
    /// ```text
    /// text               a/.b/c
    /// equal(0, '/')      .1..1.
    /// equal(1, '.')      .1....    so `&` of the two marks each `/.`
    /// ```
    #[inline(always)]
    pub fn equal(self, ahead: usize, byte: u8) -> u64 {
        self.vectors.equal(self.load(ahead), byte)
    }

    /// The same for any byte of `set`.
    #[inline(always)]
    pub fn members(self, ahead: usize, set: &urlslice_core::ByteSet) -> u64 {
        self.vectors.members(self.load(ahead), set)
    }

    #[inline(always)]
    fn load(self, ahead: usize) -> V::Chunk {
        self.vectors.load(self.bytes[ahead..].first_chunk().expect("at most `LOOK_AHEAD`"))
    }
}

/// Which bytes to mark. It knows no rows, so near a row's end it may look into the next.
///
/// Its methods must be `#[inline(always)]`.
pub(crate) trait Pattern {
    /// Nothing is marked, so the pass is skipped.
    const IS_EMPTY: bool = false;

    fn of_chunk(window: Window<'_, impl Vectors>) -> u64;

    /// Which bytes are to be marked if they are a `%`. This is asked only of the few chunks that have one.
    #[inline(always)]
    fn of_escapes(_: Window<'_, impl Vectors>) -> u64 {
        0
    }
}

impl Pattern for () {
    const IS_EMPTY: bool = true;

    fn of_chunk(_: Window<'_, impl Vectors>) -> u64 {
        0
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Marks {
    /// The position in the block that the first bit stands for.
    start: usize,
    chunks: Vec<ChunkMarks>,
    /// Room for the indices of the chunks that have a `%`.
    escaped: Vec<u32>,
}

#[derive(Clone, Copy, Debug, Default)]
struct ChunkMarks {
    mask: u64,
    /// How many marks the earlier chunks have.
    before: u32,
}

impl Marks {
    /// Replaces the marks with those of `text[span]`.
    #[inline(always)]
    pub fn find<P: Pattern>(&mut self, vectors: impl Vectors, text: &[u8], span: Range<usize>) {
        // The span's end has a bit too, so that any row's end can be looked up.
        let count = span.len() / CHUNK + 1;
        self.start = span.start;
        self.chunks.resize(count, ChunkMarks::default());
        self.escaped.resize(count, 0);
        let (chunks, escaped) = (&mut self.chunks[..], &mut self.escaped[..]);
        let (text, mut padded, mut kept) = (&text[span.start..], [0; _], 0);
        for (index, chunk) in chunks.iter_mut().enumerate() {
            let window = Window { vectors, bytes: bytes_of(text, index, &mut padded) };
            let has_escape = window.equal(0, b'%') != 0;
            chunk.mask = P::of_chunk(window);
            // Every index is written but few are kept, which spares an unpredictable branch.
            escaped[kept] = index as u32;
            kept += usize::from(has_escape);
        }
        for &index in &escaped[..kept] {
            let window = Window { vectors, bytes: bytes_of(text, index as usize, &mut padded) };
            chunks[index as usize].mask |= window.equal(0, b'%') & P::of_escapes(window);
        }
        let mut total = 0;
        for chunk in chunks {
            chunk.before = total;
            total += chunk.mask.count_ones();
        }
    }

    #[inline(always)]
    pub fn view(&self) -> MarksView<'_> {
        MarksView { start: self.start, chunks: &self.chunks }
    }
}

/// Marks that have been found. It is small enough to stay in registers.
#[derive(Clone, Copy)]
pub(crate) struct MarksView<'a> {
    start: usize,
    chunks: &'a [ChunkMarks],
}

impl MarksView<'_> {
    /// How many marks lie in this range of the block.
    #[inline(always)]
    pub fn count(&self, range: Range<usize>) -> u32 {
        self.before(range.end) - self.before(range.start)
    }

    /// The first mark in this range of the block.
    #[inline(always)]
    pub fn first(&self, range: Range<usize>) -> Option<usize> {
        let mut at = range.start;
        while at < range.end {
            let (chunk, bit) = self.locate(at);
            if let ahead @ 1.. = chunk.mask >> bit {
                return Some(at + ahead.trailing_zeros() as usize).filter(|&mark| mark < range.end);
            }
            at += CHUNK - bit;
        }
        None
    }

    #[inline(always)]
    fn before(&self, position: usize) -> u32 {
        let (chunk, bit) = self.locate(position);
        chunk.before + (chunk.mask & !(u64::MAX << bit)).count_ones()
    }

    #[inline(always)]
    fn locate(&self, position: usize) -> (ChunkMarks, usize) {
        let offset = position - self.start;
        (self.chunks[offset / CHUNK], offset % CHUNK)
    }
}

/// The bytes of a chunk's window. At the text's end they are copied to `padded`, with zeros after them.
#[inline(always)]
fn bytes_of<'a>(
    text: &'a [u8],
    index: usize,
    padded: &'a mut [u8; CHUNK + LOOK_AHEAD],
) -> &'a [u8; CHUNK + LOOK_AHEAD] {
    let rest = &text[index * CHUNK..];
    rest.first_chunk().unwrap_or_else(|| pad(rest, padded))
}

#[cold]
fn pad<'a, const N: usize>(bytes: &[u8], padded: &'a mut [u8; N]) -> &'a [u8; N] {
    padded.fill(0);
    padded[..bytes.len()].copy_from_slice(bytes);
    padded
}
