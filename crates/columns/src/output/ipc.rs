//! The Arrow IPC file format.

use std::io::{self, Write};

use arrow_ipc::writer::FileWriter;
use arrow_schema::ArrowError;

use crate::run::Run;
use crate::{Error, Report, arrow};

pub(super) fn write(run: Run<'_>, sink: &mut (dyn Write + Send)) -> Result<Report, Error> {
    let schema = arrow::schema(&run.headings)?;
    let mut writer = FileWriter::try_new_buffered(sink, &schema).map_err(into_io)?;
    let report = run.drive(
        |table| arrow::record_batch(&schema, table),
        |batch| {
            if batch.num_rows() > 0 {
                writer.write(&batch).map_err(into_io)?;
            }
            Ok(())
        },
    )?;
    writer.finish().map_err(into_io)?;
    Ok(report)
}

/// Keeps the kind of a failed write, by which a closed pipe is known.
fn into_io(error: ArrowError) -> io::Error {
    match error {
        ArrowError::IoError(_, error) => error,
        error => io::Error::other(error),
    }
}
