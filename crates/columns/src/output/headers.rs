//! Decides which of the inputs' own headers stand in an output of their records.

use crate::data::RecordSource;
use crate::error::Error;

#[derive(Default)]
pub(super) struct Headers {
    /// The input whose header was written last or, before any, whose rows were.
    current: Option<RecordSource>,
}

impl Headers {
    /// The header to write before some records, if any.
    ///
    /// A log or index may name new fields on any line. A table has one header, at its top.
    pub fn before<'o>(
        &mut self,
        origin: &'o RecordSource,
        has_rows: bool,
    ) -> Result<Option<&'o [u8]>, Error> {
        let Some(header) = &origin.header else {
            if has_rows {
                self.current.get_or_insert_with(|| origin.clone());
            }
            return Ok(None);
        };
        match &self.current {
            Some(current) if current.header == origin.header => return Ok(None),
            Some(current) if is_table(current) || is_table(origin) => {
                let names = current.header.as_deref().map(bare_names);
                if !has_rows || names == Some(bare_names(header)) {
                    return Ok(None);
                }
                let (first, second) = (current.name.clone(), origin.name.clone());
                return Err(Error::DifferentHeaders { first, second });
            }
            _ => {}
        }
        self.current = Some(origin.clone());
        Ok(Some(header))
    }
}

fn is_table(origin: &RecordSource) -> bool {
    origin.header.is_some() && origin.format.abilities().has_one_header
}

/// Quotes, blanks and case make no other column.
fn bare_names(header: &[u8]) -> Vec<u8> {
    header.iter().filter(|byte| !b"\" \r".contains(byte)).map(u8::to_ascii_lowercase).collect()
}
