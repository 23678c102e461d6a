//! `--resume`, and jobs that outgrow the memory.

use std::fs;
use std::process::Stdio;
use std::time::{Duration, Instant};

use crate::{BINARY, Folder};

const JOB: &str =
    "filter --keep * --not-site @sites --unique-by canonical --max-per domain=40 shards --stats";

/// Twelve shards in three formats, whose URLs repeat.
fn with_shards(rows: u32) -> Folder {
    let folder = Folder::new();
    let script = format!(
        r#"mkdir -p shards/sub; echo s7.example > sites
        for shard in $(seq 10 21); do
            case $((shard % 3)) in 0) name=$shard.csv.gz;; 1) name=$shard.parquet;; 2) name=sub/$shard.jsonl.zst;; esac
            seq {rows} | awk -v shard=$shard '{{ n = $1 * shard; print "http://s" n % 503 ".example/" n % 9973 }}' |
                urlslice fields -f url,line -o shards/$name
        done"#
    );
    folder.shell(&script).ok();
    folder
}

/// Also gives its `--stats`, without the line that has the time.
fn resume(folder: &Folder, output: &str) -> Vec<String> {
    let outcome =
        folder.run(&format!("{JOB} -o {output}/kept/ --rejects {output}/dropped/ --resume"), "");
    outcome.ends(0, "written");
    outcome
        .stderr
        .lines()
        .filter(|line| !line.contains("URLs/s") && !line.contains("format"))
        .map(String::from)
        .collect()
}

fn done_inputs(stats: &[String]) -> usize {
    let count = stats
        .iter()
        .find_map(|line| line.strip_prefix("urlslice: inputs done by an earlier run: "));
    count.map_or(0, |count| count.parse().unwrap())
}

#[test]
fn a_job_that_is_killed_again_and_again_ends_with_the_same_bytes() {
    let (folder, start) = (with_shards(20_000), Instant::now());
    let want = resume(&folder, "whole");
    let (most, mut random, mut kills) =
        (start.elapsed().as_micros() as u64, fastrand::Rng::with_seed(1), 0);
    for _ in 0..3 {
        for round in 0..8 {
            let mut job = folder.command(BINARY);
            job.args(
                format!(
                    "{JOB} -o broken/kept/ --rejects broken/dropped/ --resume -j {}",
                    1 + round % 3
                )
                .split(' '),
            );
            let mut child = job.stderr(Stdio::null()).spawn().unwrap();
            std::thread::sleep(Duration::from_micros(random.u64(..most / 2)));
            let signal = ["KILL", "TERM"][round % 2];
            folder.shell(&format!("kill -{signal} {}", child.id()));
            let code = child.wait().unwrap().code();
            assert!(matches!(code, None | Some(0)));
            kills += usize::from(code.is_none());
        }
        assert!(resume(&folder, "broken").ends_with(&want));
        folder.shell("diff -r whole broken && rm -r broken").ok();
    }
    assert!(kills > 0);
}

#[test]
fn only_what_has_changed_and_what_depends_on_it_is_done_again() {
    let folder = with_shards(300);
    resume(&folder, "out");
    let inodes = || folder.shell("ls -i out/*/*.*").ok();
    let before = inodes();
    assert_eq!((done_inputs(&resume(&folder, "out")), inodes()), (12, before));

    // No later output depends on an output, but each depends on all earlier inputs.
    for (change, done) in [
        ("rm out/dropped/12.csv.gz", 11),
        ("echo >> out/kept/15.csv.gz", 11),
        (
            "printf '{\"inp' >> out/kept/.urlslice-resume; touch out/kept/sub/.urlslice-resume-x.tmp",
            12,
        ),
        ("urlslice fields -f url,line urls.txt -o shards/16.parquet", 4),
        ("cp shards/10.parquet shards/11.parquet", 1),
    ] {
        folder.shell(change).ok();
        assert_eq!(done_inputs(&resume(&folder, "out")), done, "{change}");
        resume(&folder, "fresh");
        folder.shell("diff -r -x .urlslice-resume out fresh && rm -r fresh").ok();
    }
    fs::remove_file(folder.path("shards/sub/20.jsonl.zst")).unwrap();
    assert!(resume(&folder, "out")[0].contains("20.jsonl.zst is from an earlier run"));
}

#[test]
fn without_limits_an_input_that_is_done_is_not_read() {
    let folder = with_shards(10);
    let job = "fields -f host,input_line shards -o out/ --resume --stats";
    folder.run(job, "").ends(0, "120 written");
    let spoil =
        "f=shards/13.parquet; cp -p $f old; head -c $(wc -c < old) /dev/zero > $f; touch -r old $f";
    folder.shell(&format!("{spoil}; touch shards/19.parquet")).ok();
    folder.run(job, "").ends(0, "done by an earlier run: 11");
}

#[test]
fn another_plan_is_refused_until_the_record_is_gone() {
    let folder = with_shards(10);
    let job = format!("{JOB} -o out/ --resume");
    folder.run(&format!("{job} -w tpyo=1"), "").ends(2, "tpyo");
    folder.run(&job, "").ends(0, "written");
    for other in ["-w query", "--to csv", "--rejects r/"] {
        folder.run(&format!("{job} {other}"), "").ends(2, "another plan");
    }
    fs::write(folder.path("sites"), "s8.example\n").unwrap();
    folder.run(&job, "").ends(2, "another plan");
    folder.run(&format!("{JOB} -o out/"), "").ends(0, "written");
    assert!(!folder.path("out/.urlslice-resume").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn parts_are_counted_and_deduplicated_in_a_tenth_of_the_memory() {
    const CAP_KIB: usize = 32 << 10;
    // The distinct URLs alone take ten times the cap.
    const KEYS: usize = 10 * CAP_KIB;
    let folder = Folder::new();
    let urls = format!("(seq {KEYS}; seq 1000) | sed 's|^|http://a.example/{}|'", "a".repeat(1024));
    let capped = |job: &str| folder.shell(&format!("{urls} | (ulimit -d {CAP_KIB}; {job})"));
    capped("urlslice count -f url -j 1").ends(1, "--partition");
    let each_part = |job| format!("for part in parts/*; do urlslice {job} -j 1 $part; done");
    let (count, unique) =
        (each_part("count -f url --no-header"), each_part("filter --unique-by url"));
    let job = format!(
        "urlslice fields -f url --partition url=64 -j 1 -o parts/; {count} | cut -f 1 | grep -c 2; {unique} | wc -l"
    );
    assert_eq!(capped(&job).ok(), format!("1000\n{KEYS}\n"));
}
