//! Reads a template as it is pasted from Apache's or nginx's configuration.

use super::variables::Variable;

const DIRECTIVES: [&str; 3] = ["log_format", "LogFormat", "CustomLog"];

/// A template's first text, then each variable with the text after it.
#[derive(Default)]
pub(super) struct Tokens {
    pub lead: String,
    pub fields: Vec<(Variable, String)>,
}

impl Tokens {
    pub fn of(pasted: &str) -> Self {
        let template = unescape(&without_directive(pasted.trim()));
        let (nginx, apache) =
            (Self::read(&template, nginx_variable), Self::read(&template, apache_variable));
        let mut tokens = if nginx.fields.len() >= apache.fields.len() { nginx } else { apache };
        // With these, nginx writes nothing for a variable that has no value.
        if pasted.contains("escape=json") || pasted.contains("escape=none") {
            tokens.fields.iter_mut().for_each(|(variable, _)| variable.has_dash = false);
        }
        tokens
    }

    fn read(mut rest: &str, take_variable: fn(&str, &mut Self) -> Option<usize>) -> Self {
        let mut tokens = Self::default();
        while let Some(letter) = rest.chars().next() {
            let length = take_variable(rest, &mut tokens).unwrap_or_else(|| {
                tokens.push_text(letter);
                letter.len_utf8()
            });
            rest = &rest[length..];
        }
        tokens
    }

    fn push_text(&mut self, letter: char) {
        self.fields.last_mut().map_or(&mut self.lead, |(_, after)| after).push(letter);
    }

    fn push(&mut self, variable: Variable) {
        self.fields.push((variable, String::new()));
    }
}

/// Takes `$name` or `${name}`, and gives its length.
fn nginx_variable(text: &str, tokens: &mut Tokens) -> Option<usize> {
    for marked_query in ["$is_args$args", "$is_args$query_string"] {
        if text.starts_with(marked_query) {
            tokens.push(Variable { has_dash: true, ..Variable::of_apache('q', None) });
            return Some(marked_query.len());
        }
    }
    let rest = text.strip_prefix('$')?;
    let in_name = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
    let (name, braces) = match rest.strip_prefix('{') {
        Some(inside) => (inside.split_once('}')?.0, 2),
        None => (rest.split(|letter| !in_name(letter)).next()?, 0),
    };
    (!name.is_empty()).then(|| {
        tokens.push(Variable::of_nginx(name));
        1 + name.len() + braces
    })
}

/// Takes a directive such as `%h`, `%>s` or `%!200{Referer}i`, and gives its length.
fn apache_variable(text: &str, tokens: &mut Tokens) -> Option<usize> {
    let rest = text.strip_prefix('%')?;
    if rest.starts_with('%') {
        tokens.push_text('%');
        return Some(2);
    }
    let rest =
        rest.trim_start_matches(|letter: char| letter.is_ascii_digit() || "<>!,".contains(letter));
    let (argument, rest) = match rest.strip_prefix('{') {
        Some(inside) => inside.split_once('}').map(|(argument, rest)| (Some(argument), rest))?,
        None => (None, rest),
    };
    // `^ti` and the like are directives of three letters.
    let (directive, rest) = rest.split_at_checked(if rest.starts_with('^') { 3 } else { 1 })?;
    let letter =
        directive.chars().next().filter(|&letter| letter.is_ascii_alphabetic() || letter == '^')?;
    let has_brackets = letter == 't' && argument.is_none();
    if has_brackets {
        tokens.push_text('[');
    }
    tokens.push(if text.starts_with("%>s") {
        Variable::final_status()
    } else {
        Variable::of_apache(letter, argument)
    });
    if has_brackets {
        tokens.push_text(']');
    }
    Some(text.len() - rest.len())
}

/// The template alone, if it comes in the configuration's quotes or with its whole directive.
fn without_directive(pasted: &str) -> String {
    let first_word = pasted.split_whitespace().next().unwrap_or_default();
    let is_directive = DIRECTIVES.iter().any(|name| name.eq_ignore_ascii_case(first_word));
    let (strings, outside) = quoted_strings(pasted);
    let has_variables = |text: &str| text.contains(['$', '%']);
    // `"$request" "$status"` is a template itself, and `'$request ' '$status'` two halves of one.
    let is_wrapped = (strings.len() == 1 || outside.contains('\''))
        && !has_variables(&outside)
        && strings.concat().matches(['$', '%']).count() > 1;
    match first_word {
        "CustomLog" => {
            strings.into_iter().rfind(|text| has_variables(text)).unwrap_or_default().into()
        }
        _ if (is_directive && !strings.is_empty()) || is_wrapped => strings.concat(),
        _ => pasted.into(),
    }
}

/// The contents of the strings in single or double quotes, and all that is outside them.
fn quoted_strings(text: &str) -> (Vec<&str>, String) {
    let (mut strings, mut outside) = (Vec::new(), String::new());
    let (mut open, mut letters) = (None, text.char_indices());
    while let Some((at, letter)) = letters.next() {
        match (open, letter) {
            (_, '\\') => _ = letters.next(),
            (Some((quote, start)), _) if letter == quote => {
                strings.push(&text[start..at]);
                open = None;
            }
            (Some(_), _) => {}
            // A comment between the halves of a template.
            (None, '#')
                if text[..at].ends_with(char::is_whitespace) && text[at..].contains('\n') =>
            {
                letters.find(|&(_, letter)| letter == '\n');
            }
            (None, _) => {
                open = matches!(letter, '"' | '\'').then_some((letter, at + 1));
                outside.push(letter);
            }
        }
    }
    (strings, outside)
}

fn unescape(template: &str) -> String {
    let (mut plain, mut letters) = (String::new(), template.chars());
    while let Some(letter) = letters.next() {
        match (letter == '\\').then(|| letters.next()).flatten() {
            None => plain.push(letter),
            Some('t') => plain.push('\t'),
            // Apache's way to go on in the configuration's next line, and a log line's own end.
            Some('\n' | 'n') => {}
            Some(escaped) => plain.push(escaped),
        }
    }
    plain
}
