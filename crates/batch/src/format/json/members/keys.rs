//! The keys that some JSON objects have.

use std::collections::HashSet;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

/// Objects inside objects are opened down to this depth.
const MAX_DEPTH: usize = 4;

/// The keys of `objects`, in the order in which they first appear. Then the same with the paths of
/// inner members in place of each object.
pub(crate) fn keys_in<'a>(
    objects: impl IntoIterator<Item = &'a [u8]>,
) -> (Vec<String>, Vec<String>) {
    let (mut columns, mut paths) = (Distinct::default(), Distinct::default());
    for json in objects {
        for_each_member(json, &mut |key, value| {
            columns.add(key);
            add_paths(key, value, 1, &mut paths);
        });
    }
    (columns.in_order, paths.in_order)
}

fn add_paths(path: &str, value: &str, depth: usize, paths: &mut Distinct) {
    let mut is_leaf = true;
    if depth < MAX_DEPTH && value.starts_with('{') {
        for_each_member(value.as_bytes(), &mut |key, value| {
            is_leaf = false;
            add_paths(&format!("{path}.{key}"), value, depth + 1, paths);
        });
    }
    if is_leaf {
        paths.add(path);
    }
}

#[derive(Default)]
struct Distinct {
    in_order: Vec<String>,
    seen: HashSet<String>,
}

impl Distinct {
    fn add(&mut self, name: &str) {
        if !self.seen.contains(name) {
            self.seen.insert(name.into());
            self.in_order.push(name.into());
        }
    }
}

/// Calls `each` with the key and the JSON text of each member, as far as the object is good.
fn for_each_member(json: &[u8], each: &mut dyn FnMut(&str, &str)) {
    let _ = serde_json::Deserializer::from_slice(json).deserialize_map(EachMember(each));
}

struct EachMember<'a>(&'a mut dyn FnMut(&str, &str));

impl<'de> Visitor<'de> for EachMember<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while let Some(key) = map.next_key::<String>()? {
            // A sample may end inside a value, whose key still counts.
            let value = map.next_value::<&RawValue>();
            self.0(&key, value.as_ref().map_or("", |value| value.get()));
            value?;
        }
        Ok(())
    }
}
