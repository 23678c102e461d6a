//! `Plan` and `Condition` of `urlslice-columns`.

use arrow_array::{BooleanArray, StringArray};
use arrow_schema::{DataType, SchemaRef};
use urlslice_batch::{Input, Message, Reader};
use urlslice_columns::{Condition, Error, Output, OutputFormat, Plan, Series};
use urlslice_core::Part;
use urlslice_parts::Field;

use crate::{folder_of, is_shared};

const TABLE: &str = "url,n\nhttp://a.com/x?k=v,1\nhttp://a.com/y,2\nhttp://b.org/y,4\n";

fn text(plan: &Plan, input: &str, format: OutputFormat) -> String {
    let mut out = Vec::new();
    plan.write(&Reader::new(), [Input::bytes("t", input)], &Output::new(format), &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn columns_of_the_input() -> Result<(), Error> {
    let numbers = || Plan::select(["n"]);
    for (plan, want) in [
        (
            Plan::select(["*", "tld"]).filter(Condition::of_row("n>=4")?),
            "url,n,tld\nhttp://b.org/y,4,org\n",
        ),
        (Plan::select([Field::Tld]).filter(!Condition::of_row("n<4")?), "tld\norg\n"),
        (Plan::template("{n}{{{tld}}}")?, "text\n1{com}\n2{com}\n4{org}\n"),
        (Plan::params_with(["n"]), "n,line,key,value\n1,2,k,v\n"),
        (Plan::count_by(["n"]).top(1), "count,n\n1,1\n"),
        (
            Plan::count_by([Field::Tld]).sum("n").distinct(Field::Path),
            "count,tld,sum:n,distinct:path\n2,com,3,2\n1,org,4,1\n",
        ),
        (numbers().unique_by([Field::Host]), "n\n1\n4\n"),
        (numbers().max_per(["scheme"], 2_u64), "n\n1\n2\n"),
    ] {
        assert_eq!(text(&plan, TABLE, OutputFormat::Csv), want);
    }
    assert!(matches!(Plan::template("{"), Err(Error::Usage(_))));
    Ok(())
}

#[test]
fn rewrites() -> Result<(), Error> {
    let (plan, wrapped) = (Plan::edit, "https://l.facebook.com/l.php?u=http%3A%2F%2Fa.com%2F");
    for (plan, url, want) in [
        (plan().refang(true), "hxxp://a[.]com/", "http://a.com/"),
        (plan().default_scheme("ftp")?, "a.com/b", "ftp://a.com/b"),
        (plan().as_browser(true), "HTTP://0x7f.1", "http://127.0.0.1/"),
        (plan().unwrap_redirects(true), wrapped, "http://a.com/"),
        (plan().drop_tracking(true), "/?gclid=1&a", "/?a"),
        (plan().drop_params(["k*"])?, "/?Key=1&a", "/?a"),
        (plan().redact(vec!["k".to_owned()])?, "//u:p@a/?k=1", "//u:REDACTED@a/?k=REDACTED"),
        (plan().sort_params(true), "/?b&a", "/?a&b"),
        (plan().set_part(Part::Port, "81")?, "http://a.com/", "http://a.com:81/"),
        (plan().drop_part(Part::Query)?, "/a?b#c", "/a#c"),
    ] {
        let edited = text(&plan, &format!("url,n\n{url},1\n"), OutputFormat::Lines);
        assert_eq!(edited, format!("url,n\n{want},1\n"));
    }
    let idle = (Plan::fields(["rewritten"])?.refang(false).as_browser(false))
        .unwrap_redirects(false)
        .drop_tracking(false)
        .sort_params(false);
    let urls = format!("hxxp://A[.]com?z&gclid=1\n{wrapped}\n");
    assert_eq!(text(&idle, &urls, OutputFormat::Lines), urls);
    assert!(matches!(plan().default_scheme("/"), Err(Error::Usage(_))));
    assert!(matches!(plan().drop_part(Part::Authority), Err(Error::Usage(_))));
    Ok(())
}

#[test]
fn doubts_and_strict_lists() -> Result<(), Error> {
    let folder = folder_of(&[("list", "a.com\nb.org/ads/\n")]);
    let sites = Condition::sites([format!("@{}", folder.path().join("list").display())])?;
    assert!(matches!(sites.clone().strict(true), Err(Error::BadList(_))));
    let doubts: Vec<Message> = Plan::records().filter(sites.strict(false)?).doubts();
    assert_eq!((doubts.len(), Plan::records().doubts().len()), (1, 0));
    Ok(())
}

#[test]
fn arrays_and_schemas() -> Result<(), Error> {
    let links = StringArray::from(vec![Some("//a.com/"), Some("/b"), None]);
    let bases = StringArray::from(vec!["http://a.com/"; 3]);
    let plan = Plan::fields(["url"])?.filter(Condition::sites(["a.com"])?);
    assert_eq!(plan.matches(&links, None)?, BooleanArray::from(vec![true, false, false]));
    assert_eq!(plan.matches(&links, Some(&bases))?, BooleanArray::from(vec![true, true, false]));

    let mut inputs = [Input::bytes("t", TABLE)];
    let schema: SchemaRef = Plan::select(["*", "depth"]).schema_for(&Reader::new(), &mut inputs)?;
    let columns: Vec<_> = schema.fields().iter().map(|it| (&**it.name(), it.data_type())).collect();
    assert_eq!(
        columns,
        [("url", &DataType::Utf8), ("n", &DataType::Utf8), ("depth", &DataType::Int32)]
    );
    Ok(())
}

#[test]
fn a_series_remembers_its_rows() -> Result<(), Error> {
    let (plan, output) = (Plan::fields(["host"])?.unique(true), Output::new(OutputFormat::Lines));
    let mut series: Series<'_> = plan.series();
    for (urls, rows, want) in [("a.com\n", 1, "a.com\n"), ("a.com\nb.com\n", 2, "b.com\n")] {
        let mut out = Vec::new();
        let report = series.write(&Reader::new(), [Input::bytes("t", urls)], &output, &mut out)?;
        assert_eq!((report.input.rows, &*out), (rows, want.as_bytes()));
    }
    is_shared::<Series<'static>>();
    Ok(())
}
