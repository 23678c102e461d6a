//! The Arrow IPC file format.

use std::io;

use arrow_array::RecordBatch;
use arrow_ipc::writer::{DictionaryHandling, FileWriter, IpcWriteOptions};
use arrow_schema::ArrowError;

use super::dictionaries::Dictionaries;
use super::options::{Options, Sink};
use super::record_batch::{record_batch, schema};
use crate::error::Error;
use crate::report::Report;
use crate::run::Run;

pub(super) fn write(mut run: Run<'_>, _: &Options, sink: Sink<'_>) -> Result<Report, Error> {
    let schema = schema(&run.final_headings()?, &run.plan.metadata, false)?;
    let options = IpcWriteOptions::default().with_dictionary_handling(DictionaryHandling::Delta);
    let mut writer = FileWriter::try_new_with_options(io::BufWriter::new(sink), &schema, options)
        .map_err(into_io)?;
    let mut dictionaries = Dictionaries::default();
    let report =
        run.drive(&|table, _| record_batch(&schema, table, None), &mut |batch: RecordBatch| {
            if batch.num_rows() > 0 {
                writer.write(&dictionaries.continue_in(batch)?).map_err(into_io)?;
            }
            Ok(())
        })?;
    writer.finish().map_err(into_io)?;
    Ok(report)
}

/// Keeps the `ErrorKind` of a failed write, so that a closed pipe is recognised.
fn into_io(error: ArrowError) -> io::Error {
    match error {
        ArrowError::IoError(_, error) => error,
        error => io::Error::other(error),
    }
}
