//! What the workers count for the user's sake, and the words for it.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use urlslice_batch::Message;

#[derive(Default)]
pub(crate) struct Counter(AtomicU64);

impl Counter {
    pub fn add(&self, rows: usize) {
        if rows > 0 {
            self.0.fetch_add(rows as u64, Relaxed);
        }
    }

    pub fn total(&self) -> u64 {
        self.0.load(Relaxed)
    }

    fn get(&self) -> Option<u64> {
        Some(self.total()).filter(|&rows| rows > 0)
    }
}

#[derive(Default)]
pub(crate) struct Notes {
    /// Rows in which a browser found no host for the first test of sites.
    pub hostless: Counter,
    /// Records that could not be redacted.
    pub left_out: Counter,
    /// Records that cannot hold their result, and stay as they were.
    pub unedited: Counter,
    /// Records or cells with a value of a redacted key that is none of their URL's.
    pub other_secrets: Counter,
    /// Rows of a log that was redacted without its referrers.
    pub without_referrers: Counter,
    /// Rows of offsets that count the bytes of a decompressed text.
    pub compressed_offsets: Counter,
    /// URLs whose offset is null.
    pub null_offsets: Counter,
    /// CSV cells that got a leading `'`.
    pub guarded_cells: Counter,
}

impl Notes {
    pub fn hints(&self, has_default_scheme: bool) -> impl Iterator<Item = Message> {
        let counted = |count: u64, noun: &str, one: &str, many: &str| match count {
            1 => format!("1 {noun} {one}"),
            _ => format!("{count} {noun}s {many}"),
        };
        let hostless = self.hostless.get().map(|rows| {
            let text =
                counted(rows, "row", "has", "have") + " no host in a browser, so no site can match";
            let advice =
                if has_default_scheme { "" } else { "; {default_scheme=https} reads bare hosts" };
            Message::new(text).with_advice(advice)
        });
        let left_out = self.left_out.get().map(|records| {
            let cause = " left out: what is malformed or has no result cannot be redacted";
            Message::new(counted(records, "record", "was", "were") + cause)
        });
        let unedited = self.unedited.get().map(|records| {
            Message::new(
                counted(records, "record", "was", "were")
                    + " not edited: the result would not be read back",
            )
        });
        let without_referrers = self.without_referrers.get().map(|_| {
            Message::new("no referrer is known in this log, so none was redacted")
                .with_advice("; {log_format} tells its fields")
        });
        let other_secrets = self.other_secrets.get().map(|places| {
            let rest = " a value of a redacted key, outside the pairs of its URL";
            Message::new(counted(places, "place", "still has", "still have") + rest)
        });
        let with_url = "; {with_url=true} appends the bytes that the cuts count";
        let compressed = self.compressed_offsets.get().map(|_| {
    Message::new("the input is compressed, so offset counts its decompressed text and cannot slice the file").with_advice(with_url)
});
        let null_offsets = self.null_offsets.get().map(|urls| {
            let text = counted(urls, "URL", "does", "do")
                + " not stand in the file as plain bytes, so offset is null there";
            Message::new(text).with_advice(with_url)
        });
        [hostless, left_out, unedited, other_secrets, without_referrers, compressed, null_offsets]
            .into_iter()
            .flatten()
    }
}
