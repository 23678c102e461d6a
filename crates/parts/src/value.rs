//! A field's value, and its type.

/// The type of a field's values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueType {
    /// Bytes. They are UTF-8 unless they are cut from input that is not.
    Text,
    /// A number that fits 32 bits.
    Int32,
    /// A number that may need 64 bits.
    Int64,
    /// True or false.
    Boolean,
}

/// A field of one URL.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Value<'a> {
    /// The part is absent or invalid.
    Null,
    /// See [`ValueType::Text`].
    Text(&'a [u8]),
    /// A number.
    Integer(i64),
    /// True or false.
    Boolean(bool),
}

impl<'a> Value<'a> {
    /// The value, if it is text.
    #[inline]
    pub fn as_bytes(self) -> Option<&'a [u8]> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The value, if it is text in UTF-8.
    pub fn as_str(self) -> Option<&'a str> {
        str::from_utf8(self.as_bytes()?).ok()
    }
}

impl<'a> From<Option<&'a [u8]>> for Value<'a> {
    #[inline]
    fn from(text: Option<&'a [u8]>) -> Self {
        text.map_or(Self::Null, Self::Text)
    }
}

impl From<Option<i64>> for Value<'_> {
    #[inline]
    fn from(number: Option<i64>) -> Self {
        number.map_or(Self::Null, Self::Integer)
    }
}
