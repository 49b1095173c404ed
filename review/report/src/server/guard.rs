//! Which requests are the reviewer's own. Any page in their browser can send one to loopback.

use super::http::{Head, Response, Status};

/// What a request asks for.
pub enum Route {
    Page,
    Decide,
    Finish,
}

/// The route of a request that may be served, or else its refusal.
pub fn admit(head: &Head, token: &str) -> Result<Route, Response> {
    let refuse = |reason| Err(Status::FORBIDDEN.saying(reason));
    // Another site can point its own name at loopback, and would then be the page's origin. The
    // port may be any, since a tunnel changes it.
    let host = head.header("host").unwrap_or_default();
    let name = host.rsplit_once(':').map_or(host, |(name, _port)| name);
    if !["127.0.0.1", "localhost"].contains(&name) {
        return refuse("This server answers only as 127.0.0.1 or localhost.");
    }

    let (path, query) = head.target.split_once('?').unwrap_or((&head.target, ""));
    let (route, offered) = match (&*head.method, path) {
        ("GET", "/") => (Route::Page, query.strip_prefix("token=")),
        // No form can send a header, and another page's script may only once it has been allowed to.
        ("POST", "/decide") => (Route::Decide, head.header("twinpass-token")),
        ("POST", "/finish") => (Route::Finish, head.header("twinpass-token")),
        _ => return Err(Status::NOT_FOUND.saying("There is no such page or action.")),
    };
    if head.method == "POST" && head.header("origin") != Some(&format!("http://{host}")) {
        return refuse("Only the review's own page may change anything.");
    }
    if !offered.is_some_and(|offered| is_same_secret(offered, token)) {
        return refuse("Open the whole address that `twinpass review` printed, with its token.");
    }
    Ok(route)
}

/// Takes as long wherever the first wrong character is.
fn is_same_secret(offered: &str, secret: &str) -> bool {
    let differences = offered.bytes().zip(secret.bytes()).map(|(theirs, ours)| theirs ^ ours);
    offered.len() == secret.len() && differences.fold(0, |all, one| all | one) == 0
}
