//! Every kernel against the scalar path, in every reading and through every call.

#![no_main]

use libfuzzer_sys::fuzz_target;
use urlslice_core::{ByteSet, Columns, Kernel, Tokenizer};
use urlslice_fuzz::READINGS;

const PIECES: [&str; 16] = [
    "\nhttp://",
    "\nhttps://",
    "\r\nhttps://",
    "http:/",
    "HTTP://",
    "\n//",
    "\n/",
    "\nlocalhost",
    "\nexample.com",
    ":8080",
    "[::1]",
    "user:pw@",
    " \r\n",
    "\n\n",
    "\n\t",
    "?a=%20#",
];

/// High bytes stand for the openings that the short cuts know, for runs that push a delimiter to
/// the edge of a chunk, a stride or a tile, and for enough lines to fill a tile.
fn expand(data: &[u8]) -> Box<[u8]> {
    let mut text = Vec::new();
    for &byte in data {
        match byte {
            0x80..0x90 => text.extend(PIECES[usize::from(byte - 0x80)].bytes()),
            0x90..0xd8 => text.resize(text.len() + usize::from(byte - 0x90), b'a'),
            0xd8 if text.len() < 4096 => text.extend_from_within(..),
            0xd9 => pad_to_border(&mut text, 64),
            0xda => pad_to_border(&mut text, 256),
            0xdb if text.len() < 4096 => pad_to_border(&mut text, 1024),
            0xdc if text.len() < 4096 => pad_to_border(&mut text, 16_384),
            _ => text.push(byte),
        }
    }
    // With no spare capacity, the sanitizer sees a read of even one byte too many.
    text.into()
}

/// Stops two bytes short of a multiple of `border`, so that the next few bytes straddle it.
fn pad_to_border(text: &mut Vec<u8>, border: usize) {
    text.resize((text.len() + 2).next_multiple_of(border) - 2, b'a');
}

fuzz_target!(|data: &[u8]| {
    let [choice, data @ ..] = data else { return };
    let text = expand(data);
    let tokenizer =
        Tokenizer::new().reading(READINGS[usize::from(choice % 3)]).keep_blank(*choice > 127);
    let tokenizer = tokenizer.heads_only(choice & 64 != 0);
    let scalar = tokenizer.kernel(Kernel::scalar());

    // Ranges that overlap, come in any order, hold line ends, and may run to the buffer's end.
    let range = |pair: &[u8]| {
        let start = usize::from(pair[0]) * text.len() / 255;
        let length = if pair[1] == u8::MAX { text.len() } else { usize::from(pair[1]) };
        start..text.len().min(start + length)
    };
    let ranges = || data.chunks_exact(2).map(range);
    let listed: Vec<u8> = data.iter().take(6).map(|byte| byte & 127).collect();
    let sets = [ByteSet::of(&listed), ByteSet::of(&listed).complement()];
    let answers = |kernel: Kernel| {
        let (tokenizer, mut lines, mut rows) =
            (tokenizer.kernel(kernel), Columns::new(), Columns::new());
        tokenizer.split_lines(&text, &mut lines).unwrap();
        tokenizer.split_ranges(&text, ranges(), &mut rows).unwrap();
        let mut each = Columns::new();
        tokenizer.split_each(ranges().map(|range| &text[range]), &mut each).unwrap();
        let scans = sets.each_ref().map(|set| (kernel.find(set, &text), kernel.count(set, &text)));
        let mut masks = vec![kernel.masks(&sets, &text)];
        kernel.masks_at(&sets, &text, ranges().take(4), &mut masks);
        (lines, rows, each, *tokenizer.split(&*text).cuts(), scans, masks)
    };

    let want = answers(Kernel::scalar());
    for kernel in Kernel::variants().filter(|&kernel| kernel != Kernel::scalar()) {
        assert_eq!(answers(kernel), want, "{kernel}");
        for url in want.0.rows(&*text).take(8) {
            let alone: Box<[u8]> = url.text().into();
            assert_eq!(
                tokenizer.kernel(kernel).split(&*alone).cuts(),
                scalar.split(&*alone).cuts()
            );
        }
    }
});
