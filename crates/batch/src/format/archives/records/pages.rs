//! Which records of an archive may have links.

use super::http::Response;
use crate::format::archives::body::is_gzip;
use crate::records::{Page, PageKind};
use urlslice_find::MAX_PAGE_BYTES;

/// One byte over the page size limit, so that truncation can be detected.
pub(crate) const WANTED_BYTES: usize = MAX_PAGE_BYTES + 1;

/// A record's content as it is stored, and where that starts in the file.
#[derive(Clone, Copy)]
pub(crate) struct Stored<'a> {
    pub bytes: &'a [u8],
    pub position: u64,
}

impl Page {
    /// Classifies a record. For non-HTTP content, `response` has no body and the record's own type.
    pub(crate) fn of(
        content: &[u8],
        response: &Response<'_>,
        is_text: bool,
        is_cut: bool,
    ) -> Option<Self> {
        let is = |mime: &str| response.mime.eq_ignore_ascii_case(mime.as_bytes());
        let (is_xml, is_http) = (is("application/xhtml+xml"), !response.body.is_empty());
        let kind = match is("text/html") || is_xml {
            true if is_http => PageKind::Response,
            false if is_http && response.mime.is_empty() => PageKind::Response,
            true if response.status.is_empty() => PageKind::Html { is_xml },
            false if is_text => PageKind::Text,
            _ => return None,
        };
        Some(Self { kind, is_cut: is_cut || content.len() >= WANTED_BYTES })
    }
}

/// A compressed body may grow a thousandfold, so its record ends the frame.
pub(super) fn is_compressed(response: &Response<'_>) -> bool {
    let is_only_chunked = response.transfer_encoding.is_empty()
        || response.transfer_encoding.eq_ignore_ascii_case(b"chunked");
    // A chunk's size line may precede the gzip signature.
    let has_gzip = (0..response.body.len().min(16)).any(|at| is_gzip(&response.body[at..]));
    !response.content_encoding.is_empty() || !is_only_chunked || has_gzip
}
