use urlslice_batch::{Input, Reader};
use urlslice_columns::{Output, OutputFormat};

use crate::{fields, write};

const AWKWARD: &[u8] = b"/a\\\tb,\"\xff\xc3\xa9?%0D%0A%1B\n/\n";

fn awkward(list: &str, output: Output) -> Vec<u8> {
    write(&fields(list), &output, AWKWARD)
}

#[test]
fn tsv_escapes_four_bytes_and_keeps_the_rest() {
    let tsv = awkward("path,query_decoded,valid", Output::new(OutputFormat::Tsv));
    assert_eq!(
        tsv,
        b"path\tquery_decoded\tvalid\n/a\\\\\\tb,\"\xff\xc3\xa9\t\\r\\n\x1b\t0\n/\t\t1\n"
    );
}

#[test]
fn lines_escape_only_line_ends() {
    assert_eq!(awkward("url", Output::new(OutputFormat::Lines)), AWKWARD);
    assert_eq!(awkward("query_decoded", Output::new(OutputFormat::Lines)), b"%0D%0A\x1b\n\n");
}

#[test]
fn csv_is_quoted_and_has_no_blank_row() {
    assert_eq!(
        awkward("path,port", Output::new(OutputFormat::Csv)),
        "path,port\n\"/a\\\tb,\"\"%FFé\",\n/,\n".as_bytes()
    );
    assert_eq!(awkward("port", Output::new(OutputFormat::Csv).header(false)), b"\"\"\n\"\"\n");
}

#[test]
fn csv_guards_formulas_but_not_numbers() {
    let (text, plan, mut csv) = ("?=1\n?-1.5\n?+1+1\n?@a,b\n?-\n", fields("query"), Vec::new());
    let output = Output::new(OutputFormat::Csv);
    let report = plan.write(&Reader::new(), [Input::bytes("t", text)], &output, &mut csv).unwrap();
    assert_eq!(
        (&csv[..], report.guarded_cells),
        (&b"query\n'=1\n-1.5\n'+1+1\n\"'@a,b\"\n'-\n"[..], 4)
    );
    assert!(!write(&plan, &output.formula_guard(false), text).contains(&b'\''));
}

#[test]
fn json_is_typed_and_keyed_as_typed() {
    let json = awkward("segment:01,query_decoded,depth,valid", Output::new(OutputFormat::Jsonl));
    let want = r#"{"segment:01":"a\\\tb,\"%FFé","query_decoded":"\r\n\u001b","depth":1,"valid":false}
{"segment:01":null,"query_decoded":null,"depth":0,"valid":true}
"#;
    assert_eq!(String::from_utf8(json).unwrap(), want);
}

#[test]
fn a_terminal_gets_no_control_bytes() {
    let shown = write(
        &fields("path_decoded"),
        &Output::new(OutputFormat::Tsv).terminal(true),
        "/%1B[2J%C2%9Bé\n",
    );
    assert_eq!(shown, "/\\x1b[2J\\x9bé\n".as_bytes());
}

#[test]
fn settings_that_do_not_fit_are_refused_before_anything_is_written() {
    for (list, output) in [
        ("host,path", Output::new(OutputFormat::Lines)),
        ("host,host", Output::new(OutputFormat::Jsonl)),
        ("host", Output::new(OutputFormat::Arrow).terminal(true)),
        ("host", Output::new(OutputFormat::Tsv).null("\t")),
    ] {
        let mut out = Vec::new();
        let error = fields(list)
            .write(&Reader::new(), [Input::bytes("t", "a")], &output, &mut out)
            .unwrap_err();
        assert!(matches!(error, urlslice_columns::Error::Usage(_)) && out.is_empty(), "{output:?}");
    }
}

#[cfg(feature = "compression")]
#[test]
fn compressed_text_is_the_same_text() {
    use urlslice_columns::Compression;

    for text in [Vec::new(), urlslice_datasets::Shape::Crawl.lines(20_000, 1)] {
        let packed = |compression| {
            let (output, mut out) =
                (Output::new(OutputFormat::Lines).compression(compression), Vec::new());
            fields("url")
                .write(&Reader::new(), [Input::bytes("t", &*text)], &output, &mut out)
                .unwrap();
            out
        };
        // This decoder reads the first member only.
        let gzip =
            std::io::read_to_string(flate2::read::GzDecoder::new(&packed(Compression::Gzip)[..]));
        assert!(gzip.unwrap().as_bytes() == text);
        assert!(zstd::decode_all(&packed(Compression::Zstd)[..]).unwrap() == text);
        let (bzip2, xz) = (packed(Compression::Bzip2), packed(Compression::Xz));
        let of_bzip2 = std::io::read_to_string(bzip2::read::MultiBzDecoder::new(&bzip2[..]));
        let of_xz = std::io::read_to_string(liblzma::read::XzDecoder::new_multi_decoder(&xz[..]));
        assert!(of_bzip2.unwrap().as_bytes() == text && of_xz.unwrap().as_bytes() == text);
        for file in [bzip2, xz] {
            assert!(write(&fields("url"), &Output::new(OutputFormat::Lines), file) == text);
        }
    }
}
