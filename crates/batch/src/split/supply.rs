//! An input's text, in order: read from a stream, or loaded by the workers in pieces.

use std::io::{self, Read};

use crate::io::{Buffer, Spares, Stream};

/// Loads any one of an input's pieces, on any worker.
pub(crate) trait Loader: Send + Sync {
    fn load(&self, index: u64, spares: &mut Spares) -> Piece;
}

/// A stretch of text, which may start and end anywhere.
pub(crate) struct Piece {
    pub text: Buffer,
    /// How the input ends after this text, if it does.
    pub ending: Option<io::Result<()>>,
}

pub(super) enum Supply {
    Stream { stream: Stream, block_bytes: usize },
    Loaded(Option<Piece>),
}

impl Supply {
    pub fn accept(&mut self, piece: Piece) {
        *self = Self::Loaded(Some(piece));
    }

    pub fn needs_piece(&self) -> bool {
        matches!(self, Self::Loaded(None))
    }

    /// `None` if it needs a piece first.
    pub fn next(&mut self, spares: &mut Spares) -> Option<Piece> {
        match self {
            Self::Stream { stream, block_bytes } => Some(read_block(stream, *block_bytes, spares)),
            Self::Loaded(piece) => piece.take(),
        }
    }
}

/// Reads a whole block, or what a live stream has for now.
fn read_block(stream: &mut Stream, block_bytes: usize, spares: &mut Spares) -> Piece {
    let mut text = spares.take();
    loop {
        match text.read_with(block_bytes - text.len(), |room| stream.read(room)) {
            Ok(1..) if text.len() < block_bytes && !stream.is_live => {}
            Ok(1..) => return Piece { text, ending: None },
            ending => return Piece { text, ending: Some(ending.map(drop)) },
        }
    }
}
