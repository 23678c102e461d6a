//! The exact sum of a column, for each key of a count.

use std::sync::Mutex;
use std::sync::atomic::AtomicU8;
use std::sync::atomic::Ordering::Relaxed;

use urlslice_batch::Message;

use crate::data::{Column, Decimal, Number, Texts, TextsBuilder};
use crate::error::Error;
use crate::keys::Shards;

/// A sum's digits, and then its scale. A key without a number has no entry.
const SUM_BYTES: usize = size_of::<i128>() + 1;

#[derive(Default)]
pub(super) struct Sums {
    name: String,
    by_key: Shards<SUM_BYTES>,
    /// The most decimal places of any number so far. All sums are written with that many.
    scale: AtomicU8,
    /// How many cells were not numbers, and the smallest of them as a reproducible example.
    skipped: Mutex<(u64, Option<Vec<u8>>)>,
}

fn unpack(bytes: &[u8; SUM_BYTES]) -> Decimal {
    let [digits @ .., scale] = *bytes;
    Decimal { digits: i128::from_le_bytes(digits), scale }
}

impl Sums {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn add(&self, keys: &Texts<'_>, cells: &Texts<'_>) -> Result<(), Error> {
        let mut numbers = Vec::with_capacity(keys.spans.len());
        for (key, cell) in keys.iter().zip(cells.iter()) {
            match cell.map(|cell| (cell, Number::parse(cell))) {
                None => {}
                Some((_, Some(Number::Exact(number)))) => numbers.push((key, number)),
                Some((_, Some(Number::Rounded(_)))) => return Err(self.too_long()),
                Some((cell, None)) => self.skip(cell),
            }
        }
        self.scale
            .fetch_max(numbers.iter().map(|(_, number)| number.scale).max().unwrap_or(0), Relaxed);
        let mut is_exact = true;
        self.by_key.visit(
            numbers.len(),
            |index| numbers[index].0,
            |sums, index, hash| {
                let (key, number) = numbers[index];
                let (entry, _) = sums.entry(key, hash);
                let Some(sum) = unpack(entry).plus(number) else { return is_exact = false };
                entry[..SUM_BYTES - 1].copy_from_slice(&sum.digits.to_le_bytes());
                entry[SUM_BYTES - 1] = sum.scale;
            },
        );
        if is_exact { Ok(()) } else { Err(self.too_long()) }
    }

    /// The sums of these keys, as a column of text.
    pub fn of(&self, keys: &Texts<'_>) -> Result<Column<'static>, Error> {
        let (scale, mut texts) =
            (self.scale.load(Relaxed), TextsBuilder::with_rows(keys.spans.len()));
        for sum in self.by_key.values(keys) {
            let digits = sum
                .map(|sum| unpack(&sum).digits_at(scale).ok_or_else(|| self.too_long()))
                .transpose()?;
            let text = digits.map(|digits| Decimal { digits, scale }.to_string());
            texts.push(text.as_deref().map(str::as_bytes));
        }
        Ok(Column::Text(texts.finish()?))
    }

    /// The Arrow type that fits every sum. Call it only after all rows are added.
    #[cfg(feature = "arrays")]
    pub fn arrow_type(&self) -> crate::data::Type {
        use arrow_schema::{DataType, Field};

        let (scale, mut is_small) = (self.scale.load(Relaxed), true);
        self.by_key.for_each_value(|sum| is_small &= i64::try_from(unpack(&sum).digits).is_ok());
        let data_type = match (scale, is_small) {
            (0, true) => DataType::Int64,
            _ => DataType::Decimal128(crate::data::MAX_DIGITS, scale as i8),
        };
        crate::data::Type::Arrow(Field::new("", data_type, true).into())
    }

    pub fn hint(&self) -> Option<Message> {
        let (count, example) = self.skipped.lock().ok()?.clone();
        let (name, example) = (&self.name, example?);
        let example = String::from_utf8_lossy(&example);
        Some(Message::new(format!(
            "{name} leaves out {count} cells that are no numbers, such as '{example}'"
        )))
    }

    #[cold]
    fn skip(&self, cell: &[u8]) {
        const SHOWN_BYTES: usize = 40;
        let start = &cell[..cell.len().min(SHOWN_BYTES)];
        if let Ok(mut skipped) = self.skipped.lock() {
            skipped.0 += 1;
            if skipped.1.as_deref().is_none_or(|least| start < least) {
                skipped.1 = Some(start.to_vec());
            }
        }
    }

    fn too_long(&self) -> Error {
        Error::BadColumn(format!("{} would need more than 38 digits to be exact", self.name))
    }
}
