//! Which shortcut each field has.

use super::{Answer, Stage, Tile, canonical, domain, grammar, param, paths, surt};
use crate::Field;
use crate::context::Context;
use crate::suffix_tree::Rules;

/// Answers a tile's rows. Returns false if there is no shortcut for them.
pub(crate) fn answer_field(
    field: &Field,
    tile: Tile<'_>,
    context: &mut Context,
    stage: &mut Stage<Answer>,
) -> bool {
    let Context { kernel, ref suffixes, .. } = *context;
    match field {
        Field::Valid => stage.run(kernel, tile, grammar::Valid),
        Field::Problem | Field::ProblemAt => stage.run(kernel, tile, grammar::Problem),
        Field::Normalized => stage.run(kernel, tile, grammar::Normalized),
        Field::Origin => stage.run(kernel, tile, grammar::Origin),
        Field::Extension => stage.run(kernel, tile, paths::Extension),
        Field::Route => stage.run(kernel, tile, paths::Route),
        Field::Canonical => stage.run(kernel, tile, canonical::Canonical(context)),
        Field::Surt => stage.run(kernel, tile, surt::Surt(context)),
        Field::Param(key) => {
            param::Param::new(key, context).is_some_and(|param| stage.run(kernel, tile, param))
        }
        Field::Domain => stage.run(kernel, tile, domain::Domain(suffixes.rules(Rules::Icann))),
        Field::PrivateDomain => stage.run(kernel, tile, domain::Domain(suffixes.rules(Rules::All))),
        _ => false,
    }
}
