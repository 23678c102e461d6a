//! Joins the pieces whose start is proven, and reads what lies between them as a stream.

use std::io;
use std::sync::Arc;

use super::loader::MemberLoader;
use crate::io::{Codec, MemberStream, Opened, Progress, RandomAccess, Spares, Stream};
use crate::schedule::Loads;
use crate::split::supply::{Loader, Piece, Stretch, Supply, read_block};

pub(crate) struct MemberSupply {
    loader: Arc<MemberLoader>,
    block_bytes: usize,
    progress: Progress,
    /// Where the next member starts, or the one that `stream` is reading.
    position: u64,
    stream: MemberStream,
    /// The latest piece, until it is used.
    piece: Option<Piece>,
    accepted_pieces: u64,
    /// Text that was consumed when the input was opened, such as a header, and is decoded again.
    bytes_to_skip: u64,
}

impl MemberSupply {
    /// `None` unless the input is a gzip or zstd file whose members are small enough for pieces.
    pub fn new(opened: &Opened, block_bytes: usize) -> Option<Self> {
        if opened.stream.error.is_some() {
            // Smaller reads might get further, and yield text that format detection never saw.
            return None;
        }
        let (file, compression) = opened.packed_file.clone()?;
        let codec = Codec::of(compression)?;
        Some(Self {
            loader: Arc::new(MemberLoader::new(file.clone(), codec, block_bytes)?),
            block_bytes,
            progress: opened.progress.clone(),
            position: 0,
            stream: codec.stream(input_at(&file, 0)).ok()?,
            piece: None,
            accepted_pieces: 0,
            bytes_to_skip: opened.stream.position,
        })
    }

    fn next_from_stream(&mut self, spares: &mut Spares) -> Stretch {
        if !self.stream.is_in_member() && self.stream.input().position != self.position {
            *self.stream.input() = input_at(&self.loader.file, self.position);
        }
        let mut stretch = read_block(&mut self.stream, self.block_bytes, false, spares);
        let position = self.stream.input().position;
        self.progress.reach(position);
        if stretch.ending.take_if(|ending| ending.is_ok()).is_some() {
            if position == self.position {
                stretch.ending = Some(Err(io::Error::other("the file shrank while it was read")));
            }
            self.position = position;
        }
        stretch
    }
}

fn input_at(file: &RandomAccess, position: u64) -> Stream {
    let mut input = Stream::new(file.cursor(position), false);
    input.position = position;
    input
}

impl Supply for MemberSupply {
    fn next(&mut self, spares: &mut Spares) -> Option<Stretch> {
        if self.needs_piece() {
            return None;
        }
        // Once the stream has read another dictionary, the workers' pieces use the wrong one.
        let has_same_dictionary = self.stream.dictionary_count() == self.loader.dictionary_count();
        let is_proven = |piece: &mut Piece| {
            piece.origin.start == self.position && !piece.origin.is_empty() && has_same_dictionary
        };
        let mut stretch = match self.piece.take_if(is_proven) {
            Some(piece) => {
                self.position = piece.origin.end;
                self.progress.reach(self.position);
                piece.stretch
            }
            None => self.next_from_stream(spares),
        };
        if self.position >= self.loader.file.size() {
            stretch.ending.get_or_insert(Ok(()));
        }
        let dropped = self.bytes_to_skip.min(stretch.text.len() as u64);
        stretch.text.advance(dropped as usize);
        self.bytes_to_skip -= dropped;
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
