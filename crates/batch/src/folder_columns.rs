//! The columns that folders named `KEY=VALUE` give their files, as in Hive.

use std::path::Path;

use urlslice_parts::Charset;

use crate::schema::INPUT_PREFIX;

/// What Hive, Spark and pyarrow write for null.
const NULL_VALUE: &str = "__HIVE_DEFAULT_PARTITION__";

/// The keys and values of one input. This serves `urlslice-columns`, and is no stable API.
#[derive(Clone, Debug, Default)]
pub struct FolderColumns(Vec<(String, Option<String>)>);

impl FolderColumns {
    pub(crate) fn of_path(folders: &Path) -> Self {
        let decoded =
            |text: &str| Charset::Auto.decode(text.as_bytes(), &mut Vec::new()).to_owned();
        let column = |folder: &std::ffi::OsStr| {
            let folder = folder.to_string_lossy();
            let (key, value) = folder.split_once('=').filter(|(key, _)| !key.is_empty())?;
            Some((decoded(key), (value != NULL_VALUE).then(|| decoded(value))))
        };
        Self(folders.iter().filter_map(column).collect())
    }

    /// Whether a folder has this key. It is named as a column is: in any case, or with `input_`.
    pub fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    /// The value of the innermost folder that has this key.
    pub fn value(&self, name: &str) -> Option<&str> {
        self.find(name)?.as_deref()
    }

    fn find(&self, name: &str) -> Option<&Option<String>> {
        let by_key = |name: &str| self.0.iter().rfind(|(key, _)| key.eq_ignore_ascii_case(name));
        by_key(name).or_else(|| by_key(name.strip_prefix(INPUT_PREFIX)?)).map(|(_, value)| value)
    }
}
