//! What the fuzz targets share.

use urlslice_batch::{Format, Reader};
use urlslice_core::Reading;

pub const READINGS: [Reading; 3] = [Reading::Web, Reading::Reference, Reading::Target];

/// A reader whose format, or none, is chosen by one byte, and whose options by another.
pub fn reader(format: u8, options: u8) -> Reader {
    let is_set = |bit: u8| options & (1 << bit) != 0;
    let format = Format::ALL.get(usize::from(format % 32)).map(|&(_, format)| format);
    let mut reader = (Reader::new().threads(1).format(format))
        .keep_blank(is_set(0))
        .strict(is_set(1))
        .comment(if is_set(2) { "#" } else { "" })
        .skip(is_set(3).into())
        .max_line_bytes(if is_set(4) { 100 } else { 1 << 20 });
    reader = reader.unescape(options >> 5 == 4);
    match options >> 5 {
        1 => reader.column("referrer"),
        2 => reader.column("2"),
        3 => reader.column("a.b"),
        5 => reader
            .log_format("$remote_addr:$remote_port $http_user_agent $host$uri$is_args$args $status")
            .unwrap(),
        6 => reader.log_format(r#"%h %l %u %t "%r" %>s %b "%{Referer}i""#).unwrap(),
        _ => reader,
    }
}
