//! A text with names in braces, such as `{scheme}://{host}{path}`.

use crate::error::Error;

/// Its names, and the texts around them, of which there is one more.
pub(crate) fn parse(template: &str) -> Result<(Vec<&str>, Vec<String>), Error> {
    let wrong = |cause: &str| Error::Usage(format!("in the template '{template}', {cause}"));
    let (mut names, mut texts, mut text, mut rest) =
        (Vec::new(), Vec::new(), String::new(), template);
    while let Some(brace) = rest.find(['{', '}']) {
        text += &rest[..brace];
        rest = &rest[brace..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            text += &rest[..1];
            rest = &rest[2..];
            continue;
        }
        let inside =
            rest.strip_prefix('{').ok_or_else(|| wrong("a } closes nothing; write }} for one"))?;
        let name;
        (name, rest) =
            inside.split_once('}').ok_or_else(|| wrong("a { is not closed; write {{ for one"))?;
        names.push(name);
        texts.push(std::mem::take(&mut text));
    }
    texts.push(text + rest);
    if names.is_empty() {
        Err(wrong("there is no field, such as {host}"))
    } else {
        Ok((names, texts))
    }
}
