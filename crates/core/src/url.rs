//! One split URL, and the kinds of text that it can borrow.

use std::fmt;
use std::ops::{Index, Range};

use crate::{Cuts, Part};

/// Text that can be split. Parts of strings are `&str`, and parts of bytes are `&[u8]`.
pub trait Text: sealed::Sealed {
    /// `str` or `[u8]`.
    type Slice: ?Sized + AsRef<[u8]> + Index<Range<usize>, Output = Self::Slice>;

    /// The whole text, borrowed as that.
    fn as_text(&self) -> &Self::Slice;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! impl_text {
    ($([$($generics:tt)*] $text:ty => $slice:ty,)*) => {$(
        impl<$($generics)*> sealed::Sealed for $text {}
        impl<$($generics)*> Text for $text {
            type Slice = $slice;

            #[inline]
            fn as_text(&self) -> &$slice {
                self
            }
        }
    )*};
}

impl_text! {
    [] str => str,
    [] String => str,
    [] [u8] => [u8],
    [] Vec<u8> => [u8],
    [const N: usize] [u8; N] => [u8],
}

/// A split URL: borrowed text and its [`Cuts`]. Parts come without their delimiters.
pub struct Url<'a, S: ?Sized = [u8]> {
    text: &'a S,
    cuts: Cuts,
}

impl<'a, S: ?Sized + AsRef<[u8]> + Index<Range<usize>, Output = S>> Url<'a, S> {
    #[inline]
    pub(crate) fn new(text: &'a S, cuts: Cuts) -> Self {
        Self { text, cuts }
    }

    /// The whole URL.
    #[inline]
    pub fn text(&self) -> &'a S {
        self.text
    }

    /// Where the parts meet.
    #[inline]
    pub fn cuts(&self) -> &Cuts {
        &self.cuts
    }

    /// The same URL with parts as bytes.
    #[inline]
    pub fn to_bytes(&self) -> Url<'a> {
        Url { text: self.text.as_ref(), cuts: self.cuts }
    }

    /// Any part, or `None` if it is absent.
    #[inline]
    pub fn part(&self, part: Part) -> Option<&'a S> {
        self.cuts.range(part).map(|range| &self.text[range])
    }

    /// The scheme, in the case it was written in.
    #[inline]
    pub fn scheme(&self) -> Option<&'a S> {
        self.part(Part::Scheme)
    }

    /// Userinfo, host and port together.
    #[inline]
    pub fn authority(&self) -> Option<&'a S> {
        self.part(Part::Authority)
    }

    /// What precedes the authority's last `@`.
    #[inline]
    pub fn userinfo(&self) -> Option<&'a S> {
        self.part(Part::Userinfo)
    }

    /// The userinfo up to its first `:`.
    pub fn user(&self) -> Option<&'a S> {
        let userinfo = self.userinfo()?;
        let bytes = userinfo.as_ref();
        Some(&userinfo[0..memchr::memchr(b':', bytes).unwrap_or(bytes.len())])
    }

    /// The userinfo after its first `:`.
    pub fn password(&self) -> Option<&'a S> {
        let userinfo = self.userinfo()?;
        let bytes = userinfo.as_ref();
        Some(&userinfo[memchr::memchr(b':', bytes)? + 1..bytes.len()])
    }

    /// The host as written, with the brackets of an IPv6 address.
    #[inline]
    pub fn host(&self) -> Option<&'a S> {
        self.part(Part::Host)
    }

    /// The port as written, which need not be a number.
    #[inline]
    pub fn port(&self) -> Option<&'a S> {
        self.part(Part::Port)
    }

    /// The path with its leading slash. It may be empty.
    #[inline]
    pub fn path(&self) -> &'a S {
        &self.text[self.cuts.path_start..self.cuts.path_end]
    }

    /// The query.
    #[inline]
    pub fn query(&self) -> Option<&'a S> {
        self.part(Part::Query)
    }

    /// The fragment.
    #[inline]
    pub fn fragment(&self) -> Option<&'a S> {
        self.part(Part::Fragment)
    }
}

impl<S: ?Sized> Clone for Url<'_, S> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S: ?Sized> Copy for Url<'_, S> {}

impl<S: ?Sized + AsRef<[u8]>> fmt::Debug for Url<'_, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = String::from_utf8_lossy(self.text.as_ref());
        f.debug_struct("Url").field("text", &text).field("cuts", &self.cuts).finish()
    }
}
