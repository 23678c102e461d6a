//! Decompresses the members that seem to start in one range of a file.

use std::io;
use std::ops::Range;

use crate::io::{Buffer, Codec, Dictionary, RandomAccess, START_BYTES, Spares, Unpacker};
use crate::split::supply::{Loader, Piece, Stretch};

/// The most text in a piece. A member that has more is read as a stream, so memory stays flat.
const MAX_TEXT_BYTES: usize = 8 << 20;

/// How far past a range the end of its last member is sought.
const MAX_OVERHANG: usize = 4 << 20;

/// How much is read at a time in that search.
const STEP_BYTES: usize = 64 << 10;

/// A piece should have about this many blocks of text: enough to be worth a step, and few enough
/// to stay near the core.
const BLOCKS_PER_PIECE: usize = 4;

/// How much of a file's start is sampled to estimate the size of its members.
const SAMPLE_BYTES: usize = 512 << 10;

pub(super) struct MemberLoader {
    pub file: RandomAccess,
    codec: Codec,
    dictionary: Option<Dictionary>,
    range_bytes: u64,
}

impl MemberLoader {
    /// `None` if the first members are too large for pieces, as in a big file of just one.
    pub fn new(file: RandomAccess, codec: Codec, block_bytes: usize) -> Option<Self> {
        let dictionary = Dictionary::of(&file).filter(|dictionary| dictionary.end <= file.size());
        let mut loader = Self { file, codec, dictionary, range_bytes: 0 };
        let mut packed = Buffer::default();
        loader.read(loader.start(), SAMPLE_BYTES, &mut packed).ok()??;
        let (packed, mut end, mut members, mut text_bytes) = (packed.text(), 0, 0, 0_usize);
        while end < packed.len().min(SAMPLE_BYTES) {
            let member = loader.first_member(&packed[end..]);
            text_bytes = text_bytes.saturating_add(codec.guess_text_bytes(member));
            (end, members) = (end + member.len(), members + 1);
        }
        if members == 0 || text_bytes / members > MAX_TEXT_BYTES {
            return None;
        }
        let wanted_text = (BLOCKS_PER_PIECE * block_bytes).min(MAX_TEXT_BYTES / 4);
        let packed_for_that = wanted_text as u64 * end as u64 / text_bytes.max(end) as u64;
        loader.range_bytes = packed_for_that.max((end / members) as u64);
        Some(loader)
    }

    /// Where the first range starts: after any dictionary.
    fn start(&self) -> u64 {
        self.dictionary.as_ref().map_or(0, |dictionary| dictionary.end)
    }

    /// How many dictionaries precede the members that it can decompress.
    pub fn dictionary_count(&self) -> usize {
        self.dictionary.iter().len()
    }

    pub fn piece_count(&self) -> u64 {
        (self.file.size() - self.start()).div_ceil(self.range_bytes)
    }

    pub fn range(&self, index: u64) -> Range<u64> {
        let start = self.start() + index * self.range_bytes;
        start..self.file.size().min(start + self.range_bytes)
    }

    /// The probable first member of `packed`: the bytes up to the next signature.
    fn first_member<'a>(&self, packed: &'a [u8]) -> &'a [u8] {
        &packed[..self.codec.find_start(&packed[1..]).map_or(packed.len(), |next| next + 1)]
    }

    /// Reads `length` bytes at `position`, and on to the next signature or the file's end. Returns
    /// the first signature's offset, or `None` if there is none or the next is too far away.
    fn read(&self, position: u64, length: usize, packed: &mut Buffer) -> io::Result<Option<usize>> {
        let in_file = self.file.size() - position;
        let read_more = |packed: &mut Buffer, count: usize| {
            let count = (in_file - packed.len() as u64).min(count as u64) as usize;
            self.file.append_exactly(packed, position + packed.len() as u64, count)
        };
        read_more(packed, length + START_BYTES)?;
        let Some(first) = self.codec.find_start(packed.text()).filter(|&first| first < length)
        else {
            return Ok(None);
        };
        let mut searched = length;
        while (packed.len() as u64) < in_file
            && self.codec.find_start(&packed.text()[searched..]).is_none()
        {
            if packed.len() - length > MAX_OVERHANG {
                return Ok(None);
            }
            searched = packed.len() - START_BYTES;
            read_more(packed, STEP_BYTES)?;
        }
        Ok(Some(first))
    }

    /// Appends the text of consecutive members to `text`, and returns where they are in the file.
    fn unpack(
        &self,
        range: Range<u64>,
        packed: &mut Buffer,
        text: &mut Buffer,
    ) -> Option<Range<u64>> {
        let length = (range.end - range.start) as usize;
        let first = self.read(range.start, length, packed).ok()??;
        let (mut unpacker, mut end) = (Unpacker::new(self.codec, self.dictionary.as_ref())?, first);
        // Remembered because some members lack a known signature, and each would repeat the search.
        let mut next_signature = first;
        while end < length {
            let (rest, room) = (&packed.text()[end..], MAX_TEXT_BYTES - text.len());
            if end >= next_signature {
                let member = self.first_member(rest);
                if self.codec.guess_text_bytes(member) > room {
                    break;
                }
                next_signature = end + member.len();
            }
            let Some((read, written)) = unpacker.unpack(rest, text.room(room)) else { break };
            text.commit(written);
            end += read;
        }
        Some(range.start + first as u64..range.start + end as u64)
    }
}

impl Loader for MemberLoader {
    fn load(&self, index: u64, spares: &mut Spares) -> Piece {
        let (mut text, mut packed) = (spares.take_large(), spares.take());
        let origin = self.unpack(self.range(index), &mut packed, &mut text).unwrap_or_default();
        spares.give(packed);
        Piece { stretch: Stretch { text, ending: None }, origin }
    }
}
