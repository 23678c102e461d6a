use urlslice_batch::{Format, Reader};

use crate::{cells, cells_and_malformed, hints, keeping, read_as, refusal, urls};

const A: &str = "https://a.com/?x=1,2";
const B: &str = "http://b.org/";

#[test]
fn ordinary_variants_of_a_table_give_the_same_urls() {
    for text in [
        format!("id,url\n1,\"{A}\"\n2,{B}\n"),
        format!("\u{feff}ID,URL\r\n1,\"{A}\"\r\n2,{B}"),
        format!("id;Link\n1;{A}\n;\n2;{B}\n"),
        format!("id\thref\n1\t{A}\n\n2\t{B}\n"),
        format!("id|uri\n1|{A}\n2|{B}\n"),
        format!("id, url\n1, \"{A}\"\n2, {B}\n"),
        format!("Links of March\n\nid,url\n1,\"{A}\"\n2,{B}\n"),
        format!("sep=;\nid;url\n1;{A}\n2;{B}\n"),
        format!("# feed\n# id,url\n\"1\",\"{A}\"\n# more\n\"2\",\"{B}\"\n"),
        format!("domain,url\nc.com,\"{A}\"\nd.com,{B}\n"),
        format!("id,address\n1,\"{A}\"\n2,{B}\n"),
        format!("1,\"{A}\"\n2,{B}\n"),
        format!("note,url\n\"two\n\"\"lines\"\"\",\"{A}\"\n5\" disk,{B}\n"),
        format!("id,url\n1,\"{A}\"\nid,url\n2,{B}\n"),
        format!("#DIV/0!,\"{A}\"\n#N/A,{B}\n"),
        format!("# ranks\n1;{A}\n#REF!;{B}\n"),
        format!("{A}\n{B}\n"),
    ] {
        for name in ["input", "input.CSV.gz", "input.tsv"] {
            assert_eq!(cells(&Reader::new(), name, &text), [A, B], "{name}: {text}");
        }
    }
}

#[test]
fn columns_are_chosen_and_kept_by_name_or_number() {
    let text = "page,url,note\na.com,b.com,\"say \"\"hi\"\"\"\n";
    assert_eq!(
        cells(&Reader::new().column("PAGE").keep(["note", "2"]), "t", text),
        ["a.com|say \"hi\"|b.com"]
    );
    assert_eq!(
        refusal(&Reader::new().column("ref"), "t", text),
        "t: there is no column 'ref'; there are: page, url, note"
    );
}

#[test]
fn what_is_ambiguous_names_the_flag_that_settles_it() {
    let text = "http://a.com/,200\nhttp://b.com/,404\n";
    assert!(refusal(&Reader::new(), "t", text).ends_with("pass `format=csv` or `format=lines`"));
    assert_eq!(
        cells(&Reader::new().format(Format::Csv), "t", text),
        ["http://a.com/", "http://b.com/"]
    );
    assert!(refusal(&Reader::new(), "t.csv", "from,to\na.com,b.com\n").contains("`column`"));
    assert_eq!(cells(&Reader::new(), "t.tsv", text), ["http://a.com/,200", "http://b.com/,404"]);
    assert_eq!(urls("http://a.com/1,2\nhttp://b.com/\n"), ["http://a.com/1,2", "http://b.com/"]);
}

#[test]
fn a_short_row_is_null_and_counted_or_with_strict_an_error() {
    let text = "id,url\n1,a.com\n2\n3,\n4,b.com\n";
    let (rows, malformed) = read_as(&Reader::new(), "t", text);
    let rows: Vec<_> = rows.iter().map(|row| (row.line, &*row.cells)).collect();
    assert_eq!((rows, malformed), (vec![(2, "a.com"), (3, "~"), (4, "~"), (5, "b.com")], Ok(1)));
    assert_eq!(
        refusal(&Reader::new().strict(true), "t", text),
        "t: line 3: the row ends before the URL's column"
    );
}

#[test]
fn an_unclosed_quote_swallows_no_rows_in_silence() {
    let text = "url,note\na.com,ok\nb.com,\"open\nc.com,lost\n";
    assert_eq!(refusal(&Reader::new(), "t", text), "t: line 3: a quote is never closed");
    assert!(
        refusal(&Reader::new().max_line_bytes(15), "t", text)
            .starts_with("t: line 3: a quote may not")
    );
}

#[test]
fn only_a_url_that_stands_in_the_file_has_an_offset() {
    let (rows, _) = read_as(&Reader::new(), "t", "id,url\n1,\"a.com\"\n2,\"b.com/\"\"x\"\n");
    assert_eq!([rows[0].offset, rows[1].offset], [Some(10), None]);
}

