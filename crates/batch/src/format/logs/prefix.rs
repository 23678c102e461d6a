//! What a container runtime or syslog writes before each line of another log.

/// The line without any such prefixes, or as it is if it has none.
pub(crate) fn without_prefix(mut line: &[u8]) -> &[u8] {
    /// As in a pod's name, then a time, and then the runtime's own.
    const MAX_PREFIXES: usize = 3;
    for _ in 0..MAX_PREFIXES {
        let kinds = [after_runtime, after_container, after_rfc_5424, after_syslog, after_time];
        let Some(rest) = kinds.iter().find_map(|after| after(line)) else { break };
        line = rest;
    }
    line
}

/// The first word, and what follows the blanks after it.
fn word(text: &[u8]) -> Option<(&[u8], &[u8])> {
    let (word, rest) = text.split_at(memchr::memchr(b' ', text)?);
    Some((word, rest.trim_ascii_start()))
}

/// `2026-01-02T03:04:05Z `, from `--timestamps`.
fn after_time(line: &[u8]) -> Option<&[u8]> {
    let [b'0'..=b'9', _, _, _, b'-', _, _, b'-', _, _, b'T', ..] = line else { return None };
    Some(word(line)?.1)
}

/// `2026-01-02T03:04:05Z stdout F `, in the files of Kubernetes.
fn after_runtime(line: &[u8]) -> Option<&[u8]> {
    let (stream, rest) = word(after_time(line)?)?;
    matches!(stream, b"stdout" | b"stderr").then_some(word(rest)?.1)
}

/// `web-1  | ` from docker compose, and `[pod/web/nginx] ` from kubectl.
fn after_container(line: &[u8]) -> Option<&[u8]> {
    let (name, rest) = word(line)?;
    let is_name = || name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"-_.@".contains(byte));
    match rest.strip_prefix(b"| ") {
        Some(rest) if is_name() => Some(rest),
        _ => (name.starts_with(b"[pod/") && name.ends_with(b"]")).then_some(rest),
    }
}

/// `<134>1 TIME HOST APP PROCESS ID DATA `, where the data is a `-` or in brackets.
fn after_rfc_5424(line: &[u8]) -> Option<&[u8]> {
    let (version, mut rest) = word(line.strip_prefix(b"<")?)?;
    for _ in ["time", "host", "app", "process", "id"] {
        rest = word(rest).filter(|_| version.ends_with(b">1"))?.1;
    }
    match rest {
        [b'[', ..] => Some(&rest[memchr::memmem::find(rest, b"] ")? + "] ".len()..]),
        _ => rest.strip_prefix(b"- "),
    }
}

/// `Jan  2 03:04:05 HOST TAG: `, or the same with a time in ISO 8601.
fn after_syslog(line: &[u8]) -> Option<&[u8]> {
    let after_old_time = || {
        let (time, rest) = word(word(word(line)?.1)?.1)?;
        matches!(time, [_, _, b':', _, _, b':', _, _]).then_some(rest)
    };
    let (tag, rest) = word(word(after_time(line).or_else(after_old_time)?)?.1)?;
    (tag.ends_with(b":") && !tag.contains(&b'"')).then_some(rest)
}
