//! Picks members out of a JSON object with serde: the reference, which judges every odd record.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::value::RawValue;

use super::keys::for_each_member;
use super::wanted::{Form, Paths};
use crate::records::{Records, Verdict};

const NO_STRING: &str = "the URL is not a JSON string";

pub(crate) struct Members(Paths);

impl Members {
    pub fn new(paths: Paths) -> Self {
        Self(paths)
    }

    /// Sets the last row's cells. An object that breaks off after its URL is good, unless all of
    /// its members are wanted.
    pub fn read(&self, json: &[u8], records: &mut Records) -> Verdict {
        let mut url = None;
        let outcome = self.for_each(json, &mut |column, value| {
            if column == 0 {
                url = Some(value.starts_with('"') || value == "null");
            }
            self.set(column, value, records);
        });
        self.set_rest(json, records);
        let is_enough = url.is_some() && self.0.rest().is_none();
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
        let found = &mut |column, value: &str| {
            is_string &= column > 0 || value.starts_with('"') || value == "null";
            self.set(column, value, records);
        };
        let picker = Picker { paths: &self.0.paths, parent: "", found };
        let outcome = serde_json::Deserializer::from_slice(json).deserialize_any(picker);
        outcome.map_err(|_| "this is no valid JSON object or array")?;
        self.set_rest(json, records);
        if is_string { Ok(()) } else { Err(NO_STRING) }
    }

    fn set(&self, column: usize, value: &str, records: &mut Records) {
        match self.0.forms[column] {
            Form::Text => records.set(column, text_of(value).as_deref()),
            Form::Json => records.set(column, (value != "null").then_some(value.as_bytes())),
            Form::Rest => {}
        }
    }

    fn set_rest(&self, json: &[u8], records: &mut Records) {
        let Some(column) = self.0.rest() else { return };
        let mut rest = Vec::new();
        for_each_member(json, &mut |key, value| {
            let starts = |path: &String| {
                path.strip_prefix(key).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
            };
            if !self.0.paths.iter().any(starts) {
                rest.push(format!("{}:{value}", serde_json::Value::from(key)));
            }
        });
        records
            .set(column, (!rest.is_empty()).then(|| rest.join(",")).as_deref().map(str::as_bytes));
    }

    /// Calls `found` with the index and the JSON text of each member that the object has.
    pub fn for_each(&self, json: &[u8], found: &mut dyn FnMut(usize, &str)) -> Result<(), Flaw> {
        let mut deserializer = serde_json::Deserializer::from_slice(json);
        let picker = Picker { paths: &self.0.paths, parent: "", found };
        deserializer.deserialize_map(picker).map_err(|_| Flaw::Broken)?;
        deserializer.end().map_err(|_| Flaw::Trailing)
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
    paths: &'a [String],
    parent: &'a str,
    found: &'a mut dyn FnMut(usize, &str),
}

impl<'de> Visitor<'de> for Picker<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<(), A::Error> {
        let mut exact_matches = 0;
        while let Some(key) = map.next_key_seed(Bytes)? {
            if self.paths.iter().any(|path| self.leads_on(path, &key)) {
                self.give(&key, map.next_value::<&RawValue>()?.get(), &mut exact_matches);
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(())
    }

    /// An item's key is its index, from 0.
    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        for index in 0_u64.. {
            let Some(value) = items.next_element::<&RawValue>()? else { break };
            self.give(index.to_string().as_bytes(), value.get(), &mut 0);
        }
        Ok(())
    }
}

impl Picker<'_> {
    fn leads_on(&self, path: &str, key: &[u8]) -> bool {
        let (start, end) = (self.parent.len(), self.parent.len() + key.len());
        path.starts_with(self.parent)
            && path.as_bytes().get(start..end).is_some_and(|step| step.eq_ignore_ascii_case(key))
            && matches!(path.as_bytes().get(end), None | Some(b'.'))
    }

    /// Hands a value to each path that goes through its key. A key in another case counts only
    /// until the exact one is seen, which `exact_matches` remembers with a bit for each path.
    fn give(&mut self, key: &[u8], value: &str, exact_matches: &mut u64) {
        let (paths, start, end) = (self.paths, self.parent.len(), self.parent.len() + key.len());
        for (index, path) in paths.iter().enumerate() {
            if !self.leads_on(path, key) {
                continue;
            }
            let bit = 1 << (index % 64);
            if path.as_bytes()[start..end] == *key {
                *exact_matches |= bit;
            } else if *exact_matches & bit != 0 {
                continue;
            }
            if path.len() == end {
                (self.found)(index, value);
            } else {
                let found = &mut |_, value: &str| (self.found)(index, value);
                let picker = Picker { paths: &paths[index..=index], parent: &path[..=end], found };
                // Any other value than an object or an array has no such member.
                let _ = serde_json::Deserializer::from_str(value).deserialize_any(picker);
            }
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
