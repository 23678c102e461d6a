use urlslice_core::{Columns, Kernel, Reading, Tokenizer, Url};

use crate::host::{DOTS_AND_UNUSUAL, HostType, Hostname, write_reversed};
use crate::percent::Plus;
use crate::suffix::Rules;
use crate::surt::Surt;
use crate::validate::first_problem;
use crate::{
    Basis, Charset, Field, Separators, SuffixList, Value, normalize, path, resolve, scheme, tld,
};

/// Derives fields from split URLs, in buffers that it reuses. Clone one for each thread.
#[derive(Clone, Debug, Default)]
pub struct Extractor {
    kernel: Kernel,
    reading: Reading,
    charset: Charset,
    separators: Separators,
    suffixes: SuffixList,
    buffer: Vec<u8>,
    spare: Vec<u8>,
    masks: Vec<[u64; 2]>,
    surt: Surt,
}

impl Extractor {
    /// Chooses the kernel for scanning bytes.
    #[must_use]
    pub fn kernel(self, kernel: Kernel) -> Self {
        Self { kernel, ..self }
    }

    /// Says in which reading the URLs were split, so that a normalised one splits the same way.
    #[must_use]
    pub fn reading(self, reading: Reading) -> Self {
        Self { reading, ..self }
    }

    /// Chooses how decoded bytes become text.
    #[must_use]
    pub fn charset(self, charset: Charset) -> Self {
        Self { charset, ..self }
    }

    /// Chooses what separates query pairs.
    #[must_use]
    pub fn separators(self, separators: Separators) -> Self {
        Self { separators, ..self }
    }

    /// Replaces the built-in Public Suffix List.
    #[must_use]
    pub fn suffix_list(self, suffixes: SuffixList) -> Self {
        Self { suffixes, ..self }
    }

    /// One field of `url`. The place fields are null, since a URL alone has no place.
    ///
    /// To describe a link as seen from a page, [`resolve`](crate::resolve) it first.
    #[inline]
    pub fn get<'a>(&'a mut self, field: &Field, url: &Url<'a>) -> Value<'a> {
        let port = |number: Option<u16>| Value::from(number.map(i64::from));
        match field {
            Field::Url => Value::Text(url.text()),
            Field::Scheme
            | Field::Authority
            | Field::Userinfo
            | Field::Host
            | Field::Port
            | Field::Path
            | Field::Query
            | Field::Fragment => field.part().and_then(|part| url.part(part)).into(),
            Field::User => url.user().into(),
            Field::Password => url.password().into(),
            Field::Source | Field::Line | Field::Offset => Value::Null,

            Field::PortNumber => port(url.port().and_then(scheme::port_number)),
            Field::EffectivePort => port(scheme::effective_port(url)),

            Field::Hostname
            | Field::HostnameUnicode
            | Field::HostReversed
            | Field::HostType
            | Field::Tld
            | Field::TldType
            | Field::Suffix
            | Field::Domain
            | Field::Subdomain
            | Field::PrivateSuffix
            | Field::PrivateDomain => {
                let name =
                    url.host().and_then(|it| Hostname::new(it, self.kernel, &mut self.buffer));
                name.and_then(|name| of_host(field, name, &self.suffixes, &mut self.spare)).into()
            }

            Field::Directory => path::directory(url).into(),
            Field::File => path::file(url).into(),
            Field::Extension => path::extension(url).into(),
            Field::Depth => Value::Integer(path::segments(url.path()).count() as i64),
            Field::Segment(position) => path::segment(url.path(), *position).into(),

            Field::PathDecoded => self.decode(Some(url.path()), Plus::Literal, url),
            Field::QueryDecoded => self.decode(url.query(), Plus::Space, url),
            Field::FragmentDecoded => self.decode(url.fragment(), Plus::Literal, url),
            Field::Param(key) => {
                let value = url.query().and_then(|query| self.raw_param(key, query, url));
                self.decode(value, Plus::Space, url)
            }

            Field::Kind => Value::Text(resolve::kind(url).as_bytes()),
            Field::Resolved => {
                self.buffer.clear();
                resolve::resolve(url, url, &mut self.buffer).then_some(&self.buffer[..]).into()
            }
            Field::Normalized => {
                let tokenizer = Tokenizer::new().kernel(self.kernel).reading(self.reading);
                Value::Text(normalize::normalize(url, tokenizer, self.kernel, &mut self.buffer))
            }
            Field::Surt => {
                self.buffer.clear();
                self.surt.write(url, &mut self.buffer).map(|()| &self.buffer[..]).into()
            }
            Field::Valid => Value::Boolean(first_problem(url, self.kernel).is_none()),
            Field::Problem => first_problem(url, self.kernel).map(|it| it.name.as_bytes()).into(),
            Field::ProblemAt => first_problem(url, self.kernel).map(|it| it.at as i64).into(),
        }
    }

