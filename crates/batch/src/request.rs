//! What a run asks of each of its inputs, before it has seen any.

/// Names a column in a way that holds for every input of a run, whatever its order of columns.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    /// As a user types it: a name in any case, an alias, a number from 1, or a path such as `a.b`.
    Name(String),
    /// As `Name`, but never one of a link's columns.
    OwnName(String),
    /// A column that `*` has listed. Its name is no number or path, whatever it looks like.
    Listed {
        /// Exactly as the first input spells it.
        name: String,
        /// How many earlier columns have the same name.
        occurrence: usize,
    },
}

/// A column that is read beside the URL.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct KeptColumn {
    /// Which column.
    pub selector: Selector,
    /// JSON values come as they are written, and Arrow columns are not converted to text.
    pub is_typed: bool,
}

/// Whether an input that has no column of URLs is an error. Otherwise its URLs are null.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum UrlNeed {
    /// It is an error.
    #[default]
    Always,
    /// It is one only in a format without text records, where the URL stands for the record.
    WithoutRecords,
    /// It is none.
    Never,
}

/// The columns to read from each input.
#[derive(Clone, Debug, Default)]
pub struct Request {
    /// In the order of [`Block::kept`](crate::Block::kept).
    pub columns: Vec<KeptColumn>,
    /// Whether the run uses the URLs.
    pub url: UrlNeed,
    /// The [listed](Selector::Listed) columns should be all that a record has. One more cell follows
    /// the kept ones, with any other members of a JSON record, as in `"a":1,"b":[]`.
    pub wants_all: bool,
    /// Records will be written again with other URLs. One more cell follows the kept ones, with a
    /// log's referrer. It comes before the cell of `wants_all`.
    pub is_for_editing: bool,
    /// Each row's cells are copied for the result. A page's cells stand in the row of each of its
    /// links, so its links are then given in several blocks if that would take much memory.
    pub copies_cells: bool,
    /// A record that is searched for links gives a row even if it has none.
    pub wants_linkless: bool,
}

impl Request {
    /// The number of cells in a row, with the URL's.
    pub(crate) fn width(&self) -> usize {
        1 + self.columns.len() + usize::from(self.is_for_editing) + usize::from(self.wants_all)
    }

    /// How many records a block may hold, if its size in bytes is not limit enough. A record of one
    /// member takes as much memory as a full one, once it is a row of thousands of cells.
    pub(crate) fn max_records(&self) -> Option<usize> {
        const NARROW: usize = 64;
        const MAX_CELLS: usize = 1 << 18;
        (self.width() > NARROW).then(|| MAX_CELLS.div_ceil(self.width()))
    }
}
