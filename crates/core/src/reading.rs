//! The three ways to read a URL that does not start with `scheme://`.

/// How to read a URL that does not start with `scheme://`.
///
/// | input | `Web` | `Reference` | `Target` |
/// |---|---|---|---|
/// | `example.com/a` | host, path | path | path |
/// | `example.com:443` | host, port | scheme, path | host, port |
/// | `//a/b` | host, path | host, path | path |
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reading {
    /// For URL lists and referrers: as `Reference`, but a bare host is an authority.
    #[default]
    Web,
    /// For links that have a base: RFC 3986.
    Reference,
    /// For request lines: a leading `/` always starts the path, and `host:443` is an authority.
    Target,
}
