//! The default layouts of servers, as templates in nginx's syntax. `$_` is text without a name.

/// The first that fits most of a sample's requests is taken, so a longer one precedes its start.
pub(super) const LAYOUTS: [&str; 8] = [
    // Amazon S3, today and before 2019.
    r#"$bucket_owner $bucket [$time] $client $requester $request_id $operation $key "$request" $status $error_code $bytes $object_size $total_time $turn_around_time "$referrer" "$agent" $version_id $host_id $signature_version $cipher_suite $authentication_type $vhost $tls_version"#,
    r#"$bucket_owner $bucket [$time] $client $requester $request_id $operation $key "$request" $status $error_code $bytes $object_size $total_time $turn_around_time "$referrer" "$agent""#,
    // HAProxy's `option httplog`, through syslog and without.
    r#"$_]: $client:$client_port [$time] $frontend $backend/$server $timers $status $bytes $_ "$request""#,
    r#"$client:$client_port [$time] $frontend $backend/$server $timers $status $bytes $_ "$request""#,
    // Envoy, alone and in Istio.
    r#"[$time] "$request" $status $response_flags $bytes_received $bytes $duration $upstream_service_time "$client" "$agent" "$request_id" "$vhost" "$upstream_host""#,
    r#"[$time] "$request" $status $response_flags $response_code_details $connection_termination_details "$upstream_transport_failure_reason" $bytes_received $bytes $duration $upstream_service_time "$client" "$agent" "$request_id" "$vhost" "$upstream_host""#,
    // Apache and nginx, inside a wrapper's string or among other messages.
    r#"$client $ident $user [$time] "$request" $status $bytes "$referrer" "$agent""#,
    r#"$client $ident $user [$time] "$request" $status $bytes"#,
];

/// S3 also logs what no request has caused, such as a lifecycle rule or each key of a batch.
const S3_OPERATIONS: [&str; 3] = ["S3.", "BATCH.", "REST."];
const S3_OPERATION_WORD: usize = 7;

pub(super) fn is_from_s3(line: &[u8]) -> bool {
    let word = |place| line.split(|&byte| byte == b' ').nth(place).unwrap_or_default();
    word(2).starts_with(b"[")
        && S3_OPERATIONS.iter().any(|kind| word(S3_OPERATION_WORD).starts_with(kind.as_bytes()))
}

/// The layout of a batch's lines, which have a `-` without quotes for the request.
pub(super) fn without_quotes(layout: &str) -> Option<String> {
    layout.starts_with("$bucket_owner").then(|| layout.replace('"', ""))
}
