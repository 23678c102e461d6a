//! An input's columns, and the one place where their names become ids.
//!
//! Opening an input gives its [`Schema`]. A run asks for columns by [`Selector`]s, which hold for all
//! of its inputs. Each input's schema turns those into a [`Projection`] of [`ColumnId`]s, and a
//! parser is made from that. So no parser compares a name that a user has typed.
//!
//! This serves `urlslice-columns`, and is no stable API.

mod columns;
mod id;
mod projection;

pub use crate::request::{KeptColumn, Request, Selector, UrlNeed};
pub(crate) use columns::{Links, Shape, numbered, position_of};
pub use columns::{NestedColumns, Schema};
pub use id::{ColumnId, INPUT_PREFIX, LinkColumn};
pub(crate) use projection::CONTENT_COLUMNS;
pub use projection::{ProjectedCell, Projection};
