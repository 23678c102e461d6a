//! What text, HTML and sitemaps share: they have links, and no columns of their own.

use super::columns::{LINK_COLUMNS, Role};
use crate::error::Fault;
use crate::format::interface::Names;
use crate::settings::Parsing;

pub(super) fn columns(options: &Parsing) -> Result<(Vec<Role>, Names), Fault> {
    let names = Names { has_links: true, ..Names::new("url", ["url"]) };
    let role = |name: &str| match Role::of(name) {
        Role::Own if name.eq_ignore_ascii_case("url") => Ok(Role::Url),
        Role::Own => Err(Fault::no_column(name, &LINK_COLUMNS)),
        role => Ok(role),
    };
    if let Some(name) = options.column.as_ref().filter(|name| !name.eq_ignore_ascii_case("url")) {
        return Err(Fault::format(format!(
            "there is no column '{name}' to search: this is one document"
        )));
    }
    Ok((options.keep.iter().map(|name| role(name)).collect::<Result<_, _>>()?, names))
}
