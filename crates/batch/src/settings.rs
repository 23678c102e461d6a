//! The settings of a run, apart by who may see them.

use urlslice_core::{Kernel, Reading};

/// What a format's parser may know.
#[derive(Clone, Debug)]
pub(crate) struct Parsing {
    pub column: Option<String>,
    pub keep: Vec<String>,
    /// The kept columns, by their index, that are not to be made text.
    pub typed: Vec<usize>,
    /// One more cell follows the kept ones, with the members of a JSON record that those lack.
    pub keeps_rest: bool,
    /// Records are to be written again. One more cell follows the kept ones, with a log's referrer.
    pub is_editable: bool,
    /// Rows are the links in each record, whose page's URL may be in a named column.
    pub links: bool,
    pub page_column: Option<String>,
    /// An archive gives each page in its URL's place.
    pub wants_content: bool,
    /// A text's URLs may be defanged.
    pub seeks_defanged: bool,
    pub comment: Option<Vec<u8>>,
    pub keep_blank: bool,
    /// A web server's template for its log lines.
    pub log_format: Option<String>,
    /// Tables are as urlslice writes them.
    pub unescape: bool,
    pub max_line_bytes: usize,
    pub kernel: Kernel,
}

impl Default for Parsing {
    fn default() -> Self {
        Self {
            column: None,
            keep: Vec::new(),
            typed: Vec::new(),
            keeps_rest: false,
            is_editable: false,
            links: false,
            page_column: None,
            wants_content: false,
            seeks_defanged: false,
            comment: None,
            keep_blank: false,
            log_format: None,
            unescape: false,
            max_line_bytes: 64 << 20,
            kernel: Kernel::best(),
        }
    }
}

impl Parsing {
    /// The names of the columns to read: the URL's, then the kept ones.
    pub fn wanted<'a>(&'a self, default_url: &'a str) -> impl Iterator<Item = &'a str> {
        let url = self.column.as_deref().unwrap_or(default_url);
        [url].into_iter().chain(self.keep.iter().map(String::as_str))
    }

    /// The cells of a row.
    pub fn width(&self) -> usize {
        1 + self.keep.len() + usize::from(self.keeps_rest || self.is_editable)
    }

    /// Whether one of the [`wanted`](Self::wanted) columns is to keep its type.
    pub fn is_typed(&self, column: usize) -> bool {
        column.checked_sub(1).is_some_and(|index| self.typed.contains(&index))
    }

    #[inline]
    pub fn is_comment(&self, line: &[u8]) -> bool {
        self.comment.as_ref().is_some_and(|prefix| line.trim_ascii_start().starts_with(prefix))
    }
}

/// How parsed records become split rows.
#[derive(Clone, Debug, Default)]
pub(crate) struct Splitting {
    pub strict: bool,
    pub reading: Option<Reading>,
    pub has_base: bool,
    pub heads_only: bool,
}

impl Splitting {
    /// The reading for a format whose URLs are usually in `natural`.
    pub fn reading_for(&self, natural: Reading) -> Reading {
        self.reading.unwrap_or(match natural {
            Reading::Web if self.has_base => Reading::Reference,
            natural => natural,
        })
    }
}
