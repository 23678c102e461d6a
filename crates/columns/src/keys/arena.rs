//! Keys back to back in pages, which is far smaller than an allocation for each.

/// A byte string, or null.
pub(crate) type Key<'a> = Option<&'a [u8]>;

/// The size of a page. Only a key that is longer than this gets a larger one.
const PAGE_BITS: u32 = 16;
const PAGE_BYTES: usize = 1 << PAGE_BITS;

const CACHE_LINE: usize = 64;

/// Special length bytes. After `LONG`, the real length follows in four bytes.
const LONG: u8 = 254;
const NULL: u8 = 255;

/// Locates an entry: the page's number in the high bits, the offset within it in the low ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EntryId(pub(super) u64);

/// Stores entries, each made of `N` bytes of value, the key's length, and the key.
#[derive(Default)]
pub(crate) struct Arena<const N: usize> {
    pages: Vec<Vec<u8>>,
    len: usize,
    bytes: usize,
}

impl<const N: usize> Arena<N> {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Every entry so far has a lower id than this, and no later one has.
    pub fn end(&self) -> EntryId {
        let last = self.pages.len().saturating_sub(1) * PAGE_BYTES;
        EntryId((last + self.pages.last().map_or(0, |page| page.len().min(PAGE_BYTES))) as u64)
    }

    #[inline]
    pub fn push(&mut self, key: Key<'_>, value: [u8; N]) -> EntryId {
        let text = key.unwrap_or_default();
        let size = N + if text.len() < LONG.into() { 1 } else { 5 } + text.len();
        if self.pages.last().is_none_or(|page| page.len() + size > PAGE_BYTES) {
            // The first page grows on demand, since most sets are small.
            let capacity = if self.pages.is_empty() { size } else { size.max(PAGE_BYTES) };
            self.pages.push(Vec::with_capacity(capacity));
        }
        let last = self.pages.len() - 1;
        let page = &mut self.pages[last];
        let id = EntryId((last as u64) << PAGE_BITS | page.len() as u64);
        page.extend_from_slice(&value);
        match key.map(<[u8]>::len) {
            None => page.push(NULL),
            Some(length) if length < LONG.into() => page.push(length as u8),
            Some(length) => {
                page.push(LONG);
                page.extend_from_slice(&(length as u32).to_le_bytes());
            }
        }
        page.extend_from_slice(text);
        (self.len, self.bytes) = (self.len + 1, self.bytes + size);
        id
    }

    #[inline]
    pub fn get(&self, id: EntryId) -> (Key<'_>, [u8; N]) {
        let (key, value, _) = Self::read(&self.pages[id.page()][id.position()..]);
        (key, value)
    }

    #[inline]
    pub fn value_mut(&mut self, id: EntryId) -> &mut [u8; N] {
        let entry = &mut self.pages[id.page()][id.position()..];
        entry.first_chunk_mut().expect("an entry starts with its value")
    }

    /// In the order in which the entries were pushed.
    #[inline]
    pub fn for_each<'a>(&'a self, mut each: impl FnMut(EntryId, Key<'a>, [u8; N])) {
        for (number, page) in self.pages.iter().enumerate() {
            // Prefetch the page. Walking from entry to entry would miss the cache one by one.
            std::hint::black_box(page.iter().step_by(CACHE_LINE).fold(0, |all, byte| all ^ byte));
            let mut rest = &page[..];
            while !rest.is_empty() {
                let (key, value, after) = Self::read(rest);
                let position = (page.len() - rest.len()) as u64;
                each(EntryId((number as u64) << PAGE_BITS | position), key, value);
                rest = after;
            }
        }
    }

    /// The entry that `bytes` start with, and what follows it.
    #[inline(always)]
    fn read(bytes: &[u8]) -> (Key<'_>, [u8; N], &[u8]) {
        let (value, rest) = bytes.split_first_chunk().expect("an entry starts with its value");
        let (length, rest) = match *rest {
            [LONG, a, b, c, d, ..] => (u32::from_le_bytes([a, b, c, d]) as usize, &rest[5..]),
            [NULL, ..] => return (None, *value, &rest[1..]),
            _ => (rest[0].into(), &rest[1..]),
        };
        let (key, rest) = rest.split_at(length);
        (Some(key), *value, rest)
    }
}

impl EntryId {
    #[inline]
    fn page(self) -> usize {
        (self.0 >> PAGE_BITS) as usize
    }

    #[inline]
    fn position(self) -> usize {
        self.0 as usize % PAGE_BYTES
    }
}
