//! Directories and patterns.

use std::fs;
use std::path::Path;

use tempfile::TempDir;
use urlslice_batch::expand;

fn tree(files: &[&str]) -> TempDir {
    let root = TempDir::new().unwrap();
    for path in files.iter().map(|name| root.path().join(name)) {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, "").unwrap();
    }
    root
}

#[track_caller]
fn names(root: &TempDir, path: &str) -> Vec<String> {
    let found = expand(root.path().join(path)).unwrap();
    assert!(
        found.iter().all(|file| file.path.is_file() && file.path.ends_with(&file.relative_name))
    );
    let slashed = |name: &Path| name.to_str().unwrap().replace('\\', "/");
    found.iter().map(|file| slashed(&file.relative_name)).collect()
}

#[track_caller]
fn assert_refused(root: &TempDir, path: &str, telling: &str) {
    let message = expand(root.path().join(path)).unwrap_err().to_string();
    assert!(message.contains(telling), "{message}");
}

#[test]
fn a_directory_stands_for_its_data_files_in_name_order() {
    let root =
        tree(&["b", "a/z", "a/b/c", "a.txt", "_SUCCESS", ".b.crc", "b.crc", "_tmp/x", ".git/x"]);
    assert_eq!(names(&root, ""), ["a/b/c", "a/z", "a.txt", "b"]);
    assert_eq!(names(&root, "_tmp"), ["x"]);
    assert_eq!(names(&root, "a/b/c"), ["c"]);
    assert_eq!(names(&root, "_SUCCESS"), ["_SUCCESS"]);
}

#[test]
fn patterns_match_as_in_a_shell() {
    let root = tree(&["in/1/a.gz", "in/1/b.txt", "in/2/deep/c.gz", "in/d.gz", "in/.e.gz"]);
    assert_eq!(names(&root, "in/*.gz"), ["d.gz"]);
    assert_eq!(names(&root, "in/?/a.gz"), ["1/a.gz"]);
    assert_eq!(names(&root, "in/[2-9]"), ["2/deep/c.gz"]);
    assert_eq!(names(&root, "in/**/*.gz"), ["1/a.gz", "2/deep/c.gz", "d.gz"]);
    assert_eq!(names(&root, "in/**"), names(&root, "in"));
    assert_eq!(names(&root, "in/**/*"), names(&root, "in"));
}

#[test]
fn an_existing_name_is_no_pattern() {
    let root = tree(&["a[1]", "a1", "d[1]/x", "d1/y"]);
    assert_eq!(names(&root, "a[1]"), ["a[1]"]);
    assert_eq!(names(&root, "d[1]/*"), ["x"]);
}

#[test]
fn a_name_that_stands_for_no_file_is_an_error() {
    let root = tree(&["out/_SUCCESS"]);
    assert_refused(&root, "out", "out: this directory holds no file");
    assert_refused(&root, "*.gz", "*.gz: no file matches this pattern");
    assert_refused(&root, "none/*", "no file matches this pattern");
    assert_refused(&root, "a[", "a[: there is no such file, and this is no pattern");
    assert_refused(&root, "none", "none: ");
}

#[cfg(unix)]
#[test]
fn links_are_followed_and_loops_end() {
    let root = tree(&["in/a", "in/sub/b", "elsewhere/c"]);
    let link = |name, target| std::os::unix::fs::symlink(target, root.path().join(name)).unwrap();
    link("in/here", ".");
    link("in/up", "..");
    link("in/sub/self", ".");
    link("in/sub/back", "..");
    link("in/linked", "../elsewhere");
    link("in/.lock", "nowhere");
    assert_eq!(names(&root, "in"), ["a", "linked/c", "sub/b"]);
    assert_eq!(names(&root, "in/**/[a-c]"), ["a", "linked/c", "sub/b"]);
    link("in/lost", "nowhere");
    assert_refused(&root, "in", "in/lost: ");
}
