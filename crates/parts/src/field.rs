//! The one table of fields, behind the Rust API, the command's help and the manual.

use std::fmt;
use std::str::FromStr;

use urlslice_core::Part;

use crate::{Error, ValueType};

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

macro_rules! fields {
    ($($group:literal $basis:ident { $($variant:ident $(($argument:ty))? $name:literal $type:ident $meaning:literal)* })*) => {
        /// Something that can be asked of a URL. It parses from, and displays as, its name.
        #[derive(Clone, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Field {
            $($(#[doc = concat!("`", $name, "`: ", $meaning)] $variant $(($argument))?,)*)*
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

            fn named(name: &str) -> Option<Self> {
                match name {
                    $($($name => Some(Self::$variant $((<$argument>::default()))?),)*)*
                    _ => None,
                }
            }
        }
    };
    (@info $group:literal $name:literal $type:ident $meaning:literal) => {
        FieldInfo { name: $name, group: $group, value_type: ValueType::$type, meaning: $meaning }
    };
}

fields! {
    "raw" Raw {
        Url "url" Text "the whole input"
        Scheme "scheme" Text "`https`"
        Authority "authority" Text "userinfo, host and port"
        Userinfo "userinfo" Text "what precedes the authority's last `@`"
        User "user" Text "the userinfo up to its first `:`"
        Password "password" Text "the userinfo after its first `:`"
        Host "host" Text "as written, with the brackets of an IPv6 address"
        Port "port" Text "as written, number or not"
        Path "path" Text "with its leading slash; may be empty"
        Query "query" Text "without the `?`"
        Fragment "fragment" Text "without the `#`"
    }
    "place" Place {
        Source "source" Text "the file's name"
        Line "line" Int64 "the line, or the record of a binary file, from 1"
        Offset "offset" Int64 "the URL's first byte in the decompressed file"
    }
    "port" Derived {
        PortNumber "port_number" Int32 "the port, if it is 0 to 65535"
        EffectivePort "effective_port" Int32 "the port, or the scheme's default if it is absent or empty"
    }
    "host" Hostname {
        Hostname "hostname" Text "decoded, in lower-case ASCII, without brackets or a trailing dot"
        HostnameUnicode "hostname_unicode" Text "the hostname with `xn--` labels in Unicode"
        HostReversed "host_reversed" Text "`uk.co.example.www`"
        HostType "host_type" Text "`name`, `ipv4` or `ipv6`"
        Tld "tld" Text "the last label: `uk`"
        TldType "tld_type" Text "`country`, `generic` or `unlisted`"
        Suffix "suffix" Text "the public suffix by the list's ICANN section: `co.uk`"
        Domain "domain" Text "the suffix and one more label: `example.co.uk`"
        Subdomain "subdomain" Text "what precedes the domain: `www`"
        PrivateSuffix "private_suffix" Text "the public suffix by the whole list: `github.io`"
        PrivateDomain "private_domain" Text "that suffix and one more label: `kim.github.io`"
    }
    "path" Derived {
        Directory "directory" Text "the path up to its last slash: `/a/b/`"
        File "file" Text "the path after its last slash: `c.tar.gz`"
        Extension "extension" Text "the file after its last dot: `gz`"
        Depth "depth" Int32 "how many segments are not empty"
        Segment(i32) "segment:N" Text "the Nth of those from 1, or from the end if negative"
    }
    "decoded" Derived {
        PathDecoded "path_decoded" Text "the path, percent-decoded"
        QueryDecoded "query_decoded" Text "the query, percent-decoded, with `+` as a space"
        FragmentDecoded "fragment_decoded" Text "the fragment, percent-decoded"
        Param(String) "param:KEY" Text "the first value of that key, decoded; empty if it has no `=`"
    }
    "whole" Derived {
        Kind "kind" Text "`absolute`, `bare-host`, `network-path`, `absolute-path` or `relative-path`"
        Resolved "resolved" Text "the absolute URL, by RFC 3986 section 5.2"
        Normalized "normalized" Text "the normal form, by RFC 3986 sections 6.2.2 and 6.2.3"
        Surt "surt" Text "the sort key of web archive indexes: `com,example)/a`"
        Valid "valid" Boolean "whether it fits RFC 3986's grammar and its port is in range"
        Problem "problem" Text "the first reason why it is not valid"
        ProblemAt "problem_at" Int32 "the byte at which that problem is, from 0"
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
        match name.split_once(':') {
            Some(("param", key)) => Ok(Self::Param(key.to_owned())),
            Some(("segment", position)) => match position.parse() {
                Ok(0) | Err(_) => Err(Error::BadSegment(position.to_owned())),
                Ok(position) => Ok(Self::Segment(position)),
            },
            _ => Self::named(name).ok_or_else(|| {
                let wanted = name.to_lowercase();
                let likeness =
                    |info: &&FieldInfo| (strsim::jaro_winkler(&wanted, info.name) * 1e6) as u32;
                let nearest = Self::TABLE.iter().max_by_key(likeness).map_or("", |info| info.name);
                Error::UnknownField { name: name.to_owned(), nearest }
            }),
        }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Segment(position) => write!(f, "segment:{position}"),
            Self::Param(key) => write!(f, "param:{key}"),
            _ => f.pad(self.info().name),
        }
    }
}
