//! Reads a file of sites: line by line, or as a table's host column.

use std::ops::ControlFlow;

use urlslice_batch::block_rules::{HostsLine, is_adblock_header, is_adblock_rule};
use urlslice_batch::{Block, Format, Reader};

use super::entry::{LineKind, ListSyntax, Site, read_line};
use super::ranges::AddressRange;
use crate::data::{Texts, TextsBuilder};
use crate::error::Error;
use crate::plan::conditions::skipped::{Skipped, Skipping, read_skipping};
use crate::spec::ListFile;

/// Headers of a table's host column, the best first. With none of them, the reader chooses.
const HOST_COLUMNS: [&str; 10] =
    ["domain", "host", "hostname", "site", "origin", "fqdn", "cidr", "network", "ip", "url"];

/// How many lines, beside comments, tell how a list is written.
const JUDGED_LINES: usize = 100;

/// The sites in some lines.
pub(super) struct SiteEntries {
    pub names: Texts<'static>,
    pub ranges: Vec<AddressRange>,
}

/// Gives the file's sites to `add`, a block at a time.
pub(super) fn read(
    file: &ListFile,
    mut add: impl FnMut(SiteEntries) + Send,
) -> Result<Option<Skipped>, Error> {
    let (reader, dialect) = way_to_read(file);
    let take = |found: SiteEntries| {
        let has_sites = !found.names.spans.is_empty() || !found.ranges.is_empty();
        add(found);
        has_sites
    };
    read_skipping(file, &reader, |block, skipping| sites_in(block, dialect, skipping), take)
}

fn sites_in(
    block: &Block<'_>,
    dialect: ListSyntax,
    skipping: &mut Skipping,
) -> Result<SiteEntries, Error> {
    let (mut names, mut ranges) = (TextsBuilder::with_rows(block.len()), Vec::new());
    for (row, cell) in block.columns().rows(block.text()).enumerate() {
        let cell = cell.text().trim_ascii();
        let meaning = read_line(cell, dialect, |site| match site {
            Site::Name(name) => names.push(Some(&name)),
            Site::Addresses(range) => ranges.push(range),
        });
        // Only a table gives a row with nothing in it.
        if meaning == LineKind::Unusable || cell.is_empty() {
            skipping.add(block, row, cell, "whole site");
        }
    }
    Ok(SiteEntries { names: names.finish()?, ranges })
}

/// The first lines or cells that `reader` finds, without `#` comments. None if it fails.
fn first_cells(file: &ListFile, reader: &Reader) -> Vec<Vec<u8>> {
    let cells_of = |block: &Block<'_>| -> Vec<Vec<u8>> {
        let cells = block.urls().map(|url| url.map_or(&[][..], |url| url.text().trim_ascii()));
        cells.filter(|cell| !cell.starts_with(b"#")).take(JUDGED_LINES).map(Vec::from).collect()
    };
    let mut cells = Vec::new();
    let _ = reader.run([file.input()], cells_of, |first| {
        cells = first;
        if cells.is_empty() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    });
    cells
}

/// Lines come first, so a list of names is never taken for a table under the header `link`.
fn way_to_read(file: &ListFile) -> (Reader, ListSyntax) {
    let detecting = Reader::new().threads(1);
    #[cfg(feature = "arrays")]
    let detecting = crate::input::with_columnar(detecting);
    let by_line = detecting.clone().format(Format::Lines);
    let lines = first_cells(file, &by_line);
    let rules = lines.iter().filter(|line| is_adblock_rule(line)).count();
    let opens_filter_list =
        |line: &Vec<u8>| is_adblock_header(line) || (line.starts_with(b"!") && rules > 0);
    if lines.first().is_some_and(opens_filter_list) {
        return (by_line, ListSyntax::Adblock);
    }
    let count = |cells: &[Vec<u8>], meaning| {
        cells.iter().filter(|cell| read_line(cell, ListSyntax::Mixed, drop) == meaning).count()
    };
    let usable = count(&lines, LineKind::Sites);
    let hosts_lines = lines.iter().filter_map(|line| HostsLine::parse(line)).count();
    if usable.max(hosts_lines) + rules >= count(&lines, LineKind::Unusable) {
        return (by_line, ListSyntax::Mixed);
    }
    // One look tells which of the usual headers a table has, if it has any.
    let columns = detecting.clone().for_any_of(HOST_COLUMNS).peek(&mut file.input()).ok();
    let is_there =
        |name: &&str| columns.as_ref().is_some_and(|input| input.schema.find(name).is_some());
    let by_header =
        HOST_COLUMNS.into_iter().filter(is_there).map(|name| detecting.clone().column(name));
    let as_table = detecting.clone().format(Format::Csv);
    // Addresses do not look like URLs to the reader, and they usually come first.
    let by_content = [detecting.clone(), as_table.clone(), as_table.column("1")];
    let mut tables = by_header.chain(by_content);
    let table = tables.find(|table| count(&first_cells(file, table), LineKind::Sites) > usable);
    (table.unwrap_or(by_line), ListSyntax::Mixed)
}
