//! Picks members out of a JSON object with serde: the reference, which judges every odd record.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::wanted::WantedMembers;
use crate::records::{Records, Verdict};

const NO_STRING: &str = "the URL is not a JSON string";

pub(crate) struct Members(WantedMembers);

impl Members {
    pub fn new(wanted: WantedMembers) -> Self {
        Self(wanted)
    }

    /// Sets the last row's cells. An object that breaks off after its URL is good, unless all of
    /// its members are wanted.
    pub fn read(&self, json: &[u8], records: &mut Records) -> Verdict {
        let mut url = None;
        let outcome = self.for_each(json, &mut |cell, value| {
            if cell == 0 {
                url = Some(value.starts_with('"') || value == "null");
            }
            self.set(cell, value, records);
        });
        let is_enough = url.is_some() && self.0.rest.is_none();
        match (url, outcome) {
            (Some(false), _) => Err(NO_STRING),
            (_, Err(Flaw::Trailing)) => Err("more follows the JSON object"),
            (_, Err(Flaw::Broken)) if !is_enough => Err("this is not a whole JSON object"),
            _ => Ok(()),
        }
    }

    /// As `read`, for an object or an array that must be whole.
    pub fn read_whole(&self, json: &[u8], records: &mut Records) -> Verdict {
        let mut is_string = true;
        let found = &mut |cell, value: &str| {
            if cell == 0 {
                is_string = value.starts_with('"') || value == "null";
            }
            // Items beyond the header have no names to be written under.
            if Some(cell) == self.0.rest && json.starts_with(b"[") {
                records.note_surplus();
            } else {
                self.set(cell, value, records);
            }
        };
        let outcome =
            serde_json::Deserializer::from_slice(json).deserialize_any(self.picker(found));
        outcome.map_err(|_| "this is no valid JSON object or array")?;
        if is_string { Ok(()) } else { Err(NO_STRING) }
    }

    fn set(&self, cell: usize, value: &str, records: &mut Records) {
        match self.0.as_json[cell] {
            true => records.set(cell, (value != "null").then_some(value.as_bytes())),
            false => records.set(cell, text_of(value).as_deref()),
        }
    }

    /// Calls `found` with the cell and the JSON text of each wanted member that the object has.
    pub fn for_each(&self, json: &[u8], found: &mut dyn FnMut(usize, &str)) -> Result<(), Flaw> {
        let mut deserializer = serde_json::Deserializer::from_slice(json);
        deserializer.deserialize_map(self.picker(found)).map_err(|_| Flaw::Broken)?;
        deserializer.end().map_err(|_| Flaw::Trailing)
    }

    fn picker<'a>(&'a self, found: &'a mut dyn FnMut(usize, &str)) -> Picker<'a> {
        Picker::new(&self.0.paths, "", Some(&self.0), found)
    }
}

pub(crate) enum Flaw {
    Broken,
    Trailing,
}

/// A string's content, `None` for null, and any other value as it is written.
pub(crate) fn text_of(value: &str) -> Option<Cow<'_, [u8]>> {
    match value.as_bytes() {
        b"null" => None,
        [b'"', ..] => Bytes.deserialize(&mut serde_json::Deserializer::from_str(value)).ok(),
        other => Some(other.into()),
    }
}

/// Visits one object or array, whose own path is `parent` (with a final dot, unless it is the root).
struct Picker<'a> {
    paths: &'a [(String, usize)],
    parent: &'a str,
    /// There at the root, which alone has exact keys and a rest.
    root: Option<&'a WantedMembers>,
    found: &'a mut dyn FnMut(usize, &str),
    /// The cells whose path has met its key exactly. The key in another case then no longer counts.
    exact_matches: Vec<usize>,
    rest: String,
}

impl<'de> Visitor<'de> for Picker<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key_seed(Bytes)? {
            let has_keys =
                self.root.is_some_and(|root| root.rest.is_some() || root.keys.contains_key(&*key));
            if has_keys || self.paths.iter().any(|(path, _)| self.leads_on(path, &key)) {
                self.give(&key, map.next_value::<&RawValue>()?.get());
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        self.give_rest();
        Ok(())
    }

    /// An item's key is its index, from 0.
    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        for index in 0_u64.. {
            let Some(value) = items.next_element::<&RawValue>()? else { break };
            self.give(index.to_string().as_bytes(), value.get());
        }
        self.give_rest();
        Ok(())
    }
}

impl<'a> Picker<'a> {
    fn new(
        paths: &'a [(String, usize)],
        parent: &'a str,
        root: Option<&'a WantedMembers>,
        found: &'a mut dyn FnMut(usize, &str),
    ) -> Self {
        Self { paths, parent, root, found, exact_matches: Vec::new(), rest: String::new() }
    }

    fn leads_on(&self, path: &str, key: &[u8]) -> bool {
        let (start, end) = (self.parent.len(), self.parent.len() + key.len());
        path.starts_with(self.parent)
            && path.as_bytes().get(start..end).is_some_and(|step| step.eq_ignore_ascii_case(key))
            && matches!(path.as_bytes().get(end), None | Some(b'.'))
    }

    /// Hands a value to the cell of its key, and to each path that goes through that key.
    fn give(&mut self, key: &[u8], value: &str) {
        match self.root.map(|root| (root.keys.get(key), root.rest)) {
            Some((Some(&cell), _)) => (self.found)(cell, value),
            Some((None, Some(_))) => {
                let key = serde_json::Value::from(String::from_utf8_lossy(key));
                self.rest += &format!(",{key}:{value}");
            }
            _ => {}
        }
        let (paths, start, end) = (self.paths, self.parent.len(), self.parent.len() + key.len());
        for (index, (path, cell)) in paths.iter().enumerate() {
            if !self.leads_on(path, key) {
                continue;
            }
            let has_matched = self.exact_matches.contains(cell);
            match path.as_bytes()[start..end] == *key {
                true if !has_matched => self.exact_matches.push(*cell),
                false if has_matched => continue,
                _ => {}
            }
            if path.len() == end {
                (self.found)(*cell, value);
            } else {
                let picker = Picker::new(&paths[index..=index], &path[..=end], None, self.found);
                // Any other value than an object or an array has no such member.
                let _ = serde_json::Deserializer::from_str(value).deserialize_any(picker);
            }
        }
    }

    fn give_rest(&mut self) {
        if let Some((cell, members)) = self.root.and_then(|root| root.rest).zip(self.rest.get(1..))
        {
            (self.found)(cell, members);
        }
    }
}

/// Reads a string as bytes, which borrows if it has no escapes and tolerates lone surrogates.
struct Bytes;

impl<'de> DeserializeSeed<'de> for Bytes {
    type Value = Cow<'de, [u8]>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_bytes(self)
    }
}

impl<'de> Visitor<'de> for Bytes {
    type Value = Cow<'de, [u8]>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a string")
    }

    fn visit_borrowed_bytes<E>(self, bytes: &'de [u8]) -> Result<Self::Value, E> {
        Ok(bytes.into())
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Self::Value, E> {
        Ok(bytes.to_vec().into())
    }
}
