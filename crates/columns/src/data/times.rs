//! Dates, times and durations as text, and back. The forms are those of ISO 8601 that the Arrow
//! library uses, which itself fails on infinity, distant years and the time `24:00:00`.

use std::io::{self, Write};

use arrow_schema::{DataType, TimeUnit};

const NANOS_PER_SECOND: u64 = 1_000_000_000;
const SECONDS_PER_DAY: i64 = 86_400;

/// The Gregorian calendar repeats after 400 years, an *era*.
const DAYS_PER_ERA: i64 = 146_097;

/// The days from 0000-03-01 to 1970-01-01. Years that start in March end with their leap day.
const EPOCH_DAY: i64 = 719_468;

/// The digits of a second's fraction.
fn digits(data_type: &DataType) -> u32 {
    use DataType::{Date64, Duration, Time32, Time64, Timestamp};
    match data_type {
        Timestamp(unit, _) | Time32(unit) | Time64(unit) | Duration(unit) => match unit {
            TimeUnit::Second => 0,
            TimeUnit::Millisecond => 3,
            TimeUnit::Microsecond => 6,
            TimeUnit::Nanosecond => 9,
        },
        Date64 => 3,
        _ => 0,
    }
}

/// DuckDB stores infinity as the largest value, and its negative as the negative of that.
fn infinity(data_type: &DataType) -> Option<i64> {
    match data_type {
        DataType::Date32 => Some(i32::MAX.into()),
        // In nanoseconds, that is a time in the year 2262.
        DataType::Timestamp(unit, _) if *unit != TimeUnit::Nanosecond => Some(i64::MAX),
        _ => None,
    }
}

/// A timestamp with a zone is written in UTC, since a named zone needs the time zone database.
pub(super) fn write(value: i64, data_type: &DataType, out: &mut Vec<u8>) -> io::Result<()> {
    let sign = if value < 0 { "-" } else { "" };
    if infinity(data_type).is_some_and(|infinity| value == infinity || value == -infinity) {
        return write!(out, "{sign}infinity");
    }
    let ticks = 10_u64.pow(digits(data_type));
    let split = |value: u64| (value / ticks, value % ticks * (NANOS_PER_SECOND / ticks));
    match data_type {
        DataType::Date32 => write_date(value, out),
        DataType::Time32(_) | DataType::Time64(_) => {
            out.extend(sign.bytes());
            write_clock(split(value.unsigned_abs()), out)
        }
        DataType::Duration(_) if value == 0 => write!(out, "P0D"),
        DataType::Duration(_) => {
            let (seconds, nanos) = split(value.unsigned_abs());
            let number = format!("{seconds}.{nanos:09}");
            write!(out, "{sign}PT{}S", number.trim_end_matches('0').trim_end_matches('.'))
        }
        _ => {
            let day = ticks as i64 * SECONDS_PER_DAY;
            write_date(value.div_euclid(day), out)?;
            out.push(b'T');
            write_clock(split(value.rem_euclid(day) as u64), out)?;
            out.extend(matches!(data_type, DataType::Timestamp(_, Some(_))).then_some(b'Z'));
            Ok(())
        }
    }
}

