//! `/metrics` and `/health`, over as much HTTP as a scraper or a probe needs.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::metrics::Metrics;

const MAX_REQUESTS_AT_ONCE: usize = 32;
const MAX_REQUEST_BYTES: usize = 8 << 10;
const REQUEST_TIMEOUT: Duration = Duration::from_secs(2);

/// Answers on threads of its own until the process ends, and returns the address that it got.
pub(super) fn serve(address: SocketAddr, metrics: &Arc<Metrics>) -> io::Result<SocketAddr> {
    let listener = TcpListener::bind(address)?;
    let (address, metrics) = (listener.local_addr()?, Arc::new(metrics.clone()));
    thread::spawn(move || {
        for stream in listener.incoming() {
            match stream {
                // Each request holds one reference.
                Ok(stream) if Arc::strong_count(&metrics) <= MAX_REQUESTS_AT_ONCE => {
                    let metrics = metrics.clone();
                    // A request that fails concerns only its sender.
                    _ = thread::Builder::new().spawn(move || answer(stream, &metrics));
                }
                Ok(_) => {}
                Err(_) => thread::sleep(Duration::from_millis(100)),
            }
        }
    });
    Ok(address)
}

fn answer(mut stream: TcpStream, metrics: &Metrics) -> io::Result<()> {
    let request = read_request(&mut stream)?;
    let mut words = request.split([' ', '?']);
    let (method, path) = (words.next(), words.next());
    let figures = metrics.lock().clone();
    let (status, body) = match (method, path, figures.unhealthy_reason()) {
        (Some("GET" | "HEAD"), Some("/metrics"), _) => ("200 OK", figures.to_text()),
        (Some("GET" | "HEAD"), Some("/health"), None) => ("200 OK", "ok\n".to_owned()),
        (Some("GET" | "HEAD"), Some("/health"), Some(reason)) => {
            ("503 Service Unavailable", format!("{reason}\n"))
        }
        _ => ("404 Not Found", "GET /metrics or /health\n".to_owned()),
    };
    let response = format!(
        "HTTP/1.1 {status}\r\nContent-Type: text/plain; version=0.0.4\r\n\
         Content-Length: {}\r\nConnection: close\r\n\r\n{}",
        body.len(),
        if method == Some("HEAD") { "" } else { &body },
    );
    stream.set_write_timeout(Some(REQUEST_TIMEOUT))?;
    stream.write_all(response.as_bytes())
}

fn read_request(stream: &mut TcpStream) -> io::Result<String> {
    let deadline = Instant::now() + REQUEST_TIMEOUT;
    let (mut bytes, mut length) = ([0; MAX_REQUEST_BYTES], 0);
    while !bytes[..length].ends_with(b"\n\r\n") && !bytes[..length].ends_with(b"\n\n") {
        // Once no time is left this fails, as a timeout of zero is refused.
        stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())))?;
        match stream.read(&mut bytes[length..])? {
            0 => return Err(io::ErrorKind::UnexpectedEof.into()),
            count => length += count,
        }
    }
    Ok(String::from_utf8_lossy(&bytes[..length]).into_owned())
}
