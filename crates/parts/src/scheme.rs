//! Well-known schemes, and port numbers.

use urlslice_core::Url;

/// A well-known scheme. Other schemes split like these, but have no default port.
#[derive(Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Scheme {
    /// Its name, in lower case.
    pub name: &'static str,
    /// The port that is meant when none is written.
    pub default_port: Option<u16>,
    /// What it is for, in a few words.
    pub description: &'static str,
}

const fn row(name: &'static str, default_port: Option<u16>, description: &'static str) -> Scheme {
    Scheme { name, default_port, description }
}

impl Scheme {
    /// Every known scheme, the commonest first.
    pub const TABLE: &[Scheme] = &[
        row("https", Some(443), "a web resource, over TLS"),
        row("http", Some(80), "a web resource"),
        row("ws", Some(80), "a WebSocket"),
        row("wss", Some(443), "a WebSocket, over TLS"),
        row("ftp", Some(21), "a file on an FTP server"),
        row("tftp", Some(69), "a file on a trivial FTP server"),
        row("gopher", Some(70), "a Gopher menu or document"),
        row("irc", Some(6667), "a chat channel"),
        row("news", Some(119), "a Usenet group or article"),
        row("nntp", Some(119), "a Usenet group or article on a given server"),
        row("telnet", Some(23), "a remote terminal"),
        row("ssh", Some(22), "a secure shell"),
        row("sftp", Some(22), "a file, over SSH"),
        row("git", Some(9418), "a Git repository"),
        row("rsync", Some(873), "files on an rsync server"),
        row("imap", Some(143), "a mailbox on an IMAP server"),
        row("pop", Some(110), "a mailbox on a POP3 server"),
        row("about", None, "a browser's own page"),
        row("data", None, "content held in the URL itself"),
        row("feed", None, "a news feed"),
        row("file", None, "a local file"),
        row("mailto", None, "an email address"),
        row("tel", None, "a telephone number"),
        row("urn", None, "a lasting name, with no location"),
    ];

    /// Looks up a scheme, in any case.
    pub fn named(name: &[u8]) -> Option<&'static Self> {
        Self::TABLE.iter().find(|scheme| scheme.name.as_bytes().eq_ignore_ascii_case(name))
    }
}

pub(crate) fn port_number(port: &[u8]) -> Option<u16> {
    port.first()?;
    port.iter().try_fold(0_u16, |number, &digit| {
        number.checked_mul(10)?.checked_add(char::from(digit).to_digit(10)? as u16)
    })
}

pub(crate) fn default_port(url: &Url<'_>) -> Option<u16> {
    Scheme::named(url.scheme()?)?.default_port
}

pub(crate) fn effective_port(url: &Url<'_>) -> Option<u16> {
    match url.port() {
        None | Some([]) => default_port(url),
        Some(port) => port_number(port),
    }
}
