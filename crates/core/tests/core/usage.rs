//! The API as a caller meets it.

use urlslice_core::{Columns, Error, Kernel, Part, Tokenizer};

#[test]
fn a_kernel_that_the_cpu_lacks_is_a_clear_error() {
    let foreign = if cfg!(target_arch = "aarch64") { "avx2" } else { "neon" };
    let message = foreign.parse::<Kernel>().unwrap_err().to_string();
    assert!(message.starts_with(&format!("this CPU cannot run the {foreign} kernel")), "{message}");
    assert_eq!("mmx".parse::<Kernel>(), Err(Error::UnknownKernel("mmx".into())));
}

#[test]
fn a_range_outside_the_buffer_is_refused() {
    let mut columns = Columns::new();
    for (start, end) in [(2, 9), (3, 1), (usize::MAX, usize::MAX)] {
        let result = Tokenizer::new().split_ranges("a.b/c", [0..5, start..end], &mut columns);
        assert_eq!(result, Err(Error::BadRange(start..end)));
        assert!(columns.is_empty());
    }
}

#[test]
fn reused_columns_hold_only_the_last_split() {
    let mut columns = Columns::new();
    Tokenizer::new().split_lines("u:p@x?%#\n".repeat(1000), &mut columns).unwrap();
    let text = "a.b/c\n/d\n";
    Tokenizer::new().split_lines(text, &mut columns).unwrap();
    assert_eq!(columns, crate::lines(Tokenizer::new(), text.as_bytes()));
    assert_eq!(columns.ranges(Part::Host).collect::<Vec<_>>(), [Some(0..3), None]);
    assert_eq!(columns.ranges(Part::Path).collect::<Vec<_>>(), [Some(3..5), Some(6..8)]);
}
