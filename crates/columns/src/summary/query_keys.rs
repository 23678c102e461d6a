//! Finds the keys of a query, and skips its values.

use urlslice_core::{ByteSet, Kernel};

const CHUNK_BYTES: usize = 64;
static AMPERSAND_AND_EQUALS: [ByteSet; 2] = [ByteSet::of(b"&"), ByteSet::of(b"=")];

/// A fast path for the keys of [`urlslice_parts::pairs`], which is the reference. One pair of masks
/// serves all the keys of a chunk, whereas that function searches twice for each.
#[inline(always)]
pub(super) fn for_each_key(query: &[u8], kernel: Kernel, mut each: impl FnMut(&[u8])) {
    // Always the start of a piece: the text from one `&` to the next.
    let mut rest = query;
    while !rest.is_empty() {
        let [mut ampersands, equals] = kernel.masks(&AMPERSAND_AND_EQUALS, rest);
        let key_ends = ampersands | equals;
        let mut start = 0;
        while ampersands != 0 {
            let end = ampersands.trailing_zeros() as usize;
            if end > start {
                each(&rest[start..][..(key_ends >> start).trailing_zeros() as usize]);
            }
            start = end + 1;
            ampersands &= ampersands - 1;
        }
        if start > 0 && rest.len() > CHUNK_BYTES {
            rest = &rest[start..];
            continue;
        }
        // This piece is the last, or longer than a chunk.
        let (piece, after) = match rest.get(CHUNK_BYTES..).and_then(|far| memchr::memchr(b'&', far))
        {
            Some(beyond) => (&rest[..CHUNK_BYTES + beyond], &rest[CHUNK_BYTES + beyond..]),
            None => (&rest[start..], &[][..]),
        };
        if !piece.is_empty() {
            let key_end = match equals >> start {
                0 => memchr::memchr(b'=', piece).unwrap_or(piece.len()),
                near => near.trailing_zeros() as usize,
            };
            each(&piece[..key_end]);
        }
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use urlslice_core::Kernel;

    use super::for_each_key;

    #[test]
    fn keys_are_those_of_the_pairs() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let rarity = random.u8(2..100);
            let mut byte = |_| *b"&=".get(usize::from(random.u8(..=rarity))).unwrap_or(&b'a');
            let query: Vec<u8> = (0..200).map(&mut byte).collect();
            let query = &query[..random.usize(..200)];
            let mut keys = Vec::new();
            for_each_key(query, Kernel::best(), |key| keys.push(key.to_vec()));
            let wanted: Vec<_> = urlslice_parts::pairs(query).map(|(key, _)| key).collect();
            assert_eq!(keys, wanted, "{}", query.escape_ascii());
        }
    }
}
