//! Uses each public item that release 397dc74 added. A change here would hide a break.

mod batch;
mod columns;
mod core;
mod datasets;
mod parts;
mod plans;

use std::fmt::Debug;
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};

fn is_shared<T: Send + Sync + Debug + UnwindSafe + RefUnwindSafe + 'static>() {}
fn is_setting<T: Send + Sync + Debug + UnwindSafe + RefUnwindSafe + Clone + 'static>() {}
fn is_comparable<T: PartialEq>() {}
fn is_exact<T: Eq>() {}
fn is_copied<T: Copy>() {}
fn is_key<T: Eq + Hash>() {}

/// A folder that holds these files, until it is dropped.
fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}
