//! Directories and patterns as inputs.

use std::fs;

use crate::Folder;

fn with_shards() -> Folder {
    let folder = Folder::new();
    fs::create_dir_all(folder.path("shards/a")).unwrap();
    for (name, text) in [("b.txt", "b.com\n"), ("a/z.txt", "a.com\n"), ("_SUCCESS", "done.com\n")] {
        fs::write(folder.path("shards").join(name), text).unwrap();
    }
    folder
}

#[test]
fn directories_and_patterns_stand_for_their_files() {
    let folder = with_shards();
    assert_eq!(folder.run("fields -f host shards", "").ok(), "a.com\nb.com\n");
    assert_eq!(folder.run("fields -f host s*s/*.txt -", "c.com").ok(), "b.com\nc.com\n");
    assert_eq!(folder.run("fields -f host **/z.txt", "").ok(), "a.com\n");
    assert!(folder.run("offsets shards", "").ok().starts_with("source\t"));
    assert!(folder.run("offsets shards/a", "").ok().starts_with("offset\t"));
}

#[test]
fn a_file_below_an_input_is_not_overwritten() {
    let folder = with_shards();
    folder.run("fields shards -o shards/a/z.txt", "").ends(2, "is an input too");
    folder.run("fields shards/*.txt -o shards/b.txt", "").ends(2, "is an input too");
}