fn write_clock((seconds, nanos): (u64, u64), out: &mut Vec<u8>) -> io::Result<()> {
    write!(out, "{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
    match nanos {
        0 => Ok(()),
        _ if nanos % 1_000_000 == 0 => write!(out, ".{:03}", nanos / 1_000_000),
        _ if nanos % 1000 == 0 => write!(out, ".{:06}", nanos / 1000),
        _ => write!(out, ".{nanos:09}"),
    }
}

/// Reads a date, time or timestamp as [`write()`] writes it.
pub(super) fn parse(text: &str, data_type: &DataType) -> Option<i64> {
    let (sign, unsigned) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    if unsigned == "infinity" {
        return Some(sign * infinity(data_type)?);
    }
    let digits = digits(data_type);
    let clock = |text: &str| {
        let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
        let seconds = (whole.split(':'))
            .try_fold(0, |sum, part| Some(sum * 60 + i128::from(part.parse::<u64>().ok()?)))?;
        let nanos = format!("{fraction:0<9}").parse::<i128>().ok()?;
        Some(seconds * 10_i128.pow(digits) + nanos / 10_i128.pow(9 - digits))
    };
    let value = match data_type {
        DataType::Date32 => parse_date(text)?.into(),
        DataType::Time32(_) | DataType::Time64(_) => i128::from(sign) * clock(unsigned)?,
        _ => {
            let (date, time) = text.trim_end_matches('Z').split_once('T')?;
            i128::from(parse_date(date)?) * i128::from(SECONDS_PER_DAY) * 10_i128.pow(digits)
                + clock(time)?
        }
    };
    value.try_into().ok()
}

/// The days of an era before one of its years.
fn days_before_year(year: i64) -> i64 {
    year * 365 + year / 4 - year / 100 + year / 400
}

/// The days of a year before a month, where March is 0. Five months have 153 days.
fn days_before_month(month: i64) -> i64 {
    (153 * month + 2) / 5
}

fn write_date(days: i64, out: &mut Vec<u8>) -> io::Result<()> {
    let days = days + EPOCH_DAY;
    let (era, day) = (days.div_euclid(DAYS_PER_ERA), days.rem_euclid(DAYS_PER_ERA));
    let year = day / 365 - i64::from(days_before_year(day / 365) > day);
    let day = day - days_before_year(year);
    let month = (0..12).rfind(|&month| days_before_month(month) <= day).unwrap_or(0);
    let (year, day) = (era * 400 + year + i64::from(month >= 10), day - days_before_month(month));
    if (0..=9999).contains(&year) { write!(out, "{year:04}") } else { write!(out, "{year:+05}") }?;
    write!(out, "-{:02}-{:02}", (month + 2) % 12 + 1, day + 1)
}

fn parse_date(text: &str) -> Option<i64> {
    let mut parts = text.rsplitn(3, '-').map(|part| part.parse::<i64>().ok());
    let (day, month, year) = (parts.next()??, parts.next()??, parts.next()??);
    let year = year - i64::from(month <= 2);
    let in_era = days_before_year(year.rem_euclid(400)) + days_before_month((month + 9) % 12);
    year.div_euclid(400).checked_mul(DAYS_PER_ERA)?.checked_add(in_era + day - 1 - EPOCH_DAY)
}

#[cfg(test)]
mod tests {
    use arrow_array::{Int32Array, Int64Array};
    use arrow_cast::display::array_value_to_string;

    use super::*;

    fn text(value: i64, data_type: &DataType) -> String {
        let mut out = Vec::new();
        write(value, data_type, &mut out).unwrap();
        String::from_utf8(out).unwrap()
    }

    fn types() -> impl Iterator<Item = DataType> {
        let units =
            [TimeUnit::Second, TimeUnit::Millisecond, TimeUnit::Microsecond, TimeUnit::Nanosecond];
        let of_unit = |unit| {
            let zoned = DataType::Timestamp(unit, Some("+00:00".into()));
            [DataType::Timestamp(unit, None), zoned, DataType::Duration(unit)]
        };
        let others = [DataType::Date64, DataType::Time64(TimeUnit::Microsecond)];
        units.into_iter().flat_map(of_unit).chain(others)
    }

    #[test]
    fn each_day_of_an_era_is_as_in_the_arrow_library() {
        let days = Int32Array::from_iter_values(-800_000..-650_000);
        let dates = arrow_cast::cast(&days, &DataType::Date32).unwrap();
        for (row, day) in days.values().iter().map(|&day| i64::from(day)).enumerate() {
            let own = text(day, &DataType::Date32);
            assert_eq!(own, array_value_to_string(&dates, row).unwrap());
            assert_eq!(parse(&own, &DataType::Date32), Some(day));
        }
    }

    #[test]
    fn any_value_is_read_back_and_is_as_in_the_arrow_library_if_that_can_write_it() {
        let mut random = fastrand::Rng::with_seed(1);
        let values = (0..2000).map(|_| {
            let round = 10_i64.pow(random.u32(0..10));
            (random.i64(..) >> random.u32(0..64)) / round * round
        });
        let values = Int64Array::from_iter_values(values.chain([i64::MIN, -i64::MAX, i64::MAX]));
        for data_type in types() {
            let times = arrow_cast::cast(&values, &data_type).unwrap();
            for (row, &value) in values.values().iter().enumerate() {
                let own = text(value, &data_type);
                let theirs = array_value_to_string(&times, row).ok();
                let is_failure = |text: &str| text.starts_with("ERROR") || text == "<invalid>";
                if let Some(theirs) = theirs.filter(|text| !is_failure(text))
                    && !own.starts_with("-00:")
                {
                    assert_eq!(own, theirs, "{data_type}");
                }
                if !matches!(data_type, DataType::Duration(_)) {
                    assert_eq!(parse(&own, &data_type), Some(value));
                }
            }
        }
    }
}
