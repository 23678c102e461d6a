//! Where the JSON logs of servers keep a request. A new server is a new row.

use crate::format::kit::joining::{PieceNames, Spelling};
use crate::format::{w3c, zeek};

pub(super) struct Layout {
    pub pieces: PieceNames,
    /// Its path has so common a name that it is no sign without the host.
    pub needs_host: bool,
    pub spelling: Spelling,
    pub referrer: &'static [&'static str],
    pub status: &'static [&'static str],
}

const NONE: PieceNames = PieceNames::NONE;
const PLAIN: Layout = Layout {
    pieces: NONE,
    needs_host: false,
    spelling: Spelling::AsRequested,
    referrer: &[],
    status: &[],
};

/// Members that may hold a line of another log: those of Docker, syslog shippers, journald and
/// Google's Cloud Logging.
pub(super) const WRAPPERS: [&str; 4] = ["log", "message", "msg", "textPayload"];

/// The one that most of a sample's records fit is taken, or the first of those.
pub(super) const LAYOUTS: [Layout; 10] = [
    // Caddy
    Layout {
        pieces: PieceNames {
            tls: &["request.tls"],
            host: &["request.host"],
            path: &["request.uri"],
            ..NONE
        },
        referrer: &["request.headers.Referer.0"],
        ..PLAIN
    },
    // Traefik
    Layout {
        pieces: PieceNames {
            scheme: &["RequestScheme"],
            host: &["RequestAddr", "RequestHost"],
            port: &["RequestPort"],
            path: &["RequestPath"],
            ..NONE
        },
        referrer: &["request_Referer"],
        status: &["DownstreamStatus"],
        ..PLAIN
    },
    // Cloudflare's requests and firewall events
    Layout {
        pieces: PieceNames {
            scheme: &["ClientRequestScheme"],
            host: &["ClientRequestHost"],
            path: &["ClientRequestURI", "ClientRequestPath"],
            marked_query: &["ClientRequestQuery"],
            ..NONE
        },
        referrer: &["ClientRequestReferer"],
        status: &["EdgeResponseStatus"],
        ..PLAIN
    },
    // CloudFront
    Layout {
        pieces: w3c::PIECES,
        spelling: Spelling::EncodedTwice,
        referrer: &["cs(Referer)", "cs-referer"],
        status: &["sc-status"],
        ..PLAIN
    },
    // Google's load balancer
    Layout {
        pieces: PieceNames { whole: &["httpRequest.requestUrl"], ..NONE },
        referrer: &["httpRequest.referer"],
        status: &["httpRequest.status"],
        ..PLAIN
    },
    // Elastic's common schema
    Layout {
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
        ..PLAIN
    },
    // An entry of a HAR file
    Layout {
        pieces: PieceNames { whole: &["request.url"], ..NONE },
        status: &["response.status"],
        ..PLAIN
    },
    // nginx, with its variables as keys
    Layout {
        pieces: PieceNames {
            scheme: &["scheme"],
            host: &["http_host", "host", "server_name"],
            path: &["request_uri"],
            ..NONE
        },
        referrer: &["http_referer", "http_referrer"],
        ..PLAIN
    },
    // Zeek
    Layout { pieces: zeek::PIECES, needs_host: true, status: &["status_code"], ..PLAIN },
    // Envoy
    Layout {
        pieces: PieceNames { host: &["authority"], path: &["path"], ..NONE },
        needs_host: true,
        status: &["response_code"],
        ..PLAIN
    },
];
