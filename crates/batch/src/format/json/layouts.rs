//! Where the JSON logs of servers keep a request. A new server is a new row.

use crate::format::logs::joining::{PieceNames, Spelling};
use crate::format::logs::w3c;

#[derive(Clone, Copy)]
pub(super) struct LogLayout {
    pub pieces: PieceNames,
    /// Its path has so common a name that it is no sign without the host.
    pub needs_host: bool,
    /// A path counts as decoded only in a log that has the query apart.
    pub spelling: Spelling,
    /// For a record without this layout's path or request.
    pub fallback: Option<&'static LogLayout>,
    pub referrer: &'static [&'static str],
    pub status: &'static [&'static str],
    pub client: &'static [&'static str],
}

const NONE: PieceNames = PieceNames::NONE;
const PLAIN: LogLayout = LogLayout {
    pieces: NONE,
    needs_host: false,
    spelling: Spelling::AsRequested,
    fallback: None,
    referrer: &[],
    status: &[],
    client: &[],
};

/// Members that may hold a line of another log: those of Docker, syslog shippers, journald and
/// Google's Cloud Logging.
pub(super) const WRAPPERS: [&str; 4] = ["log", "message", "msg", "textPayload"];

/// The one that most of a sample's records fit is taken, or the first of those.
pub(super) const LAYOUTS: [LogLayout; 11] = [
    // Caddy
    LogLayout {
        pieces: PieceNames {
            tls: &["request.tls"],
            host: &["request.host"],
            path: &["request.uri"],
            ..NONE
        },
        referrer: &["request.headers.Referer.0"],
        client: &["request.client_ip", "request.remote_ip", "request.remote_addr"],
        ..PLAIN
    },
    // Traefik
    LogLayout {
        pieces: PieceNames {
            scheme: &["RequestScheme"],
            host: &["RequestAddr", "RequestHost"],
            port: &["RequestPort"],
            path: &["RequestPath"],
            ..NONE
        },
        referrer: &["request_Referer"],
        status: &["DownstreamStatus"],
        client: &["ClientHost"],
        ..PLAIN
    },
    // Cloudflare's requests and firewall events
    LogLayout {
        pieces: PieceNames {
            scheme: &["ClientRequestScheme"],
            host: &["ClientRequestHost"],
            path: &["ClientRequestURI", "ClientRequestPath"],
            marked_query: &["ClientRequestQuery"],
            ..NONE
        },
        referrer: &["ClientRequestReferer"],
        status: &["EdgeResponseStatus"],
        client: &["ClientIP"],
        ..PLAIN
    },
    // CloudFront
    LogLayout {
        pieces: w3c::PIECES,
        spelling: Spelling::EncodedTwice,
        referrer: &["cs(Referer)", "cs-referer"],
        status: &["sc-status"],
        client: &["c-ip"],
        ..PLAIN
    },
    // Google's load balancer
    LogLayout {
        pieces: PieceNames { whole: &["httpRequest.requestUrl"], ..NONE },
        referrer: &["httpRequest.referer"],
        status: &["httpRequest.status"],
        client: &["httpRequest.remoteIp"],
        ..PLAIN
    },
    // Elastic's common schema
    LogLayout {
        pieces: PieceNames {
            whole: &["url.full"],
            scheme: &["url.scheme"],
            host: &["url.domain"],
            port: &["url.port"],
            path: &["url.original", "url.path"],
            query: &["url.query"],
            ..NONE
        },
        referrer: &["http.request.referrer"],
        status: &["http.response.status_code"],
        client: &["client.ip", "source.ip", "source.address"],
        ..PLAIN
    },
    // An entry of a HAR file
    LogLayout {
        pieces: PieceNames { whole: &["request.url"], ..NONE },
        status: &["response.status"],
        ..PLAIN
    },
    // nginx, with its variables as keys
    LogLayout {
        pieces: PieceNames {
            scheme: &["scheme"],
            host: &["http_host", "host", "vhost", "server_name"],
            path: &["request_uri"],
            request: &["request"],
            ..NONE
        },
        fallback: Some(&WITH_URI),
        referrer: NGINX_REFERRER,
        client: &["remote_addr", "remote_ip"],
        ..PLAIN
    },
    WITH_URI,
    // Envoy, Envoy Gateway, and Kubernetes' nginx ingress
    LogLayout {
        pieces: PieceNames {
            host: &["authority", ":authority", "vhost"],
            path: &["x-envoy-origin-path", "path"],
            query: NGINX_QUERY,
            ..NONE
        },
        needs_host: true,
        spelling: Spelling::PathDecoded,
        referrer: NGINX_REFERRER,
        status: &["response_code"],
        client: &["downstream_remote_address", "remote_addr"],
        ..PLAIN
    },
    // Suricata
    LogLayout {
        pieces: PieceNames {
            host: &["http.hostname"],
            port: &["http.http_port"],
            path: &["http.url"],
            ..NONE
        },
        referrer: &["http.http_refer"],
        status: &["http.status"],
        client: &["src_ip"],
        ..PLAIN
    },
];

/// Zeek, and nginx with the query apart.
const WITH_URI: LogLayout = LogLayout {
    pieces: PieceNames {
        scheme: &["scheme"],
        host: &["http_host", "host"],
        path: &["uri"],
        query: NGINX_QUERY,
        ..NONE
    },
    needs_host: true,
    spelling: Spelling::PathDecoded,
    referrer: NGINX_REFERRER,
    status: &["status_code"],
    client: &["id.orig_h", "remote_addr"],
    ..PLAIN
};

const NGINX_REFERRER: &[&str] = &["http_referer", "http_referrer", "referer"];
const NGINX_QUERY: &[&str] = &["args", "query_string", "request_query"];
