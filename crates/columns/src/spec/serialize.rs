//! Sets a spec's options by name, which is also how it is serialised.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::{Map, Value};
use twox_hash::XxHash3_64;

use super::option::Kind;
use super::table::Spec;
use crate::error::Error;

/// The key of the embedded files. Each is in base64, since a list may be compressed.
const LISTS: &str = "lists";

impl Spec {
    /// Sets one option, such as `("redact", ["token"])`. `None` gives it its default.
    ///
    /// # Errors
    /// If there is no such option, or it does not take this value.
    pub fn set(&mut self, name: &str, value: impl Serialize) -> Result<&mut Self, Error> {
        let wrong = |error: serde_json::Error| Error::Usage(format!("{name}: {error}"));
        let value = serde_json::to_value(value).map_err(wrong)?;
        match (Self::OPTIONS.iter().find(|option| option.name == name).map(|it| it.kind), &value) {
            (Some(Kind::Number(least, most)), Value::Number(number))
                if !number.as_u64().is_some_and(|number| (least..=most).contains(&number)) =>
            {
                return Err(Error::Usage(format!("{name} must be from {least} to {most}")));
            }
            (Some(Kind::Choice(choices)), Value::String(text)) if !choices().contains(&&**text) => {
                let choices = choices().join(", ");
                return Err(Error::Usage(format!(
                    "there is no {name} '{text}'; there are: {choices}"
                )));
            }
            _ => {}
        }
        match self.set_value(name, value).map_err(wrong)? {
            true => Ok(self),
            false => Err(Error::Usage(format!("there is no option '{name}'"))),
        }
    }

    /// A hash of all that decides the result: the options, without threads and kernel, and the
    /// content of the embedded lists. It is the same in every release.
    #[doc(hidden)]
    pub fn digest(&self) -> u64 {
        let mut values = self.values();
        values.retain(|name, _| !matches!(&**name, "threads" | "kernel"));
        let lists = self.lists.contents().into_iter();
        let lists = lists.map(|(path, bytes)| (path, XxHash3_64::oneshot(&bytes).into()));
        values.insert(LISTS.into(), Value::Object(lists.collect()));
        values.sort_keys();
        XxHash3_64::oneshot(Value::Object(values).to_string().as_bytes())
    }
}

impl Serialize for Spec {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut values = self.values();
        let encoded =
            |(path, bytes): (String, std::sync::Arc<[u8]>)| (path, BASE64.encode(bytes).into());
        let lists: Map<_, _> = self.lists.contents().into_iter().map(encoded).collect();
        if !lists.is_empty() {
            values.insert(LISTS.into(), lists.into());
        }
        values.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Spec {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut spec, mut values) = (Self::default(), Map::deserialize(deserializer)?);
        let lists = values.remove(LISTS).map(BTreeMap::<String, String>::deserialize);
        for (path, text) in lists.transpose().map_err(D::Error::custom)?.unwrap_or_default() {
            spec.lists.insert(path, BASE64.decode(text).map_err(D::Error::custom)?.into());
        }
        for (name, value) in values {
            spec.set(&name, value).map_err(D::Error::custom)?;
        }
        Ok(spec)
    }
}
