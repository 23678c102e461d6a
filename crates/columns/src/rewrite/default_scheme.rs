//! Gives a scheme to a URL that has a host but none.

use urlslice_batch::Block;

use super::step::{Changes, Rewrite, Rewriting, Tools};
use crate::data::Urls;

pub(super) fn prepare(settings: &Rewriting, _: &Tools<'_>) -> Option<Box<dyn Rewrite>> {
    let scheme = settings.default_scheme.as_ref()?;
    Some(Box::new(DefaultScheme { opening: format!("{scheme}://") }))
}

struct DefaultScheme {
    opening: String,
}

impl Rewrite for DefaultScheme {
    fn apply(&self, urls: &Urls<'_>, _: &Block<'_>) -> Changes {
        Changes::of_each(urls, |url, out| {
            let lacks_one = url.scheme().is_none() && url.host().is_some();
            if lacks_one {
                out.extend_from_slice(self.opening.as_bytes());
                out.extend_from_slice(&url.text()[url.cuts().authority_start..]);
            }
            lacks_one
        })
    }
}
