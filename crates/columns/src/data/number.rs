//! Decimal numbers that are read from text, and added and compared exactly.

use std::cmp::Ordering;

/// `digits` divided by ten to the power of `scale`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Decimal {
    pub digits: i128,
    pub scale: u8,
}

/// The precision of Arrow's `Decimal128`. An `i128` holds any number of this many digits.
pub(crate) const MAX_DIGITS: u8 = 38;

/// A parsed number, which may have a sign, fraction or exponent. `NaN` and `inf` are rejected.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Number {
    Exact(Decimal),
    /// A number that has too many digits for a [`Decimal`], or is too large or too small.
    Rounded(f64),
}

impl Number {
    #[inline]
    pub fn parse(text: &[u8]) -> Option<Self> {
        let text = str::from_utf8(text.trim_ascii()).ok()?;
        if let Ok(whole) = text.parse::<i64>() {
            return Some(Self::Exact(Decimal { digits: whole.into(), scale: 0 }));
        }
        let ends_as_number = |_: &f64| text.ends_with(|c: char| c.is_ascii_digit() || c == '.');
        let rounded = text.parse().ok().filter(ends_as_number)?;
        Some(Decimal::parse(text).map_or(Self::Rounded(rounded), Self::Exact))
    }

    #[inline]
    pub fn compare(self, other: Self) -> Ordering {
        if let (Self::Exact(one), Self::Exact(other)) = (self, other)
            && let Some((one, other, _)) = one.aligned_with(other)
        {
            return one.cmp(&other);
        }
        self.rounded().total_cmp(&other.rounded())
    }

    fn rounded(self) -> f64 {
        match self {
            Self::Exact(Decimal { digits, scale }) => digits as f64 / 10_f64.powi(scale.into()),
            Self::Rounded(rounded) => rounded,
        }
    }
}

impl Decimal {
    /// `text` must be a number.
    fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits: i128 = [whole, fraction].concat().parse().ok()?;
        let scale = i64::try_from(fraction.len()).ok()?.checked_sub(exponent.parse().ok()?)?;
        match u8::try_from(scale) {
            Ok(scale) => (scale <= MAX_DIGITS).then_some(Self { digits, scale }),
            Err(_) => Self { digits, scale: 0 }
                .times_ten_to(scale.checked_neg()?.try_into().ok()?)
                .map(|digits| Self { digits, scale: 0 }),
        }
    }

    /// `None` if the sum has too many digits.
    #[inline]
    pub fn plus(self, other: Self) -> Option<Self> {
        let (one, other, scale) = self.aligned_with(other)?;
        Some(Self { digits: one.checked_add(other)?, scale })
    }

    /// The digits at `scale`, which must be at least `self.scale`. `None` if they are too many.
    pub fn digits_at(self, scale: u8) -> Option<i128> {
        let digits = self.times_ten_to(scale - self.scale)?;
        (digits.unsigned_abs() < 10_u128.pow(MAX_DIGITS.into())).then_some(digits)
    }

    #[inline]
    fn aligned_with(self, other: Self) -> Option<(i128, i128, u8)> {
        let scale = self.scale.max(other.scale);
        let digits = self.times_ten_to(scale - self.scale)?;
        Some((digits, other.times_ten_to(scale - other.scale)?, scale))
    }

    #[inline]
    fn times_ten_to(self, power: u8) -> Option<i128> {
        if power == 0 {
            Some(self.digits)
        } else {
            self.digits.checked_mul(10_i128.checked_pow(power.into())?)
        }
    }
}

impl std::fmt::Display for Decimal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (sign, scale) = (if self.digits < 0 { "-" } else { "" }, usize::from(self.scale));
        let digits = format!("{:01$}", self.digits.unsigned_abs(), scale + 1);
        match digits.split_at(digits.len() - scale) {
            (whole, "") => write!(f, "{sign}{whole}"),
            (whole, fraction) => write!(f, "{sign}{whole}.{fraction}"),
        }
    }
}
