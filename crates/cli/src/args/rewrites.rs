//! Flags that change URLs after they are split.

use clap::{Arg, Args};
use urlslice_columns::{Error, Plan};
use urlslice_core::Part;

use super::choices::one_of;

const PARTS: [(&str, Part); 7] = [
    ("scheme", Part::Scheme),
    ("userinfo", Part::Userinfo),
    ("host", Part::Host),
    ("port", Part::Port),
    ("path", Part::Path),
    ("query", Part::Query),
    ("fragment", Part::Fragment),
];

const HEADING: &str = "Rewrites (in this order; --base and --as browser come before --unwrap)";

#[derive(Args)]
#[command(next_help_heading = HEADING)]
pub struct RewriteArgs {
    #[arg(long, help = "Undo hxxp, [.], (.), [dot], [:] and their like")]
    refang: bool,
    /// Give this scheme to a bare host or a //host
    #[arg(long, value_name = "NAME")]
    default_scheme: Option<String>,
    /// Follow known redirectors to the URL that they hold; nothing is fetched
    #[arg(long)]
    unwrap: bool,
    /// Drop utm_*, gclid, fbclid and other pairs that never choose content
    #[arg(long)]
    drop_tracking: bool,
    /// Drop the pairs of these keys, in any case; * is any text, and @FILE lists keys
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    drop_param: Vec<String>,
    /// Set to REDACTED the values of these keys, in query and fragment, and the password
    #[arg(long, value_name = "KEYS", value_delimiter = ',')]
    redact: Vec<String>,
    /// Sort the pairs by key
    #[arg(long)]
    sort_params: bool,
    /// Set the scheme, userinfo, host, port, path, query or fragment; may repeat
    #[arg(long, value_name = "PART=TEXT", value_parser = setting)]
    set: Vec<(Part, String)>,
    /// Drop these parts
    #[arg(long, value_name = "PART", value_delimiter = ',', value_parser = one_of(PARTS.to_vec()), hide_possible_values = true)]
    drop: Vec<Part>,
}

/// For a command that takes these flags only to refuse them with a reason.
pub(super) fn hidden(arg: Arg) -> Arg {
    if arg.get_help_heading() == Some(HEADING) { arg.hide(true) } else { arg }
}

fn setting(text: &str) -> Result<(Part, String), String> {
    let (name, value) = text.split_once('=').ok_or("write PART=TEXT, as in scheme=https")?;
    let found = PARTS.iter().find(|(known, _)| *known == name);
    let unknown = || format!("the parts are: {}", PARTS.map(|(name, _)| name).join(", "));
    Ok((found.ok_or_else(unknown)?.1, value.into()))
}

impl RewriteArgs {
    pub fn apply(&self, plan: Plan) -> Result<Plan, Error> {
        let mut plan = (plan.refang(self.refang).unwrap_redirects(self.unwrap))
            .drop_tracking(self.drop_tracking)
            .drop_params(&self.drop_param)?
            .sort_params(self.sort_params);
        if let Some(name) = &self.default_scheme {
            plan = plan.default_scheme(name)?;
        }
        if !self.redact.is_empty() {
            plan = plan.redact(&self.redact)?;
        }
        plan = self.set.iter().try_fold(plan, |plan, (part, text)| plan.set_part(*part, text))?;
        self.drop.iter().try_fold(plan, |plan, part| plan.drop_part(*part))
    }
}
