//! Picks members out of a JSON object with serde: the reference, which judges every odd record.

use std::borrow::Cow;
use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::records::{Records, Verdict};

/// The paths of the members to read, such as `request.url`.
pub(crate) struct Members(Vec<String>);

impl Members {
    pub fn new<'a>(paths: impl Iterator<Item = &'a str>) -> Self {
        Self(paths.map(str::to_owned).collect())
    }

    /// Sets the last row's cells. An object that breaks off after its URL is good.
    pub fn read(&self, json: &[u8], records: &mut Records) -> Verdict {
        let mut url = None;
        let outcome = self.for_each(json, &mut |column, value| {
            if column == 0 {
                url = Some(value.starts_with('"') || value == "null");
            }
            records.set(column, text_of(value).as_deref());
        });
        match (url, outcome) {
            (Some(false), _) => Err("the URL is not a JSON string"),
            (_, Err(Flaw::Trailing)) => Err("more follows the JSON object"),
            (None, Err(Flaw::Broken)) => Err("this is not a whole JSON object"),
            _ => Ok(()),
        }
    }

    /// Calls `found` with the index and the JSON text of each member that the object has.
    pub fn for_each(&self, json: &[u8], found: &mut dyn FnMut(usize, &str)) -> Result<(), Flaw> {
        let mut deserializer = serde_json::Deserializer::from_slice(json);
        let picker = Picker { paths: &self.0, parent: "", found };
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

/// Visits one object, whose own path is `parent` (with a final dot, unless it is the root).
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

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        let Self { paths, parent, found } = self;
        // A key in another case counts only until the exact one is seen.
        let mut exact_matches = 0_u64;
        while let Some(key) = map.next_key_seed(Bytes)? {
            let end = parent.len() + key.len();
            let leads_on = |path: &str| {
                path.starts_with(parent)
                    && path
                        .as_bytes()
                        .get(parent.len()..end)
                        .is_some_and(|step| step.eq_ignore_ascii_case(&key))
                    && matches!(path.as_bytes().get(end), None | Some(b'.'))
            };
            if !paths.iter().any(|path| leads_on(path)) {
                map.next_value::<IgnoredAny>()?;
                continue;
            }
            let value = map.next_value::<&RawValue>()?.get();
            for (index, path) in paths.iter().enumerate().filter(|(_, path)| leads_on(path)) {
                let (bit, is_exact) =
                    (1 << (index % 64), path.as_bytes()[parent.len()..end] == *key);
                if !is_exact && exact_matches & bit != 0 {
                    continue;
                }
                exact_matches |= if is_exact { bit } else { 0 };
                if path.len() == end {
                    found(index, value);
                } else {
                    let (paths, parent) = (&paths[index..=index], &path[..=end]);
                    let picker =
                        Picker { paths, parent, found: &mut |_, value| found(index, value) };
                    // A value that is no object has no such member.
                    let _ = serde_json::Deserializer::from_str(value).deserialize_map(picker);
                }
            }
        }
        Ok(())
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
