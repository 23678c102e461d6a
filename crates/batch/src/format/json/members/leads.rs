//! Remembers what stood before each value of the last object, since the next is likely the same.
//!
//! A *lead* is the text from the end of one value to the start of the next. Where it repeats, one
//! comparison stands for checking its grammar, and for matching its key with the wanted paths.
//!
//! ```text
//! {"url": "a.org", "status": 200}
//! ^^^^^^^^       ^^^^^^^^^^^^
//! ```

/// The longest lead that is remembered.
const MAX_BYTES: usize = 32;

/// Leads are remembered for this many of an object's first members.
pub(super) const MAX_MEMBERS: usize = 4096;

/// For each member by its place in the object: its last lead, and what that was found to mean.
pub(super) struct Leads<T>(Vec<Lead<T>>);

struct Lead<T> {
    /// The lead, and whatever followed it.
    words: [u64; 4],
    /// All ones in the lead's own bytes.
    mask: [u64; 4],
    len: usize,
    meaning: T,
}

impl<T: Copy> Leads<T> {
    pub fn new() -> Self {
        Self(Vec::new())
    }

    /// The length and meaning of the member's last lead, if `text` starts with it.
    #[inline(always)]
    pub fn recall(&self, member: usize, text: &[u8]) -> Option<(usize, T)> {
        let (lead, found) = (self.0.get(member)?, words_of(text.first_chunk()?));
        let mut difference = 0;
        for (index, word) in found.into_iter().enumerate() {
            difference |= (word ^ lead.words[index]) & lead.mask[index];
        }
        (difference == 0 && lead.len <= MAX_BYTES).then_some((lead.len, lead.meaning))
    }

    /// Notes that `text` starts with a lead of `len` bytes.
    #[inline(always)]
    pub fn remember(&mut self, member: usize, text: &[u8], len: usize, meaning: T) {
        let Some(bytes) = text.first_chunk().filter(|_| member < MAX_MEMBERS) else { return };
        let mut mask = [0; MAX_BYTES];
        for (index, byte) in (0..).zip(&mut mask) {
            *byte = if index < len.min(MAX_BYTES) as u8 { 0xff } else { 0 };
        }
        let mask = words_of(&mask);
        let lead = Lead { words: words_of(bytes), mask, len, meaning };
        if let Some(last) = self.0.get_mut(member) {
            *last = lead;
        } else if member == self.0.len() {
            self.0.push(lead);
        }
    }
}

#[inline(always)]
fn words_of(bytes: &[u8; MAX_BYTES]) -> [u64; 4] {
    let (words, _) = bytes.as_chunks();
    std::array::from_fn(|index| u64::from_ne_bytes(words[index]))
}
