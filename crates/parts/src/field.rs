//! The one table of fields, behind the Rust API, the command's help and the manual.

use std::fmt;
use std::str::FromStr;

use urlslice_core::{Part, Url};

use crate::context::Context;
use crate::families::host::Host;
use crate::families::{decoded, host, path, place, port, raw, whole};
use crate::{Error, Value, ValueType};

/// A row of the field table.
#[derive(Debug)]
#[non_exhaustive]
pub struct FieldInfo {
    /// The name, with a placeholder after `:` if the field takes an argument.
    pub name: &'static str,
    /// The heading that help and the manual list it under. For behaviour, see [`Field::basis`].
    pub group: &'static str,
    /// The type of its values.
    pub value_type: ValueType,
    /// What it holds, in a line.
    pub meaning: &'static str,
}

/// What a field's value is made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Basis {
    /// A slice of the URL as written.
    Raw,
    /// Where the URL was found, which only the reader of a file knows.
    Place,
    /// The hostname alone.
    Hostname,
    /// Anything else that is worked out from the URL.
    Derived,
}

/// Makes [`Field`], and a `match` for each question about one, from the table below.
macro_rules! fields {
    ($($group:literal $basis:ident {$(
        $variant:ident $(($argument:ident: $argument_type:ty = $parse:path))?
        $name:literal $type:ident $meaning:literal => $function:path;
    )*})*) => {
        /// Something that can be asked of a URL. It parses from, and displays as, its name.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Field {
            $($(#[doc = concat!("`", $name, "`: ", $meaning)] $variant $(($argument_type))?,)*)*
        }

        impl Field {
            /// Every field, in the manual's order.
            pub const TABLE: &[FieldInfo] = &[$($(fields!(@info $group $name $type $meaning),)*)*];

            /// The field's row of the table.
            pub fn info(&self) -> &'static FieldInfo {
                match self {
                    $($(Self::$variant { .. } => &fields!(@info $group $name $type $meaning),)*)*
                }
            }

            /// What the field's value is made from.
            #[inline]
            pub fn basis(&self) -> Basis {
                match self {
                    $($(Self::$variant { .. } => Basis::$basis,)*)*
                }
            }

            /// Calls the field's function, unless its basis is the hostname.
            #[inline(always)]
            pub(crate) fn of_url<'a>(&self, url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
                match self {
                    $($(Self::$variant $(($argument))? => {
                        fields!(@of_url $basis, $function(url, context $(, $argument)?))
                    })*)*
                }
            }

            /// Calls the field's function, if its basis is the hostname.
            #[inline(always)]
            pub(crate) fn of_host<'a>(&self, host: Host<'a>) -> Value<'a> {
                match self {
                    $($(Self::$variant $(($argument))? => {
                        $(let _ = $argument;)?
                        fields!(@of_host $basis, $function(host $(, $argument)?))
                    })*)*
                }
            }

            fn named(name: &str) -> Result<Self, Error> {
                $($(fields!(@return_if_named name $name $variant $($parse)?);)*)*
                Err(unknown(name))
            }

            fn argument(&self) -> Option<&dyn fmt::Display> {
                match self {
                    $($(Self::$variant $(($argument))? => fields!(@option $($argument)?),)*)*
                }
            }
        }
    };
    (@of_url Hostname, $call:expr) => { Value::Null };
    (@of_url $basis:ident, $call:expr) => { $call };
    (@of_host Hostname, $call:expr) => { $call };
    (@of_host $basis:ident, $call:expr) => { Value::Null };
    (@option) => { None };
    (@option $argument:ident) => { Some($argument) };
    (@return_if_named $given:ident $name:literal $variant:ident) => {
        if $given == $name {
            return Ok(Self::$variant);
        }
    };
    (@return_if_named $given:ident $name:literal $variant:ident $parse:path) => {
        if let Some(argument) = $given.strip_prefix(without_placeholder($name)) {
            return $parse(argument).map(Self::$variant);
        }
    };
    (@info $group:literal $name:literal $type:ident $meaning:literal) => {
        FieldInfo { name: $name, group: $group, value_type: ValueType::$type, meaning: $meaning }
    };
}

