//! Tells an input's format from the signs that each format lists.

use super::catalog::Format;
use super::kit::{Method, Sample, Setup, Sign, Syntax, lines, trim};
use super::{list, table};
use crate::error::Fault;
use crate::settings::Parsing;

const COMPRESSION_EXTENSIONS: [&str; 6] = ["gz", "zst", "zstd", "bz2", "xz", "zip"];

/// A file is binary if one in this many of its first bytes is a control byte, and at least two are.
const BYTES_PER_CONTROL: usize = 16;
const JUDGED_BYTES: usize = 4 << 10;

/// Where a tar archive has its signature.
const TAR_MAGIC: std::ops::Range<usize> = 257..262;

fn first_format_with(shows: impl Fn(&Sign) -> bool) -> Option<Format> {
    Format::ALL
        .iter()
        .map(|&(_, format)| format)
        .find(|format| format.spec().signs.iter().any(&shows))
}

/// A format whose bytes must not be read as text.
pub(crate) fn binary_format(head: &[u8]) -> Option<Format> {
    first_format_with(|sign| matches!(sign, Sign::Magic(fits) if fits(head)))
}

/// Whether a slow pipe has sent enough to judge: a whole line that is not blank or a banner.
pub(crate) fn has_telling_line(head: &[u8]) -> bool {
    lines(head).any(|line| line.ends_with(b"\n") && !matches!(line.trim_ascii(), [] | [b'#', ..]))
}

/// Sets a text input up, in the `given` format or else in the one that it shows.
pub(crate) fn text_syntax(
    sample: &Sample<'_>,
    given: Option<Format>,
    options: &Parsing,
) -> Result<(Format, Setup), Fault> {
    if sample.is_whole_input && sample.telling.is_empty() {
        // An empty file, such as a log that was just rotated, has any column one asks for.
        let options = Parsing { column: None, keep: Vec::new(), ..options.clone() };
        return Ok((given.unwrap_or(Format::Lines), list::setup(&options)?));
    }
    let format = match given {
        None => by_content(sample)?.or_else(|| by_name(sample.name)),
        given => given,
    };
    let setup = match format.map(|format| format.spec().method) {
        Some(Method::Text(set_up)) => set_up(sample, options),
        _ => table::table_or_list(sample, options),
    }?;
    let guessed =
        if matches!(setup.syntax, Syntax::List { .. }) { Format::Lines } else { Format::Csv };
    Ok((format.unwrap_or(guessed), setup))
}

fn by_content(sample: &Sample<'_>) -> Result<Option<Format>, Fault> {
    if sample.telling.is_empty() {
        return Ok(None);
    }
    refuse_binary(sample.text, &sample.telling)?;
    let found = first_format_with(|sign| matches!(sign, Sign::Declaration(fits) if fits(sample)))
        .or_else(|| first_format_with(|sign| matches!(sign, Sign::Records(fit) if fit(sample))));
    match trim(sample.first_line()) {
        b"{" | b"[" | [b'[', b'{' | b'"', ..] | [b'[', b'[', b'"', ..] if found.is_none() => {
            let cause = "this looks like one JSON document, not JSON Lines; convert it, as with `jq -c '.[]'`";
            Err(Fault::format(cause).with_advice(", or pass {format=lines}"))
        }
        _ => Ok(found),
    }
}

/// The format that a name gives, under any compression's extension.
fn by_name(name: &str) -> Option<Format> {
    let name = name.to_ascii_lowercase();
    let extension = name.rsplit('.').find(|word| !COMPRESSION_EXTENSIONS.contains(word))?;
    first_format_with(|sign| matches!(sign, Sign::Extension(known) if *known == extension))
}

fn refuse_binary(text: &[u8], telling: &[&[u8]]) -> Result<(), Fault> {
    let is_control = |byte: &&u8| byte.is_ascii_control() && !byte.is_ascii_whitespace();
    let start = &text[..text.len().min(JUDGED_BYTES)];
    let controls = start.iter().filter(is_control).count();
    let urls =
        telling.iter().filter(|line| line.starts_with(b"http:") || line.starts_with(b"https:"));
    let saw = if text.get(TAR_MAGIC) == Some(b"ustar") && text.contains(&0) {
        "this is a tar archive; unpack it first"
    } else if controls < 2
        || BYTES_PER_CONTROL * controls < start.len()
        || 2 * urls.count() >= telling.len()
    {
        return Ok(());
    } else if (0..2)
        .any(|parity| start.iter().skip(parity).step_by(2).take(8).all(|&byte| byte == 0))
    {
        "this looks like UTF-16 without a byte order mark; save it as UTF-8"
    } else {
        "this looks like a binary file, with many control bytes"
    };
    Err(Fault::format(saw).with_advice(" ({format=lines} reads it as it is)"))
}
