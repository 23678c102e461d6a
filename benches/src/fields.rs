//! Deriving fields. urlslice's times include splitting the lines.

use urlslice_core::{Columns, Tokenizer};
use urlslice_parts::{Extractor, Field, Value};

use crate::Contender;
use crate::corpus::Corpus;

/// Some fields, and the peers that [`splitting`](crate::splitting) does not have already.
pub fn contenders(corpus: &Corpus) -> Vec<Contender<'_>> {
    let hosts: Vec<&str> =
        corpus.urls().filter_map(|url| urlslice_core::split(url).host()).collect();
    let mut all = vec![
        Contender::new("psl domain", move || {
            let length = |host: &&str| {
                psl::domain(host.as_bytes()).map_or(0, |domain| domain.as_bytes().len())
            };
            hosts.iter().map(length).sum::<usize>() as u64
        }),
        Contender::per_url("url query_pairs", corpus, |url| {
            let value =
                |url: url::Url| Some(url.query_pairs().find(|(key, _)| key == "id")?.1.len());
            url::Url::parse(url).ok().and_then(value).unwrap_or(0)
        }),
    ];
    for name in ["domain", "valid", "normalized", "param:id", "surt", "canonical"] {
        let field: Field = name.parse().expect("a field's name");
        let (mut columns, mut extractor) = (Columns::new(), Extractor::default());
        all.push(Contender::new(format!("field {name}"), move || {
            let mut bytes = 0;
            for block in &corpus.blocks {
                let text = corpus.text[block.bytes.clone()].as_bytes();
                Tokenizer::new().split_lines(text, &mut columns).expect("small");
                extractor.for_each_value(&field, text, &columns, |value| {
                    bytes += match value {
                        Value::Text(text) => text.len(),
                        Value::Boolean(truth) => truth.into(),
                        _ => 0,
                    };
                });
            }
            bytes as u64
        }));
    }
    all
}