// A family is its heading and basis. A field is its variant, with any argument and its parser, then
// its name, type and meaning, and the function that derives it.
fields! {
    "raw" Raw {
        Url "url" Text "the whole input" => raw::url;
        Scheme "scheme" Text "`https`" => raw::scheme;
        Authority "authority" Text "userinfo, host and port" => raw::authority;
        Userinfo "userinfo" Text "what precedes the authority's last `@`" => raw::userinfo;
        User "user" Text "the userinfo up to its first `:`" => raw::user;
        Password "password" Text "the userinfo after its first `:`" => raw::password;
        Host "host" Text "as written, with the brackets of an IPv6 address" => raw::host;
        Port "port" Text "as written, number or not" => raw::port;
        Path "path" Text "with its leading slash; may be empty" => raw::path;
        Query "query" Text "without the `?`" => raw::query;
        Fragment "fragment" Text "without the `#`" => raw::fragment;
    }
    "place" Place {
        Source "source" Text "the file's name" => place::unknown;
        Line "line" Int64 "the line, or the record of a binary file, from 1" => place::unknown;
        Offset "offset" Int64 "the URL's first byte in the decompressed file" => place::unknown;
    }
    "port" Derived {
        PortNumber "port_number" Int32 "the port, if it is 0 to 65535" => port::number;
        EffectivePort "effective_port" Int32 "the port, or the scheme's default if it is absent or empty"
            => port::effective;
    }
    "host" Hostname {
        Hostname "hostname" Text "decoded, in lower-case ASCII, without brackets or a trailing dot"
            => host::hostname;
        HostnameUnicode "hostname_unicode" Text "the hostname with `xn--` labels in Unicode"
            => host::unicode;
        HostReversed "host_reversed" Text "`uk.co.example.www`" => host::reversed;
        HostType "host_type" Text "`name`, `ipv4` or `ipv6`" => host::host_type;
        Tld "tld" Text "the last label: `uk`" => host::tld;
        TldType "tld_type" Text "`country`, `generic` or `unlisted`" => host::tld_type;
        Suffix "suffix" Text "the public suffix by the list's ICANN section: `co.uk`"
            => host::suffix;
        Domain "domain" Text "the suffix and one more label: `example.co.uk`" => host::domain;
        DomainLabel "domain_label" Text "the domain without its suffix: `example`"
            => host::domain_label;
        Subdomain "subdomain" Text "what precedes the domain: `www`" => host::subdomain;
        PrivateSuffix "private_suffix" Text "the public suffix by the whole list: `github.io`"
            => host::private_suffix;
        PrivateDomain "private_domain" Text "that suffix and one more label: `kim.github.io`"
            => host::private_domain;
        IpScope "ip_scope" Text "`loopback`, `private`, `link-local`, `public` or `reserved`; null for a name"
            => host::ip_scope;
    }
    "path" Derived {
        Directory "directory" Text "the path up to its last slash: `/a/b/`" => path::directory;
        File "file" Text "the path after its last slash: `c.tar.gz`" => path::file;
        Extension "extension" Text "the file after its last dot: `gz`" => path::extension;
        Depth "depth" Int32 "how many segments are not empty" => path::depth;
        Route "route" Text "the path with `:id` for numbers, UUIDs and long hex: `/user/:id`"
            => path::route;
        Segment(position: i32 = path::parse_position)
            "segment:N" Text "the Nth segment that is not empty, from 1, or from the end if negative"
            => path::segment;
    }
    "decoded" Derived {
        PathDecoded "path_decoded" Text "the path, percent-decoded" => decoded::path;
        QueryDecoded "query_decoded" Text "the query, percent-decoded, with `+` as a space"
            => decoded::query;
        FragmentDecoded "fragment_decoded" Text "the fragment, percent-decoded"
            => decoded::fragment;
        Param(key: String = decoded::parse_key)
            "param:KEY" Text "the first value of that key, decoded; empty if it has no `=`"
            => decoded::param;
        QueryKeys "query_keys" Text "the query's distinct keys, decoded, sorted and joined by `&`"
            => decoded::query_keys;
    }
    "whole" Derived {
        Kind "kind" Text "`absolute`, `bare-host`, `network-path`, `absolute-path` or `relative-path`"
            => whole::kind;
        Resolved "resolved" Text "the absolute URL, by RFC 3986 section 5.2" => whole::resolved;
        Rewritten "rewritten" Text "the URL after the base and all rewrites" => raw::url;
        Origin "origin" Text "scheme, host and any port that is not the default, in normal form"
            => whole::origin;
        Normalized "normalized" Text "the normal form, by RFC 3986 sections 6.2.2 and 6.2.3"
            => whole::normalized;
        Canonical "canonical" Text "a key for duplicates: no `https://`, `www.` or tracking; pairs sorted"
            => whole::canonical;
        Surt "surt" Text "the sort key of web archive indexes: `com,example)/a`" => whole::surt;
        Valid "valid" Boolean "whether it fits RFC 3986's grammar and its port is in range"
            => whole::valid;
        Problem "problem" Text "the first reason why it is not valid" => whole::problem;
        ProblemAt "problem_at" Int32 "the byte at which that problem is, from 0"
            => whole::problem_at;
    }
}

impl Field {
    /// The part that this field is, if the cuts alone locate it.
    #[inline]
    pub fn part(&self) -> Option<Part> {
        Some(match self {
            Self::Scheme => Part::Scheme,
            Self::Authority => Part::Authority,
            Self::Userinfo => Part::Userinfo,
            Self::Host => Part::Host,
            Self::Port => Part::Port,
            Self::Path => Part::Path,
            Self::Query => Part::Query,
            Self::Fragment => Part::Fragment,
            _ => return None,
        })
    }
}

impl FromStr for Field {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::named(name)
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.argument() {
            Some(argument) => write!(f, "{}{argument}", without_placeholder(self.info().name)),
            None => f.pad(self.info().name),
        }
    }
}

/// `param:` for `param:KEY`.
fn without_placeholder(name: &str) -> &str {
    name.find(':').map_or(name, |colon| &name[..=colon])
}

/// A typo changes one letter, or one in this many.
const LETTERS_PER_TYPO: usize = 4;

/// A shorter prefix, such as `p`, is too ambiguous for a suggestion.
const MIN_ABBREVIATION: usize = 3;

fn unknown(name: &str) -> Error {
    let given = name.to_lowercase();
    let given = given.split(':').next().unwrap_or_default().trim();
    let typos_if_near = |info: &'static FieldInfo| {
        let known = without_placeholder(info.name).trim_end_matches(':');
        let typos = strsim::damerau_levenshtein(given, known);
        let is_near = typos <= (known.len().max(given.len()) / LETTERS_PER_TYPO).max(1)
            || (given.len() >= MIN_ABBREVIATION && known.starts_with(given))
            || given.split(['_', '-', '.']).any(|word| word == known);
        is_near.then_some((typos, info.name))
    };
    let nearest = Field::TABLE.iter().filter_map(typos_if_near).min_by_key(|&(typos, _)| typos);
    Error::UnknownField { name: name.to_owned(), nearest: nearest.map_or("", |(_, name)| name) }
}
