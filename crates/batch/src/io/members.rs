//! The members of a gzip file and the frames of a zstd file, each of which decompresses alone.

use std::io;

use zstd::zstd_safe::{self, DCtx, DDict};

use super::compression::{Compression, MAX_WINDOW_LOG};
use super::libdeflate::Inflater;
use super::member_stream::MemberStream;
use super::random_access::RandomAccess;
use super::stream::Stream;
use super::zstd_frames::{DICTIONARY_MAGIC, FRAME_MAGIC, read_dictionary};

/// A compression whose files may be a series of members.
#[derive(Clone, Copy)]
pub(crate) enum Codec {
    Gzip,
    Zstd,
}

/// The most bytes that [`Codec::find_start`] needs to see of a member.
pub(crate) const START_BYTES: usize = 10;

/// Deflate's highest possible compression ratio.
const MAX_DEFLATE_RATIO: usize = 1032;

/// The ratio that is assumed for a member that does not state its decompressed size.
const USUAL_RATIO: usize = 5;

impl Codec {
    pub fn of(compression: Compression) -> Option<Self> {
        match compression {
            Compression::Gzip => Some(Self::Gzip),
            Compression::Zstd => Some(Self::Zstd),
            _ => None,
        }
    }

    pub fn stream(self, input: Stream) -> io::Result<MemberStream> {
        match self {
            Self::Gzip => Ok(MemberStream::gzip(input)),
            Self::Zstd => MemberStream::zstd(input),
        }
    }

    /// Finds the first member signature. It may be a false one, since a member can store any bytes
    /// uncompressed.
    pub fn find_start(self, bytes: &[u8]) -> Option<usize> {
        match self {
            Self::Gzip => memchr::memmem::find_iter(bytes, b"\x1f\x8b\x08").find(|&start| {
                // The flags, the time, the level and the system, as real writers set them.
                matches!(bytes[start + 3..], [..0x20, _, _, _, _, 0 | 2 | 4, ..=19 | 255, ..])
            }),
            Self::Zstd => memchr::memmem::find(bytes, FRAME_MAGIC),
        }
    }

    /// Estimates the decompressed size, assuming that `member` is exactly one member.
    pub fn guess_text_bytes(self, member: &[u8]) -> usize {
        let stated = match self {
            Self::Gzip => member
                .last_chunk()
                .map(|&size| u32::from_le_bytes(size) as usize)
                .filter(|&size| size / MAX_DEFLATE_RATIO <= member.len()),
            Self::Zstd => zstd_safe::get_frame_content_size(member)
                .ok()
                .flatten()
                .and_then(|size| size.try_into().ok()),
        };
        stated.unwrap_or(USUAL_RATIO * member.len())
    }
}

/// The dictionary that a zstd file opens with, for all workers to share.
pub(crate) struct Dictionary {
    prepared: DDict<'static>,
    /// Where its frame ends in the file.
    pub end: u64,
}

impl Dictionary {
    /// `None` if there is none, or if it is damaged. The [`MemberStream`] reports the damage.
    pub fn of(file: &RandomAccess) -> Option<Self> {
        let mut input = Stream::new(file.cursor(0), false);
        let bytes = read_dictionary(&mut input).ok()??;
        Some(Self { prepared: DDict::try_create(&bytes)?, end: input.position })
    }
}

/// The fast path, which decompresses whole members in memory. On any problem the caller falls back
/// to a [`MemberStream`], which reports the error.
pub(crate) enum Unpacker<'a> {
    Gzip(Inflater),
    Zstd(DCtx<'static>, Option<&'a Dictionary>),
}

impl<'a> Unpacker<'a> {
    pub fn new(codec: Codec, dictionary: Option<&'a Dictionary>) -> Option<Self> {
        Some(match codec {
            Codec::Gzip => Self::Gzip(Inflater::new()?),
            Codec::Zstd => Self::Zstd(DCtx::try_create()?, dictionary),
        })
    }

    /// Decompresses the first member of `input`. Returns the bytes read and the bytes written.
    pub fn unpack(&mut self, input: &[u8], out: &mut [u8]) -> Option<(usize, usize)> {
        // Members that need a check which only the streaming decoder makes are declined.
        match self {
            Self::Gzip(inflater) if !has_header_checksum(input) => inflater.inflate(input, out),
            Self::Zstd(context, dictionary)
                if !asks_for_huge_window(input) && !input.starts_with(DICTIONARY_MAGIC) =>
            {
                let length = zstd_safe::find_frame_compressed_size(input).ok()?;
                let frame = &input[..length];
                let written = match dictionary {
                    Some(dictionary) => {
                        context.decompress_using_ddict(out, frame, &dictionary.prepared)
                    }
                    None => context.decompress(out, frame),
                };
                Some((length, written.ok()?))
            }
            _ => None,
        }
    }
}

/// RFC 1952's flag FHCRC.
fn has_header_checksum(member: &[u8]) -> bool {
    member.get(3).is_some_and(|flags| flags & 2 != 0)
}

/// By RFC 8878, a frame that is not a single segment has a byte with its window's exponent, less
/// 10, above three bits of fraction.
fn asks_for_huge_window(frame: &[u8]) -> bool {
    const SINGLE_SEGMENT: u8 = 1 << 5;
    matches!(*frame, [0x28, _, _, _, flags, window, ..] if flags & SINGLE_SEGMENT == 0 && u32::from(window) > (MAX_WINDOW_LOG - 10) << 3)
}
