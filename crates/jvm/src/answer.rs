//! Writes the values that `Exchange.java` reads.

use urlslice_parts::Value;

/// A value starts with one of these, in one byte. Numbers after it have the machine's byte order.
#[derive(Clone, Copy)]
enum Tag {
    Null,
    /// A slice of the arguments: its start and length, in four bytes each.
    Slice,
    /// A length in four bytes, and that much UTF-8.
    Text,
    Int32,
    Int64,
    False,
    True,
    /// As `Text`, with the message.
    Refusal,
    Bug,
}

/// It counts on when its room is full, so that the caller learns how much is needed.
pub struct Answer<'a> {
    first_argument: &'a [u8],
    room: &'a mut [u8],
    length: usize,
}

impl<'a> Answer<'a> {
    pub fn new(first_argument: &'a [u8], room: &'a mut [u8]) -> Self {
        Self { first_argument, room, length: 0 }
    }

    pub fn len(&self) -> usize {
        self.length
    }

    /// A number has 32 bits, unless it needs more. Only the places in a file do, and those are null here.
    #[inline]
    pub fn value(&mut self, value: Value<'_>) {
        match value {
            Value::Null => self.tag(Tag::Null),
            Value::Text(text) => self.text(text),
            Value::Boolean(truth) => self.tag(if truth { Tag::True } else { Tag::False }),
            Value::Integer(number) => match i32::try_from(number) {
                Ok(number) => {
                    self.tag(Tag::Int32);
                    self.write(&number.to_ne_bytes());
                }
                Err(_) => self.long(number),
            },
        }
    }

    pub fn long(&mut self, number: i64) {
        self.tag(Tag::Int64);
        self.write(&number.to_ne_bytes());
    }

    #[inline]
    pub fn text(&mut self, text: impl AsRef<[u8]>) {
        let (text, whole) = (text.as_ref(), self.first_argument.as_ptr_range());
        if whole.start <= text.as_ptr() && text.as_ptr_range().end <= whole.end {
            self.tag(Tag::Slice);
            self.write_size(text.as_ptr().addr() - whole.start.addr());
            self.write_size(text.len());
        } else {
            self.copy(Tag::Text, text);
        }
    }

    /// Replaces all values.
    pub fn failure(&mut self, failure: &urlslice_native::Failure) {
        self.length = 0;
        let tag = if matches!(failure, urlslice_native::Failure::Bug(_)) {
            Tag::Bug
        } else {
            Tag::Refusal
        };
        self.copy(tag, failure.to_string().as_bytes());
    }

    fn copy(&mut self, tag: Tag, text: &[u8]) {
        self.tag(tag);
        self.write_size(text.len());
        self.write(text);
    }

    #[inline]
    fn tag(&mut self, tag: Tag) {
        self.write(&[tag as u8]);
    }

    /// One that wraps belongs to an answer that no buffer of Java can hold.
    #[inline]
    fn write_size(&mut self, size: usize) {
        self.write(&(size as u32).to_ne_bytes());
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        let end = self.length + bytes.len();
        if let Some(room) = self.room.get_mut(self.length..end) {
            room.copy_from_slice(bytes);
        }
        self.length = end;
    }
}
