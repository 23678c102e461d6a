//! The exact distribution of the URLs' lengths.

use std::collections::BTreeMap;

/// Shorter lengths are counted in an array.
const USUAL_LENGTHS: usize = 4096;
/// The histogram's first bin holds the lengths below this.
const FIRST_CLASS_END: u32 = 16;

/// The lengths of the URLs, in bytes. All are exact.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lengths {
    /// The shortest.
    pub min: u32,
    /// At least half are no longer than this.
    pub median: u32,
    /// The average.
    pub mean: f64,
    /// At least 99 in 100 are no longer than this.
    pub p99: u32,
    /// The longest.
    pub max: u32,
    /// Ranges that double in size, from the shortest URL's to the longest's, with their counts.
    pub histogram: Vec<(std::ops::RangeInclusive<u32>, u64)>,
}

pub(super) struct LengthCounts {
    usual: Vec<u64>,
    /// This stays small: a million different lengths take 500 GB of URLs.
    longer: BTreeMap<u32, u64>,
}

impl Default for LengthCounts {
    fn default() -> Self {
        Self { usual: vec![0; USUAL_LENGTHS], longer: BTreeMap::new() }
    }
}

impl LengthCounts {
    #[inline]
    pub fn add(&mut self, length: u32, times: u64) {
        match self.usual.get_mut(length as usize) {
            Some(count) => *count += times,
            None => self.add_longer(length, times),
        }
    }

    #[cold]
    fn add_longer(&mut self, length: u32, times: u64) {
        *self.longer.entry(length).or_default() += times;
    }

    pub fn merge(&mut self, other: &Self) {
        other.ascending().for_each(|(length, count)| self.add(length, count));
    }

    /// The lengths that occur, with their counts.
    fn ascending(&self) -> impl Iterator<Item = (u32, u64)> {
        let usual = (0..).zip(self.usual.iter().copied()).filter(|&(_, count)| count > 0);
        usual.chain(self.longer.iter().map(|(&length, &count)| (length, count)))
    }

    /// `None` if there is no URL.
    pub fn finish(&self) -> Option<Lengths> {
        let urls: u64 = self.ascending().map(|(_, count)| count).sum();
        let bytes: u64 = self.ascending().map(|(length, count)| u64::from(length) * count).sum();
        let percentile = |percent: u64| {
            let mut so_far = 0;
            self.ascending().find_map(|(length, count)| {
                so_far += count;
                (100 * so_far >= percent * urls).then_some(length)
            })
        };
        let (min, max) = (percentile(0)?, percentile(100)?);
        let (median, p99, mean) = (percentile(50)?, percentile(99)?, bytes as f64 / urls as f64);

        let (mut histogram, mut class) = (Vec::new(), 0..=FIRST_CLASS_END - 1);
        loop {
            let end = *class.end();
            if end >= min {
                let inside = self.ascending().filter(|(length, _)| class.contains(length));
                histogram.push((class.clone(), inside.map(|(_, count)| count).sum()));
            }
            if end >= max {
                return Some(Lengths { min, median, mean, p99, max, histogram });
            }
            class = end + 1..=2 * end + 1;
        }
    }
}
