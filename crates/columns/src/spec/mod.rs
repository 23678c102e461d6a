//! What a run should do, as plain data that can be sent to another machine.

mod lists;
mod option;
mod serialize;
mod settings;
mod table;

pub(crate) use lists::{ListFile, Lists};
pub use option::{Group, Kind, OptionInfo};
pub(crate) use settings::part_named;
pub use table::Spec;
