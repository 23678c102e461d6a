//! Draws one URL, and lists its fields in plain words.

use std::io::{self, Write};
use std::net::IpAddr;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;
use urlslice_columns::{Plan, Spec, fitting_start};
use urlslice_core::{Reading, Tokenizer, Url};
use urlslice_parts::{Browser, Extractor, Field, Scheme, Value, hostname};

use super::drawing::draw;
use crate::command::failure::Failure;
use crate::command::screen::{self, shown, write_wrapped};

const REFUSED: &str = "A browser would refuse this URL.";

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

pub fn run(text: &[u8], spec: &Spec) -> Result<(), Failure> {
    let usual = if spec.base.is_some() { Reading::Reference } else { Reading::Web };
    let mut reading = spec.split_reading()?.unwrap_or(usual);
    let input = Tokenizer::new().reading(reading).split(text);
    let base = spec.base.as_deref().map(str::as_bytes);
    let in_browser = Browser::default().reading(reading).read(text, base).map(Vec::from);
    let (mut result, mut resolved) = (None, Vec::new());
    if let Some(base) = &spec.base {
        // For its check of the base.
        Plan::records().base(base)?;
        let is_resolved =
            urlslice_parts::resolve(&urlslice_core::split(base.as_bytes()), &input, &mut resolved);
        result = is_resolved.then_some(&resolved);
    }
    let out = &mut anstream::stdout().lock();
    let is_as_browser = spec.is_as_browser();
    if is_as_browser {
        let Some(url) = &in_browser else { return Ok(write_wrapped(out, "", REFUSED)?) };
        result = Some(url);
    }
    if result.is_some() {
        reading = Reading::Reference;
    }
    let url = result.map_or(input, |result| Tokenizer::new().reading(reading).split(&result[..]));
    let mut extractor = spec.extractor()?.reading(reading);

    draw(&url, out)?;
    list_fields(&input, &url, is_as_browser, &mut extractor, out)?;
    list_pairs(&url, &mut extractor, out)?;
    if !is_as_browser {
        point_at_problem(&url, &mut extractor, out)?;
        compare_hosts(&url, in_browser.as_deref(), out)?;
    }
    Ok(())
}

/// Tells of a browser that goes elsewhere than the URL seems to say.
fn compare_hosts(url: &Url<'_>, in_browser: Option<&[u8]>, out: &mut impl Write) -> io::Result<()> {
    let Some(text) = in_browser else {
        if url.scheme().is_some() {
            writeln!(out)?;
            write_wrapped(out, "", REFUSED)?;
        }
        return Ok(());
    };
    let Some(host) = urlslice_core::split(text).host().and_then(hostname) else { return Ok(()) };
    let own = url.host().and_then(hostname);
    // An IPv6 address has many spellings.
    let address = |name: &str| name.parse::<IpAddr>().ok();
    if own.is_some_and(|own| {
        own == host || address(&own).is_some_and(|own| Some(own) == address(&host))
    }) {
        return Ok(());
    }
    let red = AnsiColor::Red.on_default();
    writeln!(out)?;
    write_wrapped(
        out,
        "",
        &format!("{red}A browser would go to another host: {}{red:#}", shown(host.as_bytes())),
    )?;
    write_wrapped(out, "", &format!("It reads this as {} (--as browser).", shown(text)))
}

