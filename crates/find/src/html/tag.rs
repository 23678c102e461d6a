//! The tag that is being read, with those of its attributes that matter.

use std::ops::Range;

use super::values::{in_refresh, in_srcset, trimmed};

/// Names are truncated to this length. Only custom elements have longer ones.
const MAX_NAME_BYTES: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Attribute {
    Href,
    Src,
    Srcset,
    Action,
    Poster,
    Data,
    Content,
    HttpEquiv,
    Rel,
}

impl Attribute {
    #[inline(always)]
    pub fn named(name: &[u8], tag: &[u8]) -> Option<Self> {
        Some(match name {
            b"href" => Self::Href,
            b"src" => Self::Src,
            b"srcset" => Self::Srcset,
            b"action" => Self::Action,
            b"poster" => Self::Poster,
            b"data" if tag == b"object" => Self::Data,
            b"content" if tag == b"meta" => Self::Content,
            b"http-equiv" => Self::HttpEquiv,
            b"rel" => Self::Rel,
            _ => return None,
        })
    }
}

struct KeptValue {
    attribute: Attribute,
    /// The value in [`Tag::text`], where its entities are decoded.
    range: Range<usize>,
    /// Where it starts in the page.
    position: usize,
}

#[derive(Default)]
pub(super) struct Tag {
    pub name: Vec<u8>,
    pub is_end: bool,
    pub is_self_closing: bool,
    attribute_name: Vec<u8>,
    values: Vec<KeptValue>,
    text: Vec<u8>,
    /// The value that is being read is the last of `values`.
    keeps_value: bool,
}

impl Tag {
    #[inline]
    pub fn start(&mut self, is_end: bool) {
        (self.is_end, self.is_self_closing) = (is_end, false);
        self.name.clear();
        self.values.clear();
        self.text.clear();
    }

    #[inline]
    pub fn push_name(&mut self, piece: &[u8]) {
        push_bounded(&mut self.name, piece);
    }

    #[inline]
    pub fn start_attribute(&mut self) {
        self.attribute_name.clear();
    }

    #[inline]
    pub fn push_attribute_name(&mut self, piece: &[u8]) {
        push_bounded(&mut self.attribute_name, piece);
    }

    #[inline]
    pub fn start_value(&mut self, position: usize) {
        self.start_value_of(Attribute::named(&self.attribute_name, &self.name), position);
    }

    /// Of a repeated attribute, the first counts.
    #[inline]
    pub fn start_value_of(&mut self, attribute: Option<Attribute>, position: usize) {
        let attribute = attribute.filter(|&attribute| self.value(attribute).is_none());
        let range = self.text.len()..self.text.len();
        self.keeps_value = attribute.is_some();
        self.values.extend(attribute.map(|attribute| KeptValue { attribute, range, position }));
    }

    #[inline]
    pub fn push_value(&mut self, piece: &[u8]) {
        if self.keeps_value
            && let Some(value) = self.values.last_mut()
        {
            self.text.extend_from_slice(piece);
            value.range.end = self.text.len();
        }
    }

    #[inline]
    pub fn has_values(&self) -> bool {
        !self.values.is_empty()
    }

    pub fn value(&self, attribute: Attribute) -> Option<&[u8]> {
        let value = self.values.iter().find(|value| value.attribute == attribute)?;
        Some(trimmed(&self.text[value.range.clone()]))
    }

    /// Calls `each` with every URL, its attribute, and its position in `page`, which ends with this tag.
    pub fn for_each_url(&self, page: &[u8], mut each: impl FnMut(&[u8], Attribute, usize)) {
        let is_refresh = || {
            self.value(Attribute::HttpEquiv)
                .is_some_and(|name| name.eq_ignore_ascii_case(b"refresh"))
        };
        for &KeptValue { attribute, ref range, position } in &self.values {
            let (value, mut positions) =
                (&self.text[range.clone()], PositionMap { page, position, skipped: 0 });
            let mut found = |url: &[u8]| {
                if !url.is_empty() {
                    each(url, attribute, positions.of(value, url));
                }
            };
            match attribute {
                Attribute::Srcset => in_srcset(value).for_each(found),
                Attribute::Content if is_refresh() => in_refresh(value).into_iter().for_each(found),
                Attribute::Content | Attribute::HttpEquiv | Attribute::Rel => {}
                _ => found(trimmed(value)),
            }
        }
    }
}

#[inline]
fn push_bounded(name: &mut Vec<u8>, piece: &[u8]) {
    name.extend_from_slice(&piece[..piece.len().min(MAX_NAME_BYTES - name.len())]);
}

/// Maps offsets in a decoded attribute value back to positions in the page.
struct PositionMap<'a> {
    page: &'a [u8],
    position: usize,
    /// How much of the decoded text precedes that position.
    skipped: usize,
}

impl PositionMap<'_> {
    /// The position of `url`, a slice of `value`. Calls must go from left to right.
    #[inline]
    fn of(&mut self, value: &[u8], url: &[u8]) -> usize {
        let start = url.as_ptr().addr() - value.as_ptr().addr();
        while self.skipped < start {
            let (written, decoded) =
                (&self.page[self.position.min(self.page.len())..], &value[self.skipped..]);
            let [written_length, decoded_length] = match written {
                [b'\r', b'\n', ..] => [2, 1],
                [b'&' | 0, ..] => entity_lengths(written, decoded),
                _ => [1, 1],
            };
            (self.position, self.skipped) =
                (self.position + written_length, self.skipped + decoded_length);
        }
        self.position.min(self.page.len())
    }
}

/// The raw and decoded lengths of the entity or NUL that `written` starts with.
fn entity_lengths(written: &[u8], decoded: &[u8]) -> [usize; 2] {
    let is_in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'#';
    let name =
        if written[0] == b'&' { written[1..].iter().take_while(is_in_name).count() } else { 0 };
    let length = 1 + name + usize::from(name > 0 && written.get(1 + name) == Some(&b';'));
    match decoded.starts_with(&written[..length]) {
        true => [length; 2],
        // A character's first byte starts with as many ones as it has bytes.
        false => [length, decoded[0].leading_ones().max(1) as usize],
    }
}
