//! Finds the first place in a text at which a word of a list may start.
//!
//! An automaton for thousands of words waits for memory at every byte. This filter stays in cache, and no step
//! waits for the one before. It may report a place that has no word, but it never misses one.
//!
//! Stage one looks at four bytes from each place. In `/a/gateway`, with the word `gates` listed, it keeps only the place of
//! `gate`. Stage two knows that a word of five bytes starts so, hashes `gatew`, and finds that no word has that hash.

/// Stage two compares at most this many bytes of a word.
const COMPARED_BYTES: usize = size_of::<u128>();
const START_BYTES: usize = size_of::<u32>();

/// A text is taken in pieces of this length, so that a mask has a bit for each place.
const PIECE_BYTES: usize = 64;

/// The table of stage one has 32 KiB.
const START_ROWS: usize = 1 << 13;
const LENGTH_SLOTS: usize = 1 << 15;
const BITS_PER_WORD: usize = 64;

/// Setting this bit puts a letter in lower case. It also merges some other bytes, which only lets more through.
const LOWER_CASE: u8 = 0x20;
const LOWER_CASES: u128 = u128::from_ne_bytes([LOWER_CASE; _]);

type Piece = [u8; PIECE_BYTES + COMPARED_BYTES];

pub(super) struct WordFilter {
    /// A word's first three bytes choose a row, and its fourth a bit. A shorter word sets the bits of all that may follow it.
    starts: Box<[u32; START_ROWS]>,
    /// By a hash of four bytes, the lengths of the words that start so: bit 0 for one byte, up to bit 15 for 16 or more.
    lengths: Box<[u16; LENGTH_SLOTS]>,
    /// The same for the words of under four bytes, wherever they start.
    short_lengths: u16,
    /// A Bloom filter of the words.
    words: Vec<u64>,
}

impl WordFilter {
    /// No word may be empty.
    pub fn new(words: &[Vec<u8>]) -> Self {
        let mut filter = Self {
            starts: Box::new([0; START_ROWS]),
            lengths: Box::new([0; LENGTH_SLOTS]),
            short_lengths: 0,
            words: vec![0; (words.len() * BITS_PER_WORD / 64).next_power_of_two().max(64)],
        };
        words.iter().for_each(|word| filter.add(&word[..word.len().min(COMPARED_BYTES)]));
        filter
    }

    fn add(&mut self, word: &[u8]) {
        let mut padded = [0; COMPARED_BYTES];
        padded.iter_mut().zip(word).for_each(|(to, byte)| *to = byte | LOWER_CASE);
        let bytes = u128::from_le_bytes(padded);
        let (start, length_bit) = (bytes as u32, 1 << (word.len() - 1));
        if word.len() < START_BYTES {
            let endings = 0..1 << (8 * (START_BYTES - 1 - word.len()));
            endings.for_each(|ending: u32| {
                self.starts[row_of(start | ending << (8 * word.len()))] = !0
            });
            self.short_lengths |= length_bit;
        } else {
            self.starts[row_of(start)] |= BITS[usize::from(padded[3])];
            self.lengths[slot_of(start)] |= length_bit;
        }
        let (index, bits) = self.bits_of_word(bytes);
        self.words[index] |= bits;
    }

    /// The text is the first `length` bytes. Any more only spare a copy, since each piece is read a little past its end.
    #[inline]
    pub fn first_place(&self, bytes: &[u8], length: usize) -> Option<usize> {
        (0..length).step_by(PIECE_BYTES).find_map(|offset| {
            let (rest, mut padded) = (&bytes[offset..], None);
            let piece = rest.first_chunk().unwrap_or_else(|| {
                let piece: &mut Piece = padded.insert([0; _]);
                piece[..rest.len()].copy_from_slice(rest);
                piece
            });
            let mut places = self.places_in(piece, length - offset);
            while places != 0 {
                let place = places.trailing_zeros() as usize;
                if self.may_start(u128::from_le_bytes(bytes_at(piece, place)) | LOWER_CASES) {
                    return Some(offset + place);
                }
                places &= places - 1;
            }
            None
        })
    }

    /// Stage one, as a mask of the first `count` places. It has no branch for each.
    #[inline(never)]
    fn places_in(&self, piece: &Piece, count: usize) -> u64 {
        (0..count.min(PIECE_BYTES)).rev().fold(0, |places, place| {
            let start = u32::from_le_bytes(bytes_at(piece, place)) | LOWER_CASES as u32;
            2 * places
                + u64::from(self.starts[row_of(start)] & BITS[usize::from(piece[place + 3])] != 0)
        })
    }

    /// Whether these bytes start with something that has the length and the hash of a word.
    #[inline]
    fn may_start(&self, bytes: u128) -> bool {
        let (mut lengths, mut found) =
            (self.lengths[slot_of(bytes as u32)] | self.short_lengths, false);
        while lengths != 0 {
            let (index, bits) = self.bits_of_word(bytes & MASKS[lengths.trailing_zeros() as usize]);
            found |= self.words[index] & bits == bits;
            lengths &= lengths - 1;
        }
        found
    }

    /// An index in the Bloom filter, and two bits there.
    #[inline]
    fn bits_of_word(&self, bytes: u128) -> (usize, u64) {
        let product = u128::from(bytes as u64 ^ 0x243F_6A88_85A3_08D3)
            * u128::from((bytes >> 64) as u64 ^ 0x9E37_79B9_7F4A_7C15);
        let hash = (product >> 64 ^ product) as u64;
        ((hash >> 12) as usize & (self.words.len() - 1), 1 << (hash & 63) | 1 << (hash >> 6 & 63))
    }
}

/// Entry 0 keeps the lowest byte, and entry 15 all 16.
static MASKS: [u128; COMPARED_BYTES] = {
    let (mut masks, mut index) = ([0; COMPARED_BYTES], 0);
    while index < COMPARED_BYTES {
        masks[index] = u128::MAX >> (8 * (COMPARED_BYTES - 1 - index));
        index += 1;
    }
    masks
};

#[inline(always)]
fn bytes_at<const N: usize>(piece: &[u8], place: usize) -> [u8; N] {
    *piece[place..].first_chunk().expect("a piece has room behind its last place")
}

/// The multiplier ends in a zero byte, which shifts the fourth byte out of the product.
#[inline(always)]
fn row_of(start: u32) -> usize {
    (start.wrapping_mul(0x9E37_7900) >> (u32::BITS - START_ROWS.ilog2())) as usize
}

/// The bit for a fourth byte, which is the same in either case. A load takes fewer instructions than a shift here.
static BITS: [u32; 256] = {
    let (mut bits, mut byte) = ([0; 256], 0);
    while byte < 256 {
        bits[byte] = 1 << (byte % 32);
        byte += 1;
    }
    bits
};

#[inline(always)]
fn slot_of(start: u32) -> usize {
    (start.wrapping_mul(0x85EB_CA6B) >> (u32::BITS - LENGTH_SLOTS.ilog2())) as usize
}
