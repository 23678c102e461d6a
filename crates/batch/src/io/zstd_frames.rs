//! Decodes zstd frames one at a time, with the dictionary that a `.warc.zst` may open with.

use std::io::{self, BufRead, Read};

use zstd::stream::raw::{DParameter, Decoder, Operation};

use super::compression::MAX_WINDOW_LOG;
use super::stream::Stream;

pub(super) const FRAME_MAGIC: &[u8] = b"\x28\xb5\x2f\xfd";

/// Starts the skippable frame that holds a dictionary. Its length follows.
pub(super) const DICTIONARY_MAGIC: &[u8] = b"\x5d\x2a\x4d\x18";

/// Limits the dictionary's size, both compressed and decompressed.
const MAX_DICTIONARY_BYTES: u64 = 16 << 20;

/// Reads the dictionary's frame, if `input` is at one.
pub(super) fn read_dictionary(input: &mut Stream) -> io::Result<Option<Vec<u8>>> {
    // No other frame starts with this byte.
    if input.fill_buf()?.first() != DICTIONARY_MAGIC.first() {
        return Ok(None);
    }
    let (mut magic, mut length) = ([0; 4], [0; 4]);
    input.read_exact(&mut magic)?;
    if magic != DICTIONARY_MAGIC {
        return Err(io::Error::other("no frame starts here"));
    }
    input.read_exact(&mut length)?;
    let length = u64::from(u32::from_le_bytes(length));
    let stored = read_bounded(input.take(length))?;
    if (stored.len() as u64) < length {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    if !stored.starts_with(FRAME_MAGIC) {
        return Ok(Some(stored));
    }
    let mut decoder = zstd::Decoder::with_buffer(&stored[..])?;
    decoder.window_log_max(MAX_WINDOW_LOG)?;
    read_bounded(decoder).map(Some)
}

fn read_bounded(dictionary: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    if dictionary.take(MAX_DICTIONARY_BYTES + 1).read_to_end(&mut bytes)? as u64
        > MAX_DICTIONARY_BYTES
    {
        let limit = MAX_DICTIONARY_BYTES >> 20;
        return Err(io::Error::other(format!("the dictionary is over the limit of {limit} MiB")));
    }
    Ok(bytes)
}

/// Stops at each frame's end. The zstd crate's reader can too, but then allocates a new window for
/// the next frame.
pub(super) struct FrameDecoder {
    pub input: Stream,
    decoder: Decoder<'static>,
    /// How many dictionaries have been read. Concatenated files each bring their own.
    pub dictionary_count: usize,
    is_in_frame: bool,
    /// The last read filled its buffer, so the decoder may have more output without more input.
    may_hold_text: bool,
}

impl FrameDecoder {
    pub fn new(input: Stream) -> io::Result<Self> {
        let decoder = decoder_with(&[])?;
        Ok(Self { input, decoder, dictionary_count: 0, is_in_frame: false, may_hold_text: false })
    }

    /// Starts the next frame. A dictionary's frame has no text, and is consumed here.
    pub fn start_frame(&mut self) -> io::Result<()> {
        match read_dictionary(&mut self.input)? {
            Some(dictionary) => {
                self.decoder = decoder_with(&dictionary)
                    .map_err(|_| io::Error::other("the dictionary is damaged"))?;
                self.dictionary_count += 1;
            }
            None => (self.is_in_frame, self.may_hold_text) = (true, false),
        }
        Ok(())
    }
}

fn decoder_with(dictionary: &[u8]) -> io::Result<Decoder<'static>> {
    let mut decoder = Decoder::with_dictionary(dictionary)?;
    decoder.set_parameter(DParameter::WindowLogMax(MAX_WINDOW_LOG))?;
    Ok(decoder)
}

impl Read for FrameDecoder {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        while self.is_in_frame {
            let input = if self.may_hold_text { &[] } else { self.input.fill_buf()? };
            if input.is_empty() && !self.may_hold_text {
                return Err(io::ErrorKind::UnexpectedEof.into());
            }
            let status = self.decoder.run_on_buffers(input, out)?;
            self.input.consume(status.bytes_read);
            self.is_in_frame = status.remaining > 0;
            self.may_hold_text = status.bytes_written == out.len();
            if status.bytes_written > 0 {
                return Ok(status.bytes_written);
            }
        }
        Ok(0)
    }
}
