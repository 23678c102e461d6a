//! Finds the records of a JSON document by its brackets and strings, as its text arrives.

use std::ops::Range;

/// Where a document has its records.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Place {
    /// They stand one after another, as jq prints them.
    TopLevel,
    /// They are the items of an array, or of several that were joined.
    InArray,
    /// They are the items of the array with this key, inside so many objects.
    InMember { key: Vec<u8>, depth: usize },
    /// As `InMember`, in an object that its start has shown to be the only one, and to have no other URLs.
    InEnvelope { key: Vec<u8> },
    /// They are the keys, colons and values of one object, which nothing may follow.
    InOnlyObject,
}

/// The records in a sample. The last may be cut off.
pub(super) fn records_in(text: &[u8], place: Place) -> Vec<&[u8]> {
    let (mut scanner, mut records) = (Scanner::new(place), Vec::new());
    // A flaw is reported when the run gets there.
    let _ = scanner.scan(text, &mut records);
    records.extend(scanner.start.map(|start| start..text.len()));
    records.into_iter().map(|record| &text[record]).collect()
}

/// Inside a record, its limited length bounds the open brackets. Outside, this does.
const MAX_OUTER_DEPTH: usize = 1 << 10;

const NO_ENVELOPE: &str = "this began as one object around one array of records, but more follows; \
    name the format jsonl to read each line as a record";

pub(super) struct Scanner {
    place: Place,
    /// How much of the text has been scanned.
    pub position: usize,
    /// Where the record starts whose end has not come yet.
    pub start: Option<usize>,
    /// The bracket that closes each open one.
    closers: Vec<u8>,
    /// How many brackets are open around the records that come now, if any do.
    record_depth: Option<usize>,
    token: Token,
    /// The start of the last string outside a record.
    last_key: Vec<u8>,
    has_opened: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Token {
    None,
    String,
    AfterBackslash,
    /// A number or a word that is a record by itself.
    Bare,
}

impl Scanner {
    pub fn new(place: Place) -> Self {
        Self {
            position: 0,
            start: None,
            closers: Vec::new(),
            record_depth: (place == Place::TopLevel).then_some(0),
            has_opened: false,
            token: Token::None,
            last_key: Vec::new(),
            place,
        }
    }

    /// Goes on to the end of `text`, and adds the records that end in it. It stops at a flaw after
    /// which no record's borders are certain.
    pub fn scan(
        &mut self,
        text: &[u8],
        records: &mut Vec<Range<usize>>,
    ) -> Result<(), &'static str> {
        while let Some(&byte) = text.get(self.position) {
            match self.token {
                Token::String => self.cross_string(text, records)?,
                Token::AfterBackslash => {
                    (self.token, self.position) = (Token::String, self.position + 1)
                }
                Token::Bare if byte.is_ascii_whitespace() || b",[]{}\"".contains(&byte) => {
                    self.end_value(records);
                }
                Token::Bare => self.position += 1,
                Token::None => self.step(byte, records)?,
            }
        }
        Ok(())
    }

    pub fn finish(&mut self, records: &mut Vec<Range<usize>>) -> Result<(), &'static str> {
        if self.token == Token::Bare && self.closers.is_empty() {
            self.end_value(records);
        }
        let is_whole = self.closers.is_empty() && self.token == Token::None;
        if is_whole { Ok(()) } else { Err("the JSON document is cut short") }
    }

    /// The text has lost its first `count` bytes.
    pub fn advance(&mut self, count: usize) {
        self.position -= count;
        self.start = self.start.map(|start| start.saturating_sub(count));
    }

    fn step(&mut self, byte: u8, records: &mut Vec<Range<usize>>) -> Result<(), &'static str> {
        let depth = self.closers.len();
        match byte {
            b' ' | b'\t' | b'\r' | b'\n' | b',' => {}
            b']' | b'}' => {
                self.closers
                    .pop_if(|closer| *closer == byte)
                    .ok_or("this bracket closes none that is open")?;
                self.record_depth.take_if(|&mut records| records == depth);
                self.position += 1;
                self.end_value(records);
                return Ok(());
            }
            _ => self.start_value(byte, depth)?,
        }
        self.position += 1;
        Ok(())
    }

    fn start_value(&mut self, byte: u8, depth: usize) -> Result<(), &'static str> {
        let is_record = self.record_depth == Some(depth);
        if is_record {
            self.start = Some(self.position);
        } else if self.start.is_none() {
            match (&self.place, depth, byte) {
                (Place::InArray, 0, b'[') => self.record_depth = Some(1),
                (Place::InMember { key, depth: own }, _, b'[')
                    if depth == *own && self.last_key == *key =>
                {
                    self.record_depth = Some(depth + 1)
                }
                (Place::InEnvelope { key }, 1, b'[') if self.last_key == *key => {
                    self.record_depth = Some(2)
                }
                (Place::InMember { .. }, 0, b'{') => {}
                (Place::InEnvelope { .. }, 0, _) if self.has_opened => return Err(NO_ENVELOPE),
                (Place::InEnvelope { .. }, 0, b'{') => self.has_opened = true,
                // A member of the envelope, or of a record in another of its arrays.
                (Place::InEnvelope { .. }, _, b':')
                    if self.last_key == b"url" && matches!(&self.closers[..], b"}" | b"}]}") =>
                {
                    return Err(NO_ENVELOPE);
                }
                (Place::InOnlyObject, 0, b'{')
                    if !std::mem::replace(&mut self.has_opened, true) =>
                {
                    self.record_depth = Some(1)
                }
                (_, 0, _) => return Err("more follows the JSON document"),
                (_, MAX_OUTER_DEPTH.., _) => return Err("the JSON document is nested too deeply"),
                _ => {}
            }
        }
        match byte {
            b'[' => self.closers.push(b']'),
            b'{' => self.closers.push(b'}'),
            b'"' => {
                self.token = Token::String;
                self.last_key.clear();
            }
            _ if is_record => self.token = Token::Bare,
            _ => {}
        }
        Ok(())
    }

    fn cross_string(
        &mut self,
        text: &[u8],
        records: &mut Vec<Range<usize>>,
    ) -> Result<(), &'static str> {
        let rest = &text[self.position..];
        let length = memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
        if let (None, Place::InMember { key, .. } | Place::InEnvelope { key }) =
            (self.start, &self.place)
        {
            let room = (key.len().max("url".len()) + 1).saturating_sub(self.last_key.len());
            self.last_key.extend_from_slice(&rest[..length.min(room)]);
        }
        self.position += length;
        match rest.get(length) {
            None => {}
            Some(b'\n') => return Err("a JSON string is not closed on its line"),
            Some(b'\\') => (self.token, self.position) = (Token::AfterBackslash, self.position + 1),
            Some(_) => {
                self.position += 1;
                self.end_value(records);
            }
        }
        Ok(())
    }

    fn end_value(&mut self, records: &mut Vec<Range<usize>>) {
        self.token = Token::None;
        if self.record_depth == Some(self.closers.len())
            && let Some(start) = self.start.take()
        {
            records.push(start..self.position);
        }
    }
}
