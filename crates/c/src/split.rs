//! Splits one URL, lines, or separate strings.

use std::ffi::c_char;

use urlslice_core::{Columns, Reading, Tokenizer};

use crate::columns::CutColumns;
use crate::pointers::{is_null, output, slice};
use crate::status::{ErrorMessage, Refusal, Status, URLSLICE_NO_ROOM, URLSLICE_TOO_LARGE, report};

/// A piece of lines is this long, and then goes on to a line's end. Its cuts stay in cache until they are copied.
const PIECE_BYTES: usize = 64 << 10;
const PIECE_STRINGS: usize = 1024;

/// The reading for lists of URLs: `example.com/a` has a host.
pub const URLSLICE_READING_WEB: i32 = 0;
/// The reading of RFC 3986, for links: `example.com/a` is a path.
pub const URLSLICE_READING_REFERENCE: i32 = 1;
/// The reading for the targets of HTTP requests: `//a/b` is a path.
pub const URLSLICE_READING_TARGET: i32 = 2;

/// A slice of the URL that was split, without a NUL at its end.
#[repr(C)]
pub struct Text {
    /// NULL if the part is absent, which differs from being empty.
    pub data: *const c_char,
    /// In bytes.
    pub length: usize,
}

/// The parts of one URL.
#[repr(C)]
pub struct Parts {
    /// Without its `:`.
    pub scheme: Text,
    /// Without its `@`.
    pub userinfo: Text,
    /// As written, with the brackets of an IPv6 address.
    pub host: Text,
    /// As written, number or not.
    pub port: Text,
    /// Never absent, but may be empty.
    pub path: Text,
    /// Without its `?`.
    pub query: Text,
    /// Without its `#`.
    pub fragment: Text,
}

/// Splits one URL. Any bytes split, and nothing is trimmed, decoded or copied.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn urlslice_split(
    url: *const c_char,
    length: usize,
    reading: i32,
    parts: *mut Parts,
    error: *mut ErrorMessage,
) -> Status {
    let work = || {
        // SAFETY: the caller vouches for both pointers.
        let (bytes, parts) =
            unsafe { (slice("url", url.cast::<u8>(), length)?, output("parts", parts)?) };
        let split = tokenizer(reading)?.split(bytes);
        let text = |part: Option<&[u8]>| match part {
            None => Text { data: std::ptr::null(), length: 0 },
            // An empty slice of Rust may point nowhere, which `printf` and `memcpy` do not allow.
            Some(_) if length == 0 => {
                Text { data: if url.is_null() { c"".as_ptr() } else { url }, length: 0 }
            }
            Some(part) => Text { data: part.as_ptr().cast(), length: part.len() },
        };
        parts.write(Parts {
            scheme: text(split.scheme()),
            userinfo: text(split.userinfo()),
            host: text(split.host()),
            port: text(split.port()),
            path: text(Some(split.path())),
            query: text(split.query()),
            fragment: text(split.fragment()),
        });
        Ok(())
    };
    // SAFETY: the caller vouches for `error`.
    unsafe { report(error, work) }
}

/// Splits a buffer of any size with one URL on each line, and sets `rows` to their number.
///
/// A line ends at LF or CRLF, and the last needs no end. Blanks around a URL are no part of it, and a blank
/// line gives no row. With `URLSLICE_NO_ROOM`, the first `capacity` rows are written and `rows` counts all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn urlslice_split_lines(
    text: *const c_char,
    length: usize,
    reading: i32,
    columns: *const CutColumns,
    rows: *mut usize,
    error: *mut ErrorMessage,
) -> Status {
    let work = || {
        // SAFETY: the caller vouches for the three pointers.
        let (rows, text, columns) = unsafe {
            (
                output("rows", rows)?.write(0),
                slice("text", text.cast::<u8>(), length)?,
                columns.as_ref(),
            )
        };
        let (columns, tokenizer) =
            (columns.ok_or_else(|| is_null("columns"))?, tokenizer(reading)?);
        let (mut start, mut piece) = (0, Columns::new());
        while start < text.len() {
            let least = text.len().min(start + PIECE_BYTES);
            let end =
                memchr::memchr(b'\n', &text[least..]).map_or(text.len(), |rest| least + rest + 1);
            tokenizer.split_lines(&text[start..end], &mut piece).map_err(too_large)?;
            // SAFETY: the caller vouches for the arrays.
            unsafe { columns.write(*rows, &piece, start) };
            (start, *rows) = (end, *rows + piece.len());
        }
        check_room(columns, *rows)
    };
    // SAFETY: the caller vouches for `error`.
    unsafe { report(error, work) }
}

/// Splits `count` URLs that each lie on their own, into one row each. Nothing is trimmed.
///
/// With `URLSLICE_NO_ROOM`, nothing is written.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn urlslice_split_each(
    urls: *const *const c_char,
    lengths: *const usize,
    count: usize,
    reading: i32,
    columns: *const CutColumns,
    error: *mut ErrorMessage,
) -> Status {
    let work = || {
        // SAFETY: the caller vouches for the three pointers.
        let (urls, lengths, columns) = unsafe {
            (slice("urls", urls, count)?, slice("lengths", lengths, count)?, columns.as_ref())
        };
        let (columns, tokenizer) =
            (columns.ok_or_else(|| is_null("columns"))?, tokenizer(reading)?);
        check_room(columns, count)?;
        let (mut strings, mut piece) = (Vec::new(), Columns::new());
        for first in (0..count).step_by(PIECE_STRINGS) {
            strings.clear();
            for row in first..count.min(first + PIECE_STRINGS) {
                // SAFETY: the caller vouches for each string.
                let string = unsafe { slice("url", urls[row].cast::<u8>(), lengths[row]) };
                strings.push(string.map_err(|Refusal(status, cause)| {
                    Refusal(status, format!("row {row}: {cause}"))
                })?);
            }
            tokenizer.split_each(strings.iter().copied(), &mut piece).map_err(too_large)?;
            // SAFETY: the caller vouches for the arrays.
            unsafe { columns.write(first, &piece, 0) };
        }
        Ok(())
    };
    // SAFETY: the caller vouches for `error`.
    unsafe { report(error, work) }
}

fn tokenizer(reading: i32) -> Result<Tokenizer, Refusal> {
    Ok(Tokenizer::new().reading(match reading {
        URLSLICE_READING_WEB => Reading::Web,
        URLSLICE_READING_REFERENCE => Reading::Reference,
        URLSLICE_READING_TARGET => Reading::Target,
        _ => return Err(Refusal::invalid(format!("there is no reading {reading}"))),
    }))
}

fn check_room(&CutColumns { capacity, .. }: &CutColumns, rows: usize) -> Result<(), Refusal> {
    match rows <= capacity {
        true => Ok(()),
        false => Err(Refusal(
            URLSLICE_NO_ROOM,
            format!("there are {rows} rows, but room for {capacity}"),
        )),
    }
}

fn too_large(_: urlslice_core::Error) -> Refusal {
    Refusal(URLSLICE_TOO_LARGE, "a URL has about 4 GiB or more".into())
}
