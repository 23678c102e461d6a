//! The kinds of compression, and how each is recognised.

use super::stream::Stream;

/// The largest window that a zstd or xz file may ask for: 128 MiB.
#[cfg(feature = "compression")]
pub(super) const MAX_WINDOW_LOG: u32 = 27;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
    Bzip2,
    Xz,
    Zip,
}

/// Enough bytes for any signature. None holds an LF, so a shorter first line is enough too.
const SIGNATURE_BYTES: usize = 8;

impl Compression {
    pub fn of(stream: &mut Stream) -> Option<Self> {
        match stream.head(|head| head.len() >= SIGNATURE_BYTES || head.contains(&b'\n')) {
            [0x1f, 0x8b, ..] => Some(Self::Gzip),
            // The second is a skippable frame, with which pzstd starts.
            [0x28, 0xb5, 0x2f, 0xfd, ..] | [0x50..=0x5f, 0x2a, 0x4d, 0x18, ..] => Some(Self::Zstd),
            [b'B', b'Z', b'h', b'1'..=b'9', rest @ ..]
                if rest.starts_with(b"1AY&") || rest.starts_with(b"\x17rE8") =>
            {
                Some(Self::Bzip2)
            }
            [0xfd, b'7', b'z', b'X', b'Z', ..] => Some(Self::Xz),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => Some(Self::Zip),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Gzip => "gzip",
            Self::Zstd => "zstd",
            Self::Bzip2 => "bzip2",
            Self::Xz => "xz",
            Self::Zip => "zip",
        }
    }
}