#[test]
fn a_stray_quote_in_csv_is_reported_and_swallows_no_row() {
    let text = "url,title\na.com,\"Open\nb.com,plain\nc.com,\"Two\nlines\"\nd.com,\"Big\" sale\n";
    let (rows, malformed) = cells_and_malformed(&Reader::new().keep(["title"]), text);
    assert_eq!(
        (rows.join(";"), malformed),
        ("~;b.com|plain;c.com|Two\nlines;d.com|Big sale".into(), 1)
    );
    assert_eq!(read_as(&Reader::new(), "t", text).0[3].line, 6);
    let strict = refusal(&Reader::new().strict(true), "t", text);
    assert_eq!(strict, "t: line 2: a quote opens a cell, and none closes it");
    assert_eq!(urls("title,url\n\"Two\nlines\" ,a.com\n"), ["a.com"]);
}

#[test]
fn a_stray_quote_in_tsv_is_text() {
    for titles in [
        ["\"Open", "plain", "12\" disk"],
        ["\"Open", "plain", "12\""],
        ["\"One", "\"Two", "\"Three"],
        ["plain", "plain", "\""],
        ["\"Big\" sale", "\"a\" and \"b\"", "\"\"\""],
    ] {
        let want = titles.map(|title| format!("a.com|{title}"));
        for shape in ["url\ttitle", "title\turl", "url\ttitle\tid", "id\ttitle\turl"] {
            let row = |title| shape.replace("url", "a.com").replace("title", title) + "\n";
            let text = format!("{shape}\n{}", titles.map(row).concat());
            assert_eq!(keeping("title", &text), want, "{text}");
        }
    }
    let list = "url\n\"a.com\nb.com\"\n\"c.com\"\n";
    assert_eq!(cells(&Reader::new(), "t.tsv", list), ["\"a.com", "b.com\"", "c.com"]);
}

#[test]
fn a_quoted_cell_of_tsv_may_still_hold_tabs_and_lines() {
    for title in ["a\tb", "a\nb", "a\n\"b\"\nc", "a\n\nb"] {
        let quoted = format!("\"{}\"", title.replace('"', "\"\""));
        for shape in ["url\ttitle", "title\turl", "id\ttitle\turl"] {
            let row = shape.replace("url", "a.com").replace("title", &quoted);
            let text = format!("{shape}\n{row}\n{row}\n");
            assert_eq!(keeping("title", &text), [&*format!("a.com|{title}"); 2], "{text}");
        }
    }
}

#[test]
fn a_row_of_separators_is_null_unless_a_spreadsheet_has_written_it() {
    for (name, text) in [
        ("t", "url,n\n,\na.com,1\n"),
        ("t", "url\tn\n\t\na.com\t1\n"),
        ("t.csv", "url\n\"\"\na.com\n"),
        ("t.tsv", "\na.com\n"),
    ] {
        assert_eq!(cells(&Reader::new(), name, text), ["~", "a.com"], "{text:?}");
    }
    assert_eq!(urls("url,n\r\n,\r\na.com,1\r\n"), ["a.com"]);
}

#[test]
fn a_header_under_a_banner_is_no_row() {
    let banner = "# ------\n# Pages, 20260101-20260131\n# ------\n\n";
    for name in ["t", "t.csv"] {
        let text = format!("{banner}Landing page,Views\n(not set),9\n/a,\"1,200\"\n/b,7\n");
        assert_eq!(
            cells(&Reader::new().keep(["views"]), name, text),
            ["(not set)|9", "/a|1,200", "/b|7"]
        );
    }
}

#[test]
fn a_separator_inside_quoted_cells_is_not_the_tables() {
    let text = format!("page,agent\n{}", "http://a/,\"Bot (x; y; z)\"\n".repeat(2));
    assert_eq!(urls(text), ["http://a/"; 2]);
}

#[test]
fn an_export_of_several_tables_is_read_by_its_first_with_a_hint() {
    let text = format!(
        "# Pages\n\nPage,Views,Exits\n/,\"1,234\",5\n\nDay,Views\n{}",
        "1/2/26,5\n".repeat(9)
    );
    for name in ["t", "t.csv"] {
        assert_eq!(cells(&Reader::new().keep(["exits"]), name, &text)[0], "/|5");
        assert!(hints(&Reader::new(), name, &text)[0].contains("another table starts on line 6"));
    }
}

#[test]
fn words_that_end_before_the_column_of_urls_are_a_title() {
    let text = "a,b,c\nMy links\n1,x,http://a/\n2,y,http://b/\n";
    assert_eq!(cells(&Reader::new().keep(["1"]), "t.csv", text), ["http://a/|1", "http://b/|2"]);
}