    /// Calls `each` with one field of every row. For host fields, this is quicker than
    /// [`get`](Self::get).
    ///
    /// # Panics
    /// If `columns` were not split from `text`.
    #[inline]
    pub fn for_each_value(
        &mut self,
        field: &Field,
        text: &[u8],
        columns: &Columns,
        mut each: impl FnMut(Value<'_>),
    ) {
        match field {
            // The commonest gets a loop of its own.
            Field::Domain => self.for_each_host(&Field::Domain, text, columns, each),
            _ if field.basis() == Basis::Hostname => self.for_each_host(field, text, columns, each),
            _ => {
                for url in columns.rows(text) {
                    each(self.get(field, &url));
                }
            }
        }
    }

    /// Calls `each` with every decoded key and value of the URL's query, in order.
    pub fn for_each_pair(&mut self, url: &Url<'_>, mut each: impl FnMut(&str, &str)) {
        for (key, value) in self.separators.pairs(url.query().unwrap_or_default()) {
            let key = self.charset.decode_query(key, &mut self.spare);
            each(key, self.charset.decode_query(value, &mut self.buffer));
        }
    }

    #[inline(always)]
    fn for_each_host(
        &mut self,
        field: &Field,
        text: &[u8],
        columns: &Columns,
        mut each: impl FnMut(Value<'_>),
    ) {
        let in_text = |(&offset, &cut): (&u32, &u32)| offset as usize + cut as usize;
        let starts = columns.offset().iter().zip(columns.host_start()).map(in_text);
        let ends = columns.offset().iter().zip(columns.host_end()).map(in_text);
        let hosts = starts.zip(ends).map(|(start, end)| start..end);
        self.masks.clear();
        self.kernel.masks_at(&DOTS_AND_UNUSUAL, text, hosts.clone(), &mut self.masks);
        for (host, &masks) in hosts.zip(&self.masks) {
            // An absent host is empty here, and neither has a name.
            let name = Hostname::with_masks(&text[host], masks, self.kernel, &mut self.buffer);
            each(
                name.and_then(|name| of_host(field, name, &self.suffixes, &mut self.spare)).into(),
            );
        }
    }

    #[inline]
    fn decode<'a>(&'a mut self, text: Option<&'a [u8]>, plus: Plus, url: &Url<'_>) -> Value<'a> {
        let escaped = url.cuts().escaped;
        text.map(|text| self.charset.decode_bytes(text, plus, escaped, &mut self.buffer)).into()
    }

    fn raw_param<'q>(&mut self, wanted: &str, query: &'q [u8], url: &Url<'_>) -> Option<&'q [u8]> {
        let escaped = url.cuts().escaped;
        let mut is_wanted = |key| {
            self.charset.decode_bytes(key, Plus::Space, escaped, &mut self.spare)
                == wanted.as_bytes()
        };
        self.separators.pairs(query).find(|&(key, _)| is_wanted(key)).map(|(_, value)| value)
    }
}

#[inline(always)]
fn of_host<'a>(
    field: &Field,
    name: Hostname<'a>,
    list: &SuffixList,
    out: &'a mut Vec<u8>,
) -> Option<&'a [u8]> {
    Some(match field {
        Field::Domain => &name.text[list.domain_start(name, Rules::Icann)?..],
        Field::Suffix => &name.text[list.suffix_start(name, Rules::Icann)?..],
        Field::Subdomain => &name.text[..list.domain_start(name, Rules::Icann)?.checked_sub(1)?],
        Field::PrivateDomain => &name.text[list.domain_start(name, Rules::All)?..],
        Field::PrivateSuffix => &name.text[list.suffix_start(name, Rules::All)?..],
        Field::Tld => name.tld()?,
        Field::TldType => tld::tld_type(name.tld()?, list).as_bytes(),
        Field::HostType => name.host_type().name().as_bytes(),
        Field::HostReversed if name.host_type() != HostType::Name => return None,
        Field::HostReversed => {
            out.clear();
            write_reversed(name.text, b'.', out);
            out
        }
        Field::HostnameUnicode => {
            out.clear();
            name.write_unicode(out);
            out
        }
        _ => name.text,
    })
}
