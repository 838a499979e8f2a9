//! What is served, and to whom.

use std::sync::Arc;

use axum::Router;
use axum::extract::{Path, Request, State, WebSocketUpgrade};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use subtle::ConstantTimeEq;

use crate::{Workspace, pages, socket};

/// No script but our own runs, nothing is fetched from elsewhere, and no other page can frame this one.
const POLICY: &str = "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; \
object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const REFUSAL: &str = "Open the address that `fusee studio` has printed. It changes with each start.\n";

struct Gate {
    token: String,
    hosts: [String; 2],
}

impl Gate {
    /// The host keeps out a name that has been rebound to this machine, and the origin a page of another site.
    fn admits(&self, request: &Request) -> bool {
        let text = |name| request.headers().get(name).map(|value: &HeaderValue| value.to_str().unwrap_or_default());
        let Some(host) = text(header::HOST).filter(|host| self.hosts.iter().any(|own| own == host)) else {
            return false;
        };
        let token = request.uri().path().split('/').nth(1).unwrap_or_default();
        text(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
            && bool::from(token.as_bytes().ct_eq(self.token.as_bytes()))
    }
}

pub fn routes(workspace: Arc<Workspace>, token: String, port: u16) -> Router {
    let gate = Arc::new(Gate { token, hosts: [format!("127.0.0.1:{port}"), format!("localhost:{port}")] });
    Router::new()
        .route("/{token}/", get(|| async { page("index.html") }))
        .route("/{token}/socket", get(connect))
        .route("/{token}/{name}", get(|Path((_, name)): Path<(String, String)>| async move { page(&name) }))
        .layer(from_fn_with_state(gate, guard))
        .with_state(workspace)
}

async fn guard(State(gate): State<Arc<Gate>>, request: Request, next: Next) -> Response {
    if gate.admits(&request) { next.run(request).await } else { (StatusCode::FORBIDDEN, REFUSAL).into_response() }
}

fn page(name: &str) -> Response {
    let headers = [
        (header::CONTENT_TYPE, pages::media_type(name)),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "no-referrer"),
    ];
    pages::get(name).map_or(StatusCode::NOT_FOUND.into_response(), |bytes| (headers, bytes).into_response())
}

async fn connect(State(workspace): State<Arc<Workspace>>, upgrade: WebSocketUpgrade) -> Response {
    let most = 2 * fusee::MAX_FILE_BYTES as usize;
    upgrade.max_message_size(most).max_frame_size(most).on_upgrade(|connection| socket::converse(connection, workspace))
}
