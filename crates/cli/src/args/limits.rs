//! Flags that keep only the first rows of each key.

use clap::Args;
use urlslice_columns::Plan;

#[derive(Args)]
pub struct LimitArgs {
    /// Keep the first row of each key, which is fields or columns separated by commas; may repeat
    #[arg(long, value_name = "LIST")]
    unique_by: Vec<String>,
    /// Keep the first N rows of each key, after --unique-by; may repeat
    #[arg(long, value_name = "LIST=N", value_parser = key_and_rows)]
    max_per: Vec<(String, u64)>,
}

fn key_and_rows(text: &str) -> Result<(String, u64), &'static str> {
    let parsed =
        text.rsplit_once('=').and_then(|(key, rows)| Some((key.into(), rows.parse().ok()?)));
    parsed.ok_or("write a key and a number of rows, as in domain=1000")
}

impl LimitArgs {
    pub fn apply(&self, mut plan: Plan) -> Plan {
        for key in &self.unique_by {
            plan = plan.unique_by(key.split(','));
        }
        for (key, rows) in &self.max_per {
            plan = plan.max_per(key.split(','), *rows);
        }
        plan
    }
}
