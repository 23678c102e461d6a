//! Which members of JSON records are read, and into which cells.

use foldhash::HashMap;

use crate::schema::{ColumnId, Projection, Schema};

/// A path that no record has.
const NO_MEMBER: &str = "\0";

/// The members that fill a row. The first cell is the URL's, and has the first path.
#[derive(Clone, Default)]
pub(crate) struct WantedMembers {
    /// Paths such as `request.url` or `headers.Referer.0`, each with its cell. They match in any case.
    pub paths: Vec<(String, usize)>,
    /// The cells of the members that `*` has listed, by their exact keys. There may be thousands.
    pub keys: HashMap<Box<[u8]>, usize>,
    /// For each cell, whether it takes its value as it is written. Otherwise a string loses its quotes
    /// and escapes.
    pub as_json: Vec<bool>,
    /// The cell of all members that are not among `keys`, as they would stand between braces.
    pub rest: Option<usize>,
}

impl WantedMembers {
    pub fn of_paths<'a>(paths: impl IntoIterator<Item = &'a str>) -> Self {
        let mut all = Self::default();
        paths.into_iter().for_each(|path| _ = all.add_path(path, false));
        all
    }

    /// For records that are objects, with a cell for each of the `columns`.
    pub fn of_columns(schema: &Schema, columns: &Projection) -> Self {
        let mut all = Self::default();
        columns.cells.iter().for_each(|cell| _ = all.add_column(schema, &cell.id, cell.is_typed));
        all.add_rest(columns);
        all
    }

    /// For records that are arrays, where an item's key is its index.
    pub fn of_items(columns: &Projection) -> Self {
        let mut all = Self::default();
        for (index, cell) in columns.indices().into_iter().zip(&columns.cells) {
            all.add_key(&index.to_string(), cell.is_typed);
        }
        all.add_rest(columns);
        all
    }

    /// Each `add_` method appends a cell, and returns its place.
    pub fn add_column(&mut self, schema: &Schema, id: &ColumnId, as_json: bool) -> usize {
        match id {
            _ if !schema.is_member(id) => self.add_nothing(),
            ColumnId::Path(path) => self.add_path(path, as_json),
            _ => self.add_key(schema.name_of(id), as_json),
        }
    }

    pub fn add_path(&mut self, path: &str, as_json: bool) -> usize {
        self.paths.push((path.into(), self.as_json.len()));
        self.add_cell(as_json)
    }

    /// A cell that no member fills.
    pub fn add_nothing(&mut self) -> usize {
        if self.paths.is_empty() { self.add_path(NO_MEMBER, false) } else { self.add_cell(false) }
    }

    /// Adds the cell of the other members, if `columns` asks for them.
    pub fn add_rest(&mut self, columns: &Projection) -> Option<usize> {
        self.rest = columns.wants_all.then(|| self.add_cell(true));
        self.rest
    }

    fn add_key(&mut self, key: &str, as_json: bool) -> usize {
        // A key has one cell. Only an index or an alias is asked for twice, and those hold no dot.
        if self.paths.is_empty() || self.keys.contains_key(key.as_bytes()) {
            return self.add_path(key, as_json);
        }
        self.keys.insert(key.as_bytes().into(), self.as_json.len());
        self.add_cell(as_json)
    }

    fn add_cell(&mut self, as_json: bool) -> usize {
        self.as_json.push(as_json);
        self.as_json.len() - 1
    }
}
