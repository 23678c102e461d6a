//! Writes records again with other URLs. This serves `urlslice-columns`, and is no stable API.

use std::any::Any;
use std::ops::Range;

use urlslice_core::{Reading, Tokenizer};

use crate::block::Block;
use crate::error::{Error, Fault};
use crate::format::{
    EditSite, Editable, Escaping, Format, Rereader, UrlPiece, range_in, request_parts,
};
pub use crate::format::{Escapes, Places};
use crate::records::Records;
use crate::settings::Parsing;

/// The records of one block, from a run that reads them [for editing](crate::schema::Request::is_for_editing).
pub struct RecordEditor<'a> {
    block: &'a Block<'a>,
    /// A list has none.
    parser: Option<&'a Editable>,
    reread: Records,
    between: Vec<u8>,
}

/// Fails for a format whose records are not about one URL each, or must agree with other files.
pub fn check_editable(block: &Block<'_>) -> Result<(), Error> {
    let of_links = block.has_links().then_some("a text with links");
    let Some(kind) = block.format().abilities().uneditable.or(of_links) else { return Ok(()) };
    let cause = format!("{kind} cannot be edited; ask for the field 'rewritten'");
    Err(Fault::format(cause).locate(block.source(), 0))
}

impl<'a> RecordEditor<'a> {
    /// `block` must have records of text.
    pub fn new(block: &'a Block<'a>) -> Self {
        let parser = block.parser.and_then(|parser| (parser as &dyn Any).downcast_ref());
        Self { block, parser, reread: Records::default(), between: Vec::new() }
    }

    /// The index of the referrers for [`Block::kept`], if they are to be edited.
    pub fn referrer_column(&self) -> Option<usize> {
        let parser = self.parser.filter(|parser| parser.referrers.is_some())?;
        Some(parser.options.request.columns.len())
    }

    /// Whether a row without a referrer has none, and is not just cut short there.
    pub fn lacks_referrer(&mut self, row: usize) -> bool {
        let Some(Editable { referrers: Some(reader), options, .. }) = self.parser else {
            return true;
        };
        let record = self.block.record(row).unwrap_or_default();
        reread(reader, options, record, &mut self.reread).is_some()
    }

    /// What goes before these records: a log's banner, or the header. It has no last LF.
    pub fn header(&self) -> Option<Vec<u8>> {
        let banner = self.parser.and_then(|parser| parser.banner.as_deref());
        let header = banner.or(self.block.header())?;
        let text = self.block.text();
        let has_cr = memchr::memchr(b'\n', text).is_some_and(|end| text[..end].ends_with(b"\r"));
        Some([header, if has_cr { b"\r" } else { b"" }].concat())
    }

    /// A row's record with any CR of its line end, as a slice of the block's text.
    #[inline]
    pub fn record(&self, row: usize) -> &'a [u8] {
        let text = self.block.text();
        let Some(record) = self.block.record(row) else { return &text[..0] };
        let range = range_in(text, record);
        &text[range.start..range.end + usize::from(text[range.end..].starts_with(b"\r\n"))]
    }

    /// The stretches of one of the block's records that hold its values, each with its escapes.
    pub fn values(&self, record: &[u8]) -> Vec<(Range<usize>, Escapes)> {
        let whole = || vec![(0..record.len(), Escapes::None)];
        self.parser.map_or_else(whole, |own| own.urls.parser.values(record, &own.options))
    }

    /// Appends that record with the URLs that are given. Returns `false`, and appends nothing, if it
    /// would not be read back with those.
    ///
    /// # Errors
    /// If the URL is joined from pieces, and one that has changed has no place.
    pub fn write(
        &mut self,
        row: usize,
        url: Option<&[u8]>,
        referrer: Option<&[u8]>,
        out: &mut Vec<u8>,
    ) -> Result<bool, Error> {
        let start = out.len();
        // An empty URL would be read as none.
        let is_written = url != Some(b"")
            && referrer != Some(b"")
            && self.write_changed(row, url, referrer, out)?;
        out.extend_from_slice(&self.record(row)[self.block.record(row).map_or(0, <[u8]>::len)..]);
        out.truncate(if is_written { out.len() } else { start });
        Ok(is_written)
    }

    fn write_changed(
        &mut self,
        row: usize,
        url: Option<&[u8]>,
        referrer: Option<&[u8]>,
        out: &mut Vec<u8>,
    ) -> Result<bool, Error> {
        let (block, referrer_column) = (self.block, self.referrer_column());
        let mut record = block.record(row).unwrap_or_default();
        let old_url = block.columns().row(block.text(), row).text();
        let Some(parser) = self.parser.filter(|_| block.format() != Format::Lines) else {
            let written = if old_url.is_empty() { &record[..0] } else { old_url };
            let site = EditSite::new(record, written, old_url, Escaping::None);
            let new = url.unwrap_or(old_url);
            splice(record, vec![(site, new.to_vec())], out);
            return Ok(memchr::memchr(b'\n', new).is_none());
        };
        let mut replace = |reader: &Rereader, record: &[u8], old: &[u8], new, out: &mut Vec<u8>| {
            let edit_sites = match reader.parser.edit_sites(record, 0, &parser.options) {
                Some(edit_sites) => edit_sites,
                None => vec![EditSite::new(record, old, old, Escaping::Word)],
            };
            if let Some(piece) = lacking_piece(&edit_sites, old, new) {
                let cause =
                    format!("this log joins its URL from pieces, and has no {piece} to edit");
                return Err(Fault::format(cause).at(0).locate(block.source(), block.line(row) - 1));
            }
            let start = out.len();
            splice(record, replacements(edit_sites, old, new), out);
            Ok(memchr::memchr(b'\n', &out[start..]).is_none_or(|_| record.contains(&b'\n'))
                && reread(reader, &parser.options, &out[start..], &mut self.reread)
                    .is_some_and(|read| without_spaces(read) == without_spaces(new)))
        };
        let Some((new, (reader, column))) =
            referrer.zip(parser.referrers.as_ref().zip(referrer_column))
        else {
            return replace(&parser.urls, record, old_url, url.unwrap_or(old_url), out);
        };
        if let Some(url) = url {
            self.between.clear();
            if !replace(&parser.urls, record, old_url, url, &mut self.between)? {
                return Ok(false);
            }
            record = &self.between;
        }
        replace(reader, record, block.kept(row, column).unwrap_or_default(), new, out)
    }
}

