//! The classes of bytes in RFC 3986's grammar.

use urlslice_core::ByteSet;

macro_rules! all_but_unreserved {
    ($($more:literal)*) => {
        ByteSet::of(
            concat!("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~", $($more),*)
                .as_bytes(),
        )
        .complement()
    };
}

// Each set holds the bytes that cannot stand for themselves in a part, so `%` is in all of them.
pub(crate) static NOT_UNRESERVED: ByteSet = all_but_unreserved!();
pub(crate) static NOT_IN_NAME: ByteSet = all_but_unreserved!("!$&'()*+,;=");
pub(crate) static NOT_IN_USERINFO: ByteSet = all_but_unreserved!("!$&'()*+,;=" ":");
pub(crate) static NOT_IN_LITERAL: ByteSet = all_but_unreserved!("!$&'()*+,;=" ":[]");
/// For path, query and fragment alike: splitting has already ended the path at its first `?`.
pub(crate) static NOT_IN_PATH: ByteSet = all_but_unreserved!("!$&'()*+,;=" ":@/?");

/// The same without `%`.
pub(crate) static NOT_IN_PATH_OR_ESCAPE: ByteSet = all_but_unreserved!("!$&'()*+,;=" ":@/?" "%");
