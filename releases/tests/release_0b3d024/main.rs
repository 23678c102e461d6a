//! Uses each public item of release 0b3d024. A change here would hide a break, so make none.

mod batch;
mod columns;
mod core;
mod datasets;
mod parts;

use std::fmt::Debug;
use std::hash::Hash;

fn is_shared<T: Send + Sync + Debug + 'static>() {}
fn is_setting<T: Send + Sync + Debug + Clone + 'static>() {}
fn is_value<T: Send + Sync + Debug + Copy + Eq + 'static>() {}
fn is_key<T: Clone + Eq + Hash>() {}
fn is_error<T: std::error::Error + Send + Sync + 'static>() {}
