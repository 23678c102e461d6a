//! The settings of a run, apart by who may see them.

use urlslice_core::{Kernel, Reading};

use crate::request::Request;

/// What a format's parser may know.
#[derive(Clone, Debug)]
pub(crate) struct Parsing {
    /// The column that the caller has named for the URLs.
    pub column: Option<String>,
    /// The other columns that the caller has named. They are evidence that a text is a table, and show
    /// which of its rows is the header.
    pub named: Vec<String>,
    /// Names that show a header, beside the usual ones for a column of URLs.
    pub header_names: Vec<&'static str>,
    pub request: Request,
    /// Rows are the links in each record, whose page's URL may be in a named column.
    pub links: bool,
    pub page_column: Option<String>,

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
            named: Vec::new(),
            header_names: Vec::new(),
            request: Request::default(),
            links: false,
            page_column: None,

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
