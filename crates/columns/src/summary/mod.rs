//! A first look at files: what they are and what their URLs hold, in one pass and flat memory.

mod frequent;
mod json;
mod lengths;
mod overview;
mod query_keys;
mod survey;

pub use frequent::Top;
pub use lengths::Lengths;
pub use overview::Overview;
pub use survey::summarize;
