//! The one table of options. The command's flags and Python's keywords are made from it, and the
//! manual and Python's stubs are tested against it.

use serde_json::{Map, Value};
use urlslice_batch::{Format, Reader};

use super::lists::Lists;
use super::option::Kind::{
    Choice, Column, Columns, Flag, Keys, Limits, Names, Number, Path, Settings, Text, Texts,
};
use super::option::{Group, OptionInfo};

macro_rules! options {
    ($($group:ident { $(#[doc = $help:literal] $name:ident: $type:ty = $kind:expr, $value:literal;)* })*) => {
        /// What a run should do, as plain data: the command's flags, under the names of Python's
        /// keywords. It serialises with serde, as a map of the options that are set.
        ///
        /// ```
        /// use urlslice_batch::Input;
        /// use urlslice_columns::{Output, OutputFormat, Spec};
        ///
        /// let spec: Spec = serde_json::from_str(r#"{"fields": ["domain"], "where": ["scheme=https"]}"#)?;
        ///
        /// let (input, mut out) = (Input::bytes("urls", "https://www.a.example/\nftp://b.example/"), Vec::new());
        /// spec.plan()?.write(&spec.reader()?, [input], &Output::new(OutputFormat::Tsv), &mut out)?;
        /// assert_eq!(out, b"a.example\n");
        /// # Ok::<(), Box<dyn std::error::Error>>(())
        /// ```
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        #[non_exhaustive]
        pub struct Spec {
            $($(#[doc(hidden)] pub $name: $type,)*)*
            pub(crate) lists: Lists,
        }

        impl Spec {
            #[doc(hidden)]
            pub const OPTIONS: &[OptionInfo] = &[$($(OptionInfo {
                name: without_raw_prefix(stringify!($name)),
                group: Group::$group,
                kind: $kind,
                value_name: $value,
                help: $help.trim_ascii(),
            },)*)*];

            /// Returns `false` if there is no such option.
            pub(super) fn set_value(&mut self, name: &str, value: Value) -> serde_json::Result<bool> {
                $($(if name == without_raw_prefix(stringify!($name)) {
                    self.$name = serde_json::from_value::<Option<$type>>(value)?.unwrap_or_default();
                    return Ok(true);
                })*)*
                Ok(false)
            }

            /// The options that differ from their defaults.
            pub(super) fn values(&self) -> Map<String, Value> {
                let mut values = Map::new();
                $($(if self.$name != <$type>::default() {
                    values.insert(without_raw_prefix(stringify!($name)).into(), serde_json::json!(self.$name));
                })*)*
                values
            }
        }
    };
}

/// `where` is a keyword of Rust, so its field is `r#where`.
const fn without_raw_prefix(name: &str) -> &str {
    if let [b'r', b'#', ..] = name.as_bytes() { name.split_at(2).1 } else { name }
}

fn formats() -> Vec<&'static str> {
    ["auto"].into_iter().chain(Format::ALL.iter().map(|&(name, _)| name)).collect()
}

const ANY: u64 = u64::MAX;

options! {
    Result {
        /// The command whose result this is [default: fields]
        command: Option<String> = Choice(|| vec!["offsets", "fields", "params", "count", "filter", "edit"]), "NAME";
        /// The fields or input columns to write, separated by commas; * is every column
        fields: Vec<String> = Columns, "LIST";
        /// Write a line for each row, such as '{scheme}://{host}{path}'; null is empty, and {{ is {
        template: Option<String> = Text, "TEXT";
        /// Append the URL itself
        with_url: bool = Flag, "";
        /// Put the file's name first, even with one input
        with_source: bool = Flag, "";
        /// Append these columns of a table, index or log, as text; * is all of them, with their types
        keep: Vec<String> = Columns, "COLUMNS";
        /// Drop rows that repeat an earlier one; scheme and host are then in lower case
        unique: bool = Flag, "";
        /// Keep the first row of each key, which is fields or columns separated by commas; may repeat
        unique_by: Vec<Vec<String>> = Keys, "LIST";
        /// Keep the first N rows of each key, after --unique-by; may repeat
        max_per: Vec<(Vec<String>, u64)> = Limits, "LIST=N";
        /// With -o DIR/, write N files, each with the rows that --shard would keep
        partition: Option<String> = Text, "FIELD=N";
        /// Write only the first N rows
        top: Option<u64> = Number(0, ANY), "N";
        /// Append the exact sum of this column; may repeat
        sum: Vec<String> = Columns, "COLUMN";
        /// Append how many values this field or column has; may repeat
        distinct: Vec<String> = Columns, "FIELD";
    }
    Meaning {
        /// Resolve each link against its row's value in this column, or else against --base
        base_column: Option<String> = Text, "COLUMN";
        /// Resolve links against this URL; all fields but url, kind, source, line and offset describe the result
        base: Option<String> = Text, "URL";
        /// How decoded bytes become text; auto is UTF-8, or else ISO 8859-1 [default: auto]
        charset: Option<String> = Choice(|| vec!["auto", "utf8", "latin1"]), "CHARSET";
        /// Bytes that separate query pairs, besides &
        separators: Option<String> = Text, "BYTES";
        /// Use this Public Suffix List instead of the built-in one
        suffix_list: Option<String> = Path, "FILE";
    }
    Rewrites {
        /// Undo `hxxp`, `[.]`, `(.)`, `[dot]`, `[:]` and their like
        refang: bool = Flag, "";
        /// Give this scheme to a bare host or a //host
        default_scheme: Option<String> = Text, "NAME";
        /// Follow known redirectors to the URL that they hold; nothing is fetched
        unwrap: bool = Flag, "";
        /// Drop utm_*, gclid, fbclid and other pairs that never choose content
        drop_tracking: bool = Flag, "";
        /// Drop the pairs of these keys, in any case; * is any text, and @FILE lists keys
        drop_param: Vec<String> = Names, "KEYS";
        /// Set to REDACTED the values of these keys, in query and fragment, and the password
        redact: Option<Vec<String>> = Names, "KEYS";
        /// Sort the pairs by key
        sort_params: bool = Flag, "";
        /// Set the scheme, userinfo, host, port, path, query or fragment, or one pair as param:KEY=TEXT; may repeat
        set: Vec<(String, String)> = Settings, "PART=TEXT";
        /// Drop these parts
        drop: Vec<String> = Names, "PART";
    }
    Tests {
        /// NAME=TEXT, ~REGEX, @FILE or >=NUMBER; a bare NAME; 'NAME contains TEXT', 'under PREFIX' or 'equals NAME'; ! or not negates
        r#where: Vec<String> = Texts, "TEST";
        /// Keep hosts that are, or lie below, any of these names or address ranges; @FILE is a block list
        site: Option<Vec<String>> = Texts, "NAME";
        /// Drop such hosts
        not_site: Option<Vec<String>> = Texts, "NAME";
        /// Keep the rows whose key has the hash I modulo N, from 0; the same rows on every machine
        shard: Vec<String> = Texts, "FIELD=I/N";
    }
    Input {
        /// The input's format [default: auto]
        format: Option<String> = Choice(formats), "FORMAT";
        /// The column that holds the URL: a name, a number from 1, or a JSON path such as a.b
        column: Option<String> = Column, "COLUMN";
        /// Take the links in each record: in an archive's pages, or in the text or HTML of --column
        links: bool = Flag, "";
        /// Read logs by this LogFormat of Apache or log_format of nginx, as it stands in the configuration
        log_format: Option<String> = Text, "TEXT";
        /// The encoding of text, such as windows-1252 [default: UTF-8, or by a byte order mark]
        encoding: Option<String> = Text, "NAME";
        /// Read TSV and CSV exactly as urlslice writes them, undoing its escapes
        unescape: bool = Flag, "";
        /// How to read a URL that does not start with scheme://; browser reads all by the WHATWG standard [default: by format]
        reading: Option<String> = Choice(|| vec!["web", "reference", "target", "browser"]), "READING";
        /// Skip this many lines at the start of each file
        skip: Option<u64> = Number(0, ANY), "N";
        /// Skip lines that start with this
        comment: Option<String> = Text, "PREFIX";
        /// Give a row of length 0 for each blank line of a list
        keep_blank: bool = Flag, "";
        /// Stop at the first malformed record, instead of giving a row of nulls
        strict: bool = Flag, "";
        /// The longest line or record to accept, at most 1 GiB [default: 67108864]
        max_line_bytes: Option<u64> = Number(1, Reader::MAX_LINE_BYTES as u64), "BYTES";
    }
    Running {
        /// The most workers to use [default: one for each core]
        threads: Option<u64> = Number(0, 1024), "N";
        /// auto, scalar, sse2, avx2, avx512 or neon [default: auto]
        kernel: Option<String> = Text, "KERNEL";
    }
}
