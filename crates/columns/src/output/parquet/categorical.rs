//! Encodes a dictionary of strings or bytes as one column chunk.
//!
//! pandas and pyarrow take a categorical's categories, and their order, from the dictionary page.
//! The Parquet library would list the values in the order of the rows, and drop the unused ones.

use arrow_array::Array;
use arrow_schema::Field;
use bytes::Bytes;
use parquet::basic::{Compression, Encoding, ZstdLevel};
use parquet::column::page::{CompressedPage, Page, PageWriter};
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::{ParquetError, Result as ParquetResult};
use parquet::file::metadata::{ColumnChunkMetaData, OffsetIndexBuilder};
use parquet::file::statistics::Statistics;
use parquet::file::writer::{SerializedPageWriter, TrackedWrite};
use parquet::schema::types::ColumnDescPtr;

use crate::data::{Column, Texts};
use crate::output::dictionaries::MergedDictionary;

pub(super) const ZSTD_LEVEL: i32 = 1;

const PAGE_ROWS: usize = 1 << 15;

/// A longer minimum or maximum is left out of the statistics.
const MAX_BOUND_BYTES: usize = 64;

/// Stands for null among the keys.
const NULL: u32 = u32::MAX;

pub(super) struct CategoricalEncoder {
    column: ColumnDescPtr,
    has_offset_index: bool,
    dictionary: MergedDictionary,
    keys: Vec<u32>,
}

impl CategoricalEncoder {
    /// `None` if the field is no dictionary.
    pub fn new(field: &Field, column: ColumnDescPtr, has_offset_index: bool) -> Option<Self> {
        let dictionary = MergedDictionary::new(field)?;
        Some(Self { column, has_offset_index, dictionary, keys: Vec::new() })
    }

    pub fn write(&mut self, array: &dyn Array) -> ParquetResult<()> {
        let keys = self.dictionary.add(array)?;
        if keys.null_count() > 0 && self.column.max_def_level() == 0 {
            return Err(ParquetError::General("it is required, and has nulls".into()));
        }
        self.keys.extend(keys.iter().map(|key| key.unwrap_or(NULL)));
        Ok(())
    }

    /// The chunk's pages, and their description.
    pub fn close(self) -> ParquetResult<(Bytes, ColumnCloseResult)> {
        let values = Column::Arrow(self.dictionary.values()?).into_texts();
        let values = values.map_err(|error| ParquetError::External(error.into()))?;
        let mut sink = TrackedWrite::new(Vec::new());
        let mut pages = SerializedPageWriter::new(&mut sink);
        let first = pages.write_page(dictionary_page(&values)?)?;
        let (mut index, mut uncompressed) = (OffsetIndexBuilder::new(), first.uncompressed_size);
        let key_bits = usize::BITS - (values.spans.len().max(2) - 1).leading_zeros();
        for keys in self.keys.chunks(PAGE_ROWS) {
            let page = pages.write_page(self.data_page(keys, key_bits)?)?;
            index.append_row_count(keys.len() as i64);
            index.append_offset_and_size(page.offset as i64, page.compressed_size as i32);
            uncompressed += page.uncompressed_size;
        }
        let bytes = Bytes::from(sink.into_inner()?);
        let metadata = ColumnChunkMetaData::builder(self.column.clone())
            .set_compression(Compression::ZSTD(ZstdLevel::try_new(ZSTD_LEVEL)?))
            .set_encodings(vec![Encoding::PLAIN, Encoding::RLE, Encoding::RLE_DICTIONARY])
            .set_num_values(self.keys.len() as i64)
            .set_total_compressed_size(bytes.len() as i64)
            .set_total_uncompressed_size(uncompressed as i64)
            .set_dictionary_page_offset(Some(0))
            .set_data_page_offset(first.compressed_size as i64)
            .set_statistics(self.statistics(&values));
        let described = ColumnCloseResult {
            bytes_written: bytes.len() as u64,
            rows_written: self.keys.len() as u64,
            metadata: metadata.build()?,
            bloom_filter: None,
            column_index: None,
            offset_index: self.has_offset_index.then(|| index.build()),
        };
        Ok((bytes, described))
    }

    /// The definition levels after their length, and then the keys after their width.
    fn data_page(&self, keys: &[u32], key_bits: u32) -> ParquetResult<CompressedPage> {
        let mut body = Vec::new();
        if self.column.max_def_level() > 0 {
            let levels =
                bit_packed(&Vec::from_iter(keys.iter().map(|&key| (key != NULL).into())), 1);
            body.extend((levels.len() as u32).to_le_bytes());
            body.extend(levels);
        }
        body.push(key_bits as u8);
        let present = Vec::from_iter(keys.iter().copied().filter(|&key| key != NULL));
        body.extend(bit_packed(&present, key_bits));
        let page = Page::DataPage {
            buf: zstd::bulk::compress(&body, ZSTD_LEVEL)?.into(),
            num_values: keys.len() as u32,
            encoding: Encoding::RLE_DICTIONARY,
            def_level_encoding: Encoding::RLE,
            rep_level_encoding: Encoding::RLE,
            statistics: None,
        };
        Ok(CompressedPage::new(page, body.len()))
    }

    fn statistics(&self, values: &Texts<'_>) -> Statistics {
        let (mut is_used, mut nulls) = (vec![false; values.spans.len()], 0);
        for &key in &self.keys {
            match is_used.get_mut(key as usize) {
                Some(is_used) => *is_used = true,
                None => nulls += 1,
            }
        }
        let used =
            || values.iter().zip(&is_used).filter_map(|(value, &used)| value.filter(|_| used));
        let bounds = used().min().zip(used().max());
        let bounds = bounds.filter(|(min, max)| min.len().max(max.len()) <= MAX_BOUND_BYTES);
        let (min, max) =
            bounds.map(|(min, max)| (min.to_vec().into(), max.to_vec().into())).unzip();
        Statistics::byte_array(min, max, None, Some(nulls), false)
    }
}

/// Each value after its length.
fn dictionary_page(values: &Texts<'_>) -> ParquetResult<CompressedPage> {
    let mut body = Vec::new();
    for value in values.iter().flatten() {
        body.extend((value.len() as u32).to_le_bytes());
        body.extend(value);
    }
    let page = Page::DictionaryPage {
        buf: zstd::bulk::compress(&body, ZSTD_LEVEL)?.into(),
        num_values: values.spans.len() as u32,
        encoding: Encoding::PLAIN,
        is_sorted: false,
    };
    Ok(CompressedPage::new(page, body.len()))
}

/// Parquet's hybrid encoding, with bit-packed runs alone: zstd finds the repeats. A run is a header
/// and then groups of eight values, lowest bit first. A header of one byte counts up to 63 groups.
fn bit_packed(values: &[u32], bits: u32) -> Vec<u8> {
    let mut out = Vec::new();
    for run in values.chunks(63 * 8) {
        let groups = run.len().div_ceil(8);
        out.push((groups << 1 | 1) as u8);
        let (mut pending, mut pending_bits) = (0_u64, 0);
        for value in run.iter().copied().chain([0; 7]).take(groups * 8) {
            pending |= u64::from(value) << pending_bits;
            pending_bits += bits;
            while pending_bits >= 8 {
                out.push(pending as u8);
                (pending, pending_bits) = (pending >> 8, pending_bits - 8);
            }
        }
    }
    out
}
