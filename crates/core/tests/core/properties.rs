//! What must hold for any input, tried on generated ones.

use fastrand::Rng;
use urlslice_core::{ByteSet, Kernel, Tokenizer};
use urlslice_datasets::Shape;

use crate::{READINGS, assert_heads_only, assert_kernels_agree, assert_same_rows, lines, ranges};

#[test]
fn kernels_equal_the_scalar_path_on_every_shape() {
    for &(_, shape) in Shape::ALL {
        assert_kernels_agree(&shape.lines(if shape == Shape::Hostile { 30_000 } else { 2_000 }, 1));
    }
}

/// One odd byte among tidy lines must be noticed wherever in a tile it falls.
#[test]
fn kernels_notice_a_single_changed_byte() {
    let mut rng = Rng::with_seed(2);
    for seed in 0..300 {
        let mut text = Shape::ALL[seed % 5].1.lines(300, seed as u64);
        let line_ends: Vec<_> = (0..text.len()).filter(|&at| text[at] == b'\n').collect();
        let near = line_ends[rng.usize(..line_ends.len())] + rng.usize(..12);
        let at = near.saturating_sub(2) % text.len();
        text[at] = *rng.choice(b" \t\r\n:@?#%/.[").unwrap();
        assert_kernels_agree(&text);
    }
}

#[test]
fn kernels_equal_the_scalar_path_on_runs_of_one_pattern() {
    for pattern in
        ["\n", "\r\n", "\r", " ", "@", ":", "?", "%\n", "#\n\n", "a", "[", "a.b\n", "/\n"]
    {
        for repeats in [0, 1, 2, 31, 32, 63, 64, 65, 128, 255, 256, 257, 512, 513, 1000, 20_000] {
            assert_kernels_agree(pattern.repeat(repeats).as_bytes());
            assert_kernels_agree(format!("http://{}", pattern.repeat(repeats)).as_bytes());
        }
    }
}

/// The scan guesses from one tile how long the next one's lines are, and each tile decides anew
/// whether it has CRLF, something to trim or bare hosts.
#[test]
fn kernels_follow_a_change_of_shape() {
    let mut rng = Rng::with_seed(7);
    let mut text = Vec::new();
    for seed in 0..300 {
        text.extend(rng.choice(Shape::ALL).unwrap().1.lines(rng.usize(..400), seed));
        text.extend(
            rng.choice(["", "\n", "\r\n", " \n"]).unwrap().repeat(rng.usize(..600)).bytes(),
        );
    }
    assert_kernels_agree(&text);
}

/// A line's tail bytes must reach it across the border of a chunk (64 bytes), a stride (256), a
/// group of marks (4,096) and a tile (16,384), and must not reach its neighbours.
#[test]
fn tails_slide_across_every_border() {
    let snippets = ["?#%", "#?", "%\n?\n#", "?\r\n%\r\n#\r", "#\n\n \n%", "? \n\t#", "\n?a?\nb%"];
    for border in [64, 256, 4_096, 16_384] {
        for snippet in snippets {
            for (back, opening) in (0..=snippet.len()).zip(["a.b/", "?", "%", "#"].iter().cycle()) {
                let long_line = opening.to_string() + &"a".repeat(border - back - opening.len());
                assert_kernels_agree(format!("{long_line}{snippet}").as_bytes());
                assert_kernels_agree(format!("{long_line}{snippet}{long_line}\n").as_bytes());
            }
        }
    }
}

/// Lines of every length up to several tiles, each with a few tail bytes at random places. As
/// ranges, the long ones are listed in several steps and overflow the list of chunks.
#[test]
fn tails_are_found_in_lines_of_any_length() {
    let mut rng = Rng::with_seed(8);
    for (longest, count) in [(4, 3_000), (40, 2_000), (200, 2_000), (2_500, 200), (40_000, 12)] {
        for line_end in ["\n", "\r\n"] {
            let mut text = Vec::new();
            for _ in 0..count {
                let mut line = vec![b'a'; rng.usize(1..=longest)];
                for _ in 0..rng.usize(..4) {
                    let at = rng.usize(..line.len());
                    line[at] = *rng.choice(b"??%%#/").unwrap();
                }
                text.extend(rng.choice(["", "http://", "https://a.b"]).unwrap().bytes());
                text.extend(line);
                text.extend(line_end.bytes());
            }
            assert_kernels_agree(&text);
        }
    }
}

