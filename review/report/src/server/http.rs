//! As much of HTTP/1.1 as the page needs: one request for each connection, of limited size and time.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const MAX_HEAD_KIB: usize = 64;
const MAX_HEADERS: usize = 64;
const MAX_BODY_KIB: usize = 1024;
/// The time in which a whole request must arrive.
const READ_TIME: Duration = Duration::from_secs(10);
/// The time for which a client may leave its answer unread.
const WRITE_TIME: Duration = Duration::from_secs(60);

/// One client.
pub struct Connection(BufReader<Timed>);

/// A request, up to its body.
pub struct Head {
    pub method: String,
    /// The path and the query.
    pub target: String,
    headers: Vec<(String, String)>,
}

/// An answer.
pub struct Response {
    pub status: Status,
    pub media_type: &'static str,
    pub body: Vec<u8>,
}

/// A status line's code and reason.
#[derive(Clone, Copy)]
pub struct Status(&'static str);

impl Status {
    pub const OK: Self = Self("200 OK");
    pub const BAD_REQUEST: Self = Self("400 Bad Request");
    pub const FORBIDDEN: Self = Self("403 Forbidden");
    pub const NOT_FOUND: Self = Self("404 Not Found");
    pub const CONFLICT: Self = Self("409 Conflict");
    pub const TOO_LARGE: Self = Self("413 Content Too Large");
    pub const FAILED: Self = Self("500 Internal Server Error");

    /// An answer in words.
    pub fn saying(self, text: impl ToString) -> Response {
        Response { status: self, media_type: "text/plain", body: text.to_string().into_bytes() }
    }
}

impl Head {
    /// A header's value, if it is there exactly once.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut found = self.headers.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
        found.next().filter(|_| found.next().is_none()).map(|(_, value)| &**value)
    }
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self(BufReader::new(Timed { stream, deadline: Instant::now() + READ_TIME }))
    }

    /// `None` if the client sent nothing: a browser opens connections that it may never use.
    pub fn read_head(&mut self) -> Result<Option<Head>, Response> {
        let mut bytes = Vec::new();
        let mut limited = (&mut self.0).take((MAX_HEAD_KIB << 10) as u64);
        // A line of two bytes is the empty one.
        while limited.read_until(b'\n', &mut bytes).is_ok_and(|length| length > 2) {}
        if bytes.is_empty() {
            return Ok(None);
        }
        let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
        let mut request = httparse::Request::new(&mut headers);
        if !request.parse(&bytes).is_ok_and(|it| it.is_complete()) {
            let reason =
                format!("This is not an HTTP request with a head under {MAX_HEAD_KIB} KiB.");
            return Err(Status::BAD_REQUEST.saying(reason));
        }
        let pair =
            |it: &httparse::Header| (it.name.into(), String::from_utf8_lossy(it.value).into());
        Ok(Some(Head {
            method: request.method.unwrap_or_default().into(),
            target: request.path.unwrap_or_default().into(),
            headers: request.headers.iter().map(pair).collect(),
        }))
    }

    pub fn read_body(&mut self, head: &Head) -> Result<Vec<u8>, Response> {
        let length = head.header("content-length").and_then(|it| it.parse().ok());
        let length = length.ok_or_else(|| Status::BAD_REQUEST.saying("The body has no length."))?;
        if length > MAX_BODY_KIB << 10 {
            return Err(Status::TOO_LARGE.saying(format!("The body is above {MAX_BODY_KIB} KiB.")));
        }
        let mut body = vec![0; length];
        let read = self.0.read_exact(&mut body);
        read.map(|()| body).map_err(|_| Status::BAD_REQUEST.saying("The body is cut short."))
    }

    /// No other page may frame the answer, load it or keep a hold on its window.
    pub fn respond(&mut self, response: &Response) -> io::Result<()> {
        let Response { status: Status(status), media_type, body } = response;
        let head = format!(
            "HTTP/1.1 {status}\r\n\
             Content-Type: {media_type}; charset=utf-8\r\n\
             Content-Length: {}\r\n\
             Connection: close\r\n\
             Cache-Control: no-store\r\n\
             Content-Security-Policy: frame-ancestors 'none'\r\n\
             Cross-Origin-Opener-Policy: same-origin\r\n\
             Cross-Origin-Resource-Policy: same-origin\r\n\
             Referrer-Policy: same-origin\r\n\
             X-Content-Type-Options: nosniff\r\n\r\n",
            body.len()
        );
        let stream = &mut self.0.get_mut().stream;
        stream.set_write_timeout(Some(WRITE_TIME))?;
        stream.write_all(head.as_bytes())?;
        stream.write_all(body)?;
        stream.shutdown(Shutdown::Write)
    }

    /// Closing with bytes unread would reset the connection, and might lose the answer.
    pub fn close(mut self) {
        _ = io::copy(&mut self.0, &mut io::sink());
    }
}

/// A stream whose reads share one deadline, which a trickle of bytes can't put off.
struct Timed {
    stream: TcpStream,
    deadline: Instant,
}

impl Read for Timed {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        // A timeout of zero is refused, and that error is the one wanted.
        self.stream
            .set_read_timeout(Some(self.deadline.saturating_duration_since(Instant::now())))?;
        self.stream.read(bytes)
    }
}
