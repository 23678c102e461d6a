//! A tile: the rows that go through the stages together.

use crate::isa::Isa;

/// The most rows in a tile.
pub(super) const TILE: usize = 512;

/// The most chunks that are marked in one go, so that they stay in the first-level cache.
pub(super) const MAX_CHUNKS: usize = 256;

/// An unusual URL shorter than this is quicker to read bytewise than to load as a chunk.
pub(super) const TINY: usize = 8;

/// The most lanes that a vector has. Stages round their rows up to it, and ignore the rubbish.
pub(super) const MAX_LANES: usize = 16;

/// The first row of each vector that it takes to cover `rows` rows of a tile.
#[inline(always)]
pub(super) fn lane_groups<I: Isa>(rows: usize) -> impl Iterator<Item = usize> {
    (0..rows.min(TILE).div_ceil(I::LANES)).map(|group| group * I::LANES)
}

/// A tile's part of a column. Its fixed size spares the bounds checks.
#[inline(always)]
pub(super) fn tile_mut<T>(column: &mut [T], first_row: usize) -> &mut [T; TILE] {
    column[first_row..].first_chunk_mut().expect("room is made for a whole tile")
}
