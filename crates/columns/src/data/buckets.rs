//! A counting sort.

/// Items that are grouped by the number of their bucket. Within one, they keep their order.
pub(crate) struct Buckets<T> {
    items: Vec<T>,
    /// Where each bucket starts, and the last one ends.
    starts: Vec<usize>,
}

impl<T: Copy> Buckets<T> {
    /// `numbered` yields `(bucket, item)` pairs. Every bucket's number must be below `count`.
    #[inline]
    pub fn new(count: usize, numbered: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; count + 1];
        numbered.clone().for_each(|(bucket, _)| starts[bucket + 1] += 1);
        (0..count).for_each(|bucket| starts[bucket + 1] += starts[bucket]);
        let mut ends = starts.clone();
        let mut items: Vec<T> = numbered.clone().map(|(_, item)| item).collect();
        for (bucket, item) in numbered {
            items[ends[bucket]] = item;
            ends[bucket] += 1;
        }
        Self { items, starts }
    }

    /// How many items the buckets before this one hold.
    pub fn items_before(&self, bucket: usize) -> usize {
        self.starts[bucket]
    }

    /// All items, bucket after bucket.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where each bucket ends among those.
    pub fn ends(&self) -> &[usize] {
        &self.starts[1..]
    }

    #[inline]
    pub fn get(&self, bucket: usize) -> &[T] {
        &self.items[self.starts[bucket]..self.starts[bucket + 1]]
    }
}
