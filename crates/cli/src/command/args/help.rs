//! The examples and the list of fields that end each help page.

use std::fmt::Write;

use urlslice_parts::{Field, SuffixList};

pub const MAIN: &str = "\
Examples:
  urlslice summary urls.txt
  urlslice fields -f host,path urls.txt
  urlslice count -f domain --top 20 cdx-00000.gz
  urlslice offsets urls.txt -o offsets.arrow

Exit status: 0 done, 1 an input or output failed, 2 wrong usage.";

pub const OFFSETS: &str = "\
Columns: offset, scheme_end, authority_start, host_start, host_end, path_start, path_end,
query_end, length, escaped.

Examples:
  urlslice offsets urls.txt -o offsets.arrow
  urlslice offsets --with-url --to jsonl urls.txt";

pub const FIELDS: &str = "\
Examples:
  urlslice fields -f url,domain,path,query links.csv -o links.parquet
  urlslice fields -f resolved --base https://example.com/ --unique urls.txt
  urlslice fields -f time,status,path --where 'status>=400' access.log
  urlslice fields --template '{origin}/robots.txt' --where origin --unique urls.txt
  urlslice fields -f '*,domain' links.csv -o links.parquet
  urlslice fields -f url --partition hostname=4 cdx-*.gz -o frontier/";

pub const PARAMS: &str = "\
Examples:
  urlslice params urls.txt
  urlslice params -f domain --column referrer access.log";

pub const COUNT: &str = "\
Examples:
  urlslice count -f domain --top 20 cdx-00000.gz
  urlslice count -f domain --where status=200 --sum length --distinct hostname cdx-00000.gz
  urlslice count --links -f page:domain,domain --where tag=a crawl.warc.gz
  urlslice count -f param:utm_source --column referrer access.log";

pub const FILTER: &str = "\
A table keeps its header. Where records are not lines (WARC, Parquet, Arrow), or with --to, only
the URLs are written, unless --keep '*' asks for whole rows. `urlslice fields --help` lists the fields.

Examples:
  urlslice filter --not-site @blocklist.txt --where extension=pdf urls.txt
  urlslice filter --where 'path~^/blog/' --where '!query' access.log
  urlslice filter --where 'url not contains login' --shard canonical=0/10 urls.txt
  urlslice filter --keep '*' --unique-by surt --max-per domain=1000 cdx-00000.gz -o kept/
  urlslice filter --not-site @blocklist.txt cdx-*.gz -o allowed/ --rejects dropped/ --resume";

pub const EDIT: &str = "\
In a log, both target and referrer are rewritten, unless --column names one. A record that is malformed
or has no result stays as it is; with --redact it is left out. Tests drop records, as in filter.

Examples:
  urlslice edit --drop-tracking --sort-params links.csv -o clean.csv
  urlslice edit --redact 'token,*key' access.log
  urlslice edit --default-scheme https --drop fragment urls.txt";

pub const SUMMARY: &str = "\
It reads once, in flat memory. Counts are exact, but for a list with over 65,536 distinct values,
which is marked as estimated.

Examples:
  urlslice summary cdx-00000.gz
  urlslice summary --column referrer access.log
  urlslice summary --json links.csv";

pub const EXPLAIN: &str = "\
Examples:
  urlslice explain 'https://kim@www.example.co.uk:8080/a/b.pdf?q=caf%C3%A9#top'
  urlslice explain --base https://example.com/a/b ../c";

pub const BENCH: &str = "\
It times splitting alone and then with a few fields, on one thread, on up to 256 MiB of URLs in
memory. With --kernel, only that one is timed beside the scalar path.

Examples:
  urlslice bench
  urlslice bench -f domain,param:q urls.txt
  urlslice bench --json urls.txt";

pub const KERNELS: &str = "\
Examples:
  urlslice kernels";

pub const COMPLETIONS: &str = "\
Examples:
  urlslice completions bash > urlslice.bash
  urlslice completions zsh > _urlslice";

pub const MAN: &str = "\
Examples:
  urlslice man > urlslice.1";

pub fn with_fields(examples: &str) -> String {
    let mut text = String::from("Fields:\n");
    for info in Field::TABLE {
        let _ = writeln!(text, "  {:18}{}", info.name, info.meaning.replace('`', ""));
    }
    let _ = writeln!(
        text,
        "  {:18}any of those, of the URL in a column: referrer:domain, page:host",
        "COLUMN:FIELD"
    );
    text + "\n" + examples
}

pub fn version() -> String {
    format!("{} (Public Suffix List from {})", env!("CARGO_PKG_VERSION"), SuffixList::BUILT_IN)
}
