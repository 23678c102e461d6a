//! Lets every worker decompress its own members of one gzip or zstd file.
//!
//! Nothing says where members start, so each worker guesses: it takes the first signature in its
//! range of the file, and decompresses members until it has passed the range's end.
//!
//! ```text
//! ranges    |       0       |       1       |       2       |
//! members   [  a  ][    b     ][ c ][     d   ?    ][   e   ]
//! pieces    [ 0: a, b         ][ 1: c, d           ][ 2: ?  ]
//! ```
//!
//! A guess is proven when the member before it ends just there, as with piece 1. Piece 2 has
//! started at a false signature, so it is dropped. Whatever no proven piece covers, here `e`, is
//! read as a stream, which is also what finds every error, and what reads dictionaries and padding.

mod loader;
mod supply;

pub(super) use supply::MemberSupply;