fn list_fields(
    input: &Url<'_>,
    url: &Url<'_>,
    is_as_browser: bool,
    extractor: &mut Extractor,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut group, mut absent) = ("", Vec::new());
    for info in Field::TABLE.iter().filter(|info| info.group != "place" && !info.name.contains(':'))
    {
        let Ok(field) = info.name.parse() else { continue };
        let subject = if matches!(field, Field::Url | Field::Kind) { input } else { url };
        let value = match field {
            Field::Rewritten if url.text() == input.text() => continue,
            _ => (Browser::verdict(&field, true).filter(|_| is_as_browser))
                .unwrap_or_else(|| extractor.get(&field, subject)),
        };
        let value = match value {
            Value::Null => {
                absent.push(info.name);
                continue;
            }
            Value::Text([]) => "(empty)".to_owned(),
            Value::Text(text) => shown(text),
            Value::Integer(number) => number.to_string(),
            Value::Boolean(truth) => truth.to_string(),
        };
        if std::mem::replace(&mut group, info.group) != info.group {
            writeln!(out)?;
        }
        let remark = remark(&field, &value, url).map(|remark| format!("  {DIM}({remark}){DIM:#}"));
        write_wrapped(
            out,
            &format!("{BOLD}{:18}{BOLD:#}", info.name),
            &(value + &remark.unwrap_or_default()),
        )?;
    }
    writeln!(out)?;
    for (index, names) in absent.chunks(5).enumerate() {
        let label = if index == 0 { "absent" } else { "" };
        write_wrapped(out, &format!("{DIM}{label:18}"), &format!("{}{DIM:#}", names.join(" ")))?;
    }
    Ok(())
}

fn remark(field: &Field, value: &str, url: &Url<'_>) -> Option<&'static str> {
    let scheme = url.scheme().and_then(Scheme::named);
    Some(match (field, value) {
        (Field::Scheme, _) => scheme?.description,
        (Field::EffectivePort, _) if scheme?.default_port == value.parse().ok() => {
            "the scheme's default port"
        }
        (Field::TldType, "country") => "a country-code top-level domain, or ccTLD",
        (Field::TldType, "generic") => "a generic top-level domain, or gTLD",
        (Field::TldType, _) => "not in the Public Suffix List",
        (Field::Domain, _) => "what can be registered",
        (Field::Problem, "illegal-byte") => {
            "a URI cannot hold this byte here; it must be percent-encoded"
        }
        (Field::Problem, "bad-escape") => "two hex digits must follow a %",
        (Field::Problem, "bad-ip-literal") => "brackets must hold an IPv6 address",
        (Field::Problem, "bad-port") => "a port is a number up to 65535",
        (Field::Problem, "colon-in-first-segment") => "it would be read as the end of a scheme",
        _ => return None,
    })
}

fn list_pairs(url: &Url<'_>, extractor: &mut Extractor, out: &mut impl Write) -> io::Result<()> {
    let mut pairs = Vec::new();
    extractor.for_each_pair(url, |key, value| {
        pairs.push(format!("{} = {}", shown(key.as_bytes()), shown(value.as_bytes())));
    });
    if !pairs.is_empty() {
        writeln!(out, "\n{BOLD}query pairs, decoded{BOLD:#}")?;
    }
    pairs.iter().try_for_each(|pair| write_wrapped(out, "  ", pair))
}

fn point_at_problem(
    url: &Url<'_>,
    extractor: &mut Extractor,
    out: &mut impl Write,
) -> io::Result<()> {
    let Value::Integer(at) = extractor.get(&Field::ProblemAt, url) else { return Ok(()) };
    let problem = shown(extractor.get(&Field::Problem, url).as_bytes().unwrap_or_default());
    let (before, after) = url.text().split_at(at as usize);
    let (mut before, mut after) = (shown(before), shown(after));
    if let Some(width) = screen::width() {
        // Only the surroundings are shown, so that the mark and its name fit under them.
        let room = width.saturating_sub("^ ".len() + problem.len());
        if before.width() > room {
            let backwards = String::from_iter(before.chars().rev());
            let kept = fitting_start(&backwards, room.saturating_sub(1)).len();
            before = format!("…{}", &before[before.len() - kept..]);
        }
        let room = width.saturating_sub(before.width());
        if after.width() > room {
            after = format!("{}…", fitting_start(&after, room.saturating_sub(1)));
        }
    }
    let (indent, red) = (" ".repeat(before.width()), AnsiColor::Red.on_default());
    writeln!(out, "\n{before}{after}\n{indent}{red}^ {problem}{red:#}")?;
    write_wrapped(out, "", "This URL is not valid, so a browser may read it differently.")
}