/// The URL that `record` gives, or an empty text for null. `None` if it gives no good row.
fn reread<'r>(
    reader: &Rereader,
    options: &Parsing,
    record: &'r [u8],
    rows: &'r mut Records,
) -> Option<&'r [u8]> {
    rows.reset(record, reader.width);
    reader.parser.parse(record, options, rows);
    let is_good = rows.len() == 1 && rows.malformed.is_empty() && rows.fault.is_none();
    is_good.then(|| rows.bytes(rows.cells[0], record).unwrap_or_default())
}

/// A space may have been trimmed or percent-encoded, which makes no other URL.
fn without_spaces(url: &[u8]) -> std::borrow::Cow<'_, [u8]> {
    if !url.contains(&b' ') {
        return url.into();
    }
    url.trim_ascii().split(|&byte| byte == b' ').collect::<Vec<_>>().join(&b"%20"[..]).into()
}

fn lacking_piece(edit_sites: &[EditSite], old: &[u8], new: &[u8]) -> Option<&'static str> {
    let has = |piece| edit_sites.iter().any(|site| site.piece == piece);
    // A request for a proxy has a whole URL in the path's place.
    let is_whole = edit_sites.iter().any(|site| site.piece == UrlPiece::Whole || site.text == old);
    let lacks = |&(piece, _): &(UrlPiece, _)| {
        !has(piece) && forms_of(piece, old, false)[0] != forms_of(piece, new, false)[0]
    };
    let lacking = [(UrlPiece::Scheme, "scheme"), (UrlPiece::Host, "host")].into_iter().find(lacks);
    lacking.filter(|_| !is_whole && !edit_sites.is_empty()).map(|(_, name)| name)
}

/// The new text of each site that holds a piece of the old URL which has changed.
fn replacements(edit_sites: Vec<EditSite>, old: &[u8], new: &[u8]) -> Vec<(EditSite, Vec<u8>)> {
    let has_query =
        edit_sites.iter().any(|site| matches!(site.piece, UrlPiece::Query | UrlPiece::MarkedQuery));
    let replacement = |site: EditSite| {
        let (olds, news) =
            (forms_of(site.piece, old, has_query), forms_of(site.piece, new, has_query));
        // A request line is the only site that holds more than its piece.
        let place = match (site.piece, request_parts(&site.text)) {
            (UrlPiece::Request, [_, Some(target), _]) => range_in(&site.text, target),
            _ => 0..site.text.len(),
        };
        let own = if site.text == b"-" { b"" } else { &site.text[place.clone()] };
        let (_, &text) =
            olds.iter().zip(&news).find(|(old, _)| **old == own).filter(|(old, new)| old != new)?;
        let text = match text {
            [] if site.piece == UrlPiece::Query && !site.is_in_json => b"-".to_vec(),
            _ => [&site.text[..place.start], text, &site.text[place.end..]].concat(),
        };
        Some((site, text))
    };
    edit_sites.into_iter().filter_map(replacement).collect()
}

/// The texts that a site of this piece may have for `url`, the likelier first.
fn forms_of(piece: UrlPiece, url: &[u8], has_query_site: bool) -> [&[u8]; 3] {
    if piece == UrlPiece::Whole {
        return [url; 3];
    }
    let split = Tokenizer::new().reading(Reading::Target).split(url);
    let (target, tail) = (&url[split.cuts().path_start..], &url[split.cuts().path_end..]);
    match piece {
        UrlPiece::Scheme => [split.scheme().unwrap_or_default(); 3],
        UrlPiece::Host => {
            [split.authority(), split.host(), split.host()].map(Option::unwrap_or_default)
        }
        UrlPiece::Port => [split.port().unwrap_or_default(); 3],
        // A request for a proxy has a whole URL in the path's place.
        UrlPiece::Path if has_query_site => [split.path(), target, url],
        UrlPiece::Path | UrlPiece::Request => [target, split.path(), url],
        UrlPiece::Query => [tail.strip_prefix(b"?").unwrap_or_default(); 3],
        UrlPiece::MarkedQuery | UrlPiece::Whole => [tail; 3],
    }
}

fn splice(record: &[u8], mut replacements: Vec<(EditSite, Vec<u8>)>, out: &mut Vec<u8>) {
    replacements.sort_by_key(|(site, _)| site.range.start);
    // One member of JSON may stand for two pieces.
    replacements.dedup_by_key(|(site, _)| site.range.start);
    let mut copied = 0;
    for (site, text) in replacements {
        out.extend_from_slice(&record[copied..site.range.start]);
        site.write(&text, record, out);
        copied = site.range.end;
    }
    out.extend_from_slice(&record[copied..]);
}
