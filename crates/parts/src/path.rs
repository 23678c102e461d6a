//! A path's segments, and the removal of `.` and `..` from it.

/// The segments of a path that are not empty, not yet decoded.
///
/// ```
/// assert!(urlslice_parts::segments(b"/a//b/").eq([b"a", b"b"]));
/// ```
pub fn segments(path: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    path.split(|&byte| byte == b'/').filter(|segment| !segment.is_empty())
}

/// Whether a `.` or `..` segment may be among those after the first.
pub(crate) fn may_have_dot_segments(path: &[u8]) -> bool {
    memchr::memchr_iter(b'.', path).any(|dot| path[..dot].ends_with(b"/"))
}

/// RFC 3986 section 5.2.4, in place on the path `out[start..]`, in linear time.
pub(crate) fn remove_dot_segments(out: &mut Vec<u8>, start: usize) {
    let (mut read, mut write) = (start, start);
    while read < out.len() {
        let rest = &out[read..];
        let length = memchr::memchr(b'/', &rest[1..]).map_or(rest.len(), |slash| slash + 1);
        let (piece, is_last) = (&rest[..length], length == rest.len());
        match piece {
            b"." | b".." => read += 1,
            b"/." | b"/.." => {
                if piece == b"/.." {
                    write = start + memchr::memrchr(b'/', &out[start..write]).unwrap_or(0);
                }
                if is_last {
                    out[write] = b'/';
                    write += 1;
                }
            }
            _ => {
                out.copy_within(read..read + length, write);
                write += length;
            }
        }
        read += length;
    }
    out.truncate(write);
}

/// Puts `/.` before a path `out[start..]` that starts with `//` and would parse as an authority.
pub(crate) fn shield_double_slash(out: &mut Vec<u8>, start: usize) {
    if out[start..].starts_with(b"//") {
        out.splice(start..start, *b"/.");
    }
}
