//! The browser's reading gives each part as the URL Standard's own cases have it.

use arrow_array::StringArray;
use arrow_array::cast::AsArray;
use serde_json::Value;
use urlslice_columns::Plan;
use urlslice_datasets::{data_dir, standard_cases};

/// Each field, with the standard's name for it and what that writes around it.
const PARTS: [(&str, &str, &str, &str); 10] = [
    ("rewritten", "href", "", ""),
    ("resolved", "href", "", ""),
    ("scheme", "protocol", "", ":"),
    ("user", "username", "", ""),
    ("password", "password", "", ""),
    ("host", "hostname", "", ""),
    ("port", "port", "", ""),
    ("path", "pathname", "", ""),
    ("query", "search", "?", ""),
    ("fragment", "hash", "#", ""),
];

#[test]
fn every_part_is_the_standards() {
    let Some(data) = data_dir("the standard's parts") else { return };
    let cases: Vec<Value> =
        serde_json::from_str(&standard_cases(&data, "urltestdata.json").unwrap()).unwrap();
    let cases: Vec<&Value> = cases.iter().filter(|case| case.is_object()).collect();
    assert_eq!(cases.len(), 891);
    let plan = Plan::fields(PARTS.map(|part| part.0)).unwrap().as_browser(true).prepare().unwrap();
    for case in cases {
        let [url, base] = ["input", "base"].map(|key| StringArray::from(vec![case[key].as_str()]));
        let batch = match case["base"].is_null() {
            true => plan.apply(&url),
            false => plan.apply_with_bases(&url, &base),
        };
        for ((field, name, before, after), column) in PARTS.iter().zip(batch.unwrap().columns()) {
            let part =
                column.as_string::<i32>().iter().next().unwrap().filter(|part| !part.is_empty());
            let written = part.map(|part| format!("{before}{part}{after}")).unwrap_or_default();
            assert_eq!(written, case[name].as_str().unwrap_or_default(), "{field} of {case}");
        }
    }
}
