//! Joins the pieces whose start is proven, and reads what lies between them as a stream.

use std::io;
use std::sync::Arc;

use super::loader::MemberLoader;
use crate::io::{Codec, MemberStream, Opened, Progress, Spares};
use crate::schedule::Loads;
use crate::split::supply::{Loader, Piece, Stretch, Supply, read_block};

pub(crate) struct MemberSupply {
    loader: Arc<MemberLoader>,
    block_bytes: usize,
    progress: Progress,
    /// Where the next member starts, or the one that `stream` is reading.
    position: u64,
    stream: Option<MemberStream>,
    /// The latest piece, until it is used.
    piece: Option<Piece>,
    accepted_pieces: u64,
    /// Text that opening the input has dealt with, such as a header. It is decompressed again.
    unwanted: u64,
}

impl MemberSupply {
    /// `None` unless the stream is the text of a file's members, and they suit pieces.
    pub fn new(opened: &Opened, block_bytes: usize) -> Option<Self> {
        let (file, compression) = opened.packed_file.clone()?;
        Some(Self {
            loader: Arc::new(MemberLoader::new(file, Codec::of(compression)?, block_bytes)?),
            block_bytes,
            progress: opened.progress.clone(),
            position: 0,
            stream: None,
            piece: None,
            accepted_pieces: 0,
            unwanted: opened.stream.position,
        })
    }

    fn next_from_stream(&mut self, spares: &mut Spares) -> io::Result<Stretch> {
        let mut stream = match self.stream.take() {
            Some(stream) => stream,
            None => MemberStream::new(self.loader.codec, self.loader.file.cursor(self.position))?,
        };
        let mut stretch = read_block(&mut stream, self.block_bytes, false, spares);
        let position = stream.position()?;
        self.progress.reach(position);
        match stretch.ending.take_if(|ending| ending.is_ok()) {
            Some(_) => self.position = position,
            None => self.stream = Some(stream),
        }
        Ok(stretch)
    }
}

impl Supply for MemberSupply {
    fn next(&mut self, spares: &mut Spares) -> Option<Stretch> {
        if self.needs_piece() {
            return None;
        }
        let is_proven =
            |piece: &mut Piece| piece.origin.start == self.position && !piece.origin.is_empty();
        let mut stretch = match self.piece.take_if(is_proven) {
            Some(piece) => {
                self.position = piece.origin.end;
                self.progress.reach(self.position);
                piece.stretch
            }
            None => self
                .next_from_stream(spares)
                .unwrap_or_else(|error| Stretch { ending: Some(Err(error)), ..Stretch::default() }),
        };
        if self.position >= self.loader.file.size() {
            stretch.ending.get_or_insert(Ok(()));
        }
        let dropped = self.unwanted.min(stretch.text.len() as u64);
        stretch.text.advance(dropped as usize);
        self.unwanted -= dropped;
        Some(stretch)
    }

    fn loads(&self) -> Option<Loads<Arc<dyn Loader>>> {
        Some(Loads { loader: self.loader.clone(), count: self.loader.piece_count() })
    }

    /// Whether the next member starts in the range of a piece that has not come yet.
    fn needs_piece(&self) -> bool {
        self.position >= self.loader.range(self.accepted_pieces).start
    }

    fn accept(&mut self, piece: Piece) {
        self.piece = Some(piece);
        self.accepted_pieces += 1;
    }
}