/// One line with something to trim must be noticed on whichever line of a tile it is.
#[test]
fn an_untidy_line_is_noticed_anywhere() {
    for tidy in ["a\n", "http://a.b/?c\r\n"] {
        for odd in ["\n", "\r\n", "a\n", "a\r\n", "a\r\r\n", " a\n", "\ta\r\n", "a \n", "a\t\r\n"] {
            for before in (0..20).chain([127, 128, 255, 256, 272, 273, 383, 384]) {
                for after in [0, 1, 20] {
                    let text = [&tidy.repeat(before), odd, &tidy.repeat(after)].concat();
                    assert_kernels_agree(text.as_bytes());
                }
            }
        }
    }
}

#[test]
fn ranges_may_overlap_and_cut_anywhere() {
    let mut rng = Rng::with_seed(3);
    let text = [Shape::Hostile.lines(200, 3), Shape::Crawl.lines(200, 3)].concat();
    let cuts: Vec<_> = (0..30_000)
        .map(|_| {
            let (start, longest) = (rng.usize(..=text.len()), if rng.bool() { 10 } else { 200 });
            start..text.len().min(start + rng.usize(..longest))
        })
        .collect();
    for reading in READINGS {
        let scalar = Tokenizer::new().kernel(Kernel::scalar()).reading(reading);
        let want = ranges(scalar, &text, &cuts);
        for kernel in Kernel::variants() {
            assert_same_rows(kernel, &text, &ranges(scalar.kernel(kernel), &text, &cuts), &want);
            let heads = ranges(scalar.kernel(kernel).heads_only(true), &text, &cuts);
            assert_heads_only(kernel, &heads, &want);
        }
    }
}

#[test]
fn pieces_concatenate_to_the_input() {
    let text = Shape::Hostile.lines(30_000, 4);
    for reading in READINGS {
        for url in lines(Tokenizer::new().reading(reading), &text).rows(&text) {
            let mut joined = Vec::new();
            let mut add = |before: &str, part: Option<&[u8]>, after: &str| {
                joined.extend(
                    part.iter()
                        .flat_map(|part| [before.as_bytes(), part, after.as_bytes()].concat()),
                );
            };
            let is_bare = url.cuts().authority_start == 0;
            add("", url.scheme(), ":");
            add("//", url.host().filter(|_| !is_bare).map(|_| &b""[..]), "");
            add("", url.user(), "");
            add(":", url.password(), "");
            add("", url.userinfo().map(|_| &b""[..]), "@");
            add("", url.host(), "");
            add(":", url.port(), "");
            add("", Some(url.path()), "");
            add("?", url.query(), "");
            add("#", url.fragment(), "");
            assert_eq!(joined, url.text(), "{url:?}");
        }
    }
}

#[test]
fn byte_set_scans_match_a_plain_loop() {
    let mut rng = Rng::with_seed(5);
    for round in 0..2_000 {
        let listed: Vec<u8> = match round {
            0 => (0..128).collect(),
            1 => (0..128).step_by(2).collect(),
            _ => (0..rng.usize(..40)).map(|_| rng.u8(..128)).collect(),
        };
        let sets = [ByteSet::of(&listed), ByteSet::of(&listed).complement()];
        let bytes: Vec<u8> = (0..rng.usize(..200)).map(|_| rng.u8(..)).collect();
        for (index, set) in sets.iter().enumerate() {
            let is_member = |at: &usize| listed.contains(&bytes[*at]) == (index == 0);
            let members: Vec<usize> = (0..bytes.len()).filter(is_member).collect();
            let mask: u64 = members.iter().filter(|&&at| at < 64).map(|at| 1 << at).sum();
            for kernel in Kernel::variants() {
                assert_eq!(kernel.find(set, &bytes), members.first().copied(), "{kernel:?}");
                assert_eq!(kernel.count(set, &bytes), members.len(), "{kernel:?}");
                assert_eq!(kernel.masks(&sets, &bytes)[index], mask, "{kernel:?}");

                let ranges =
                    (0..bytes.len()).step_by(9).map(|at| at..bytes.len().min(at + round % 80));
                let mut found = vec![[1, 2]];
                kernel.masks_at(&sets, &bytes, ranges.clone(), &mut found);
                let one_by_one = ranges.map(|range| Kernel::scalar().masks(&sets, &bytes[range]));
                assert!(found.into_iter().eq([[1, 2]].into_iter().chain(one_by_one)), "{kernel:?}");
            }
        }
    }
}
