//! An input's text, in order: read from a stream, or loaded by the workers in pieces.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

use crate::io::{Buffer, Spares, Stream};
use crate::schedule::Loads;

/// A run of input text, which may start and end in mid-record.
#[derive(Default)]
pub(crate) struct Stretch {
    pub text: Buffer,
    /// How the input ends after this text, if it does.
    pub ending: Option<io::Result<()>>,
}

/// A stretch of text that a worker has loaded.
pub(crate) struct Piece {
    pub stretch: Stretch,
    /// The range of the file that the text came from.
    #[cfg_attr(not(feature = "compression"), expect(dead_code))]
    pub origin: Range<u64>,
}

/// Loads any one of an input's pieces, on any worker.
pub(crate) trait Loader: Send + Sync {
    fn load(&self, index: u64, spares: &mut Spares) -> Piece;
}

/// Gives an input's text in order. The defaults suit a supply that has no pieces.
pub(super) trait Supply: Send {
    /// The next stretch of text, or `None` if a piece must be loaded first.
    fn next(&mut self, spares: &mut Spares) -> Option<Stretch>;

    fn loads(&self) -> Option<Loads<Arc<dyn Loader>>> {
        None
    }

    fn needs_piece(&self) -> bool {
        false
    }

    /// Receives the next piece. Called whenever `needs_piece` is true.
    fn accept(&mut self, _piece: Piece) {}
}

pub(super) struct StreamSupply {
    pub stream: Stream,
    pub block_bytes: usize,
}

impl Supply for StreamSupply {
    fn next(&mut self, spares: &mut Spares) -> Option<Stretch> {
        let is_live = self.stream.is_live;
        Some(read_block(&mut self.stream, self.block_bytes, is_live, spares))
    }
}

/// Reads a whole block, or what a live stream has for now.
pub(super) fn read_block(
    stream: &mut impl Read,
    block_bytes: usize,
    is_live: bool,
    spares: &mut Spares,
) -> Stretch {
    let mut text = spares.take();
    loop {
        match text.read_with(block_bytes - text.len(), |room| stream.read(room)) {
            Ok(1..) if text.len() < block_bytes && !is_live => {}
            Ok(1..) => return Stretch { text, ending: None },
            ending => return Stretch { text, ending: Some(ending.map(drop)) },
        }
    }
}
