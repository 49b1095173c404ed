//! Serves a review on loopback.
//!
//! Each client has a thread that reads and checks its request, so a slow one holds up no other. The
//! caller's thread alone touches the review, one request at a time.

mod guard;
mod http;
mod review;

use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, mpsc};
use std::{io, thread};

use guard::Route;
use http::{Connection, Response, Status};
use review::Ballot;
pub use review::{Decision, Review};

/// Clients beyond this many at once are turned away.
const MAX_CLIENTS: usize = 128;

/// A port on loopback, and the secret that a request to it must know.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    token: String,
}

/// What a client's thread asks of the one that has the review.
enum Task {
    Page(mpsc::Sender<Response>),
    Decide(Ballot, mpsc::Sender<Response>),
    Finish,
}

/// What the clients' threads share.
struct Desk {
    token: String,
    tasks: mpsc::Sender<Task>,
}

impl Server {
    /// Listens at `port`, or with 0, at any that is free.
    pub fn bind(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        Ok(Self { address: listener.local_addr()?, listener, token: crate::html::secret()? })
    }

    /// The page's address, with the secret in it.
    pub fn url(&self) -> String {
        format!("http://{}/?token={}", self.address, self.token)
    }

    /// Serves until the page asks to finish. `tell` is given each decision, with its entry's name.
    ///
    /// The port is held until the process ends.
    pub fn serve(self, mut review: Review, tell: &mut dyn FnMut(Decision, &str)) {
        let (tasks, inbox) = mpsc::channel();
        let (listener, desk) = (self.listener, Arc::new(Desk { token: self.token, tasks }));
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                if Arc::strong_count(&desk) <= MAX_CLIENTS {
                    let desk = Arc::clone(&desk);
                    _ = thread::Builder::new().spawn(move || desk.attend(stream));
                }
            }
        });
        for task in inbox {
            let (answer, client) = match task {
                Task::Page(client) => (review.page(), client),
                Task::Decide(ballot, client) => (review.decide(ballot, tell), client),
                Task::Finish => return,
            };
            _ = client.send(answer.unwrap_or_else(|refusal| refusal));
        }
    }
}

impl Desk {
    fn attend(&self, stream: TcpStream) {
        let mut connection = Connection::new(stream);
        if let Err(refusal) = self.answer(&mut connection) {
            _ = connection.respond(&refusal);
        }
        connection.close();
    }

    fn answer(&self, connection: &mut Connection) -> Result<(), Response> {
        let Some(head) = connection.read_head()? else { return Ok(()) };
        let (client, answer) = mpsc::channel();
        let task = match guard::admit(&head, &self.token)? {
            Route::Page => Task::Page(client),
            Route::Decide => {
                let ballot = serde_json::from_slice(&connection.read_body(&head)?);
                Task::Decide(ballot.map_err(|error| Status::BAD_REQUEST.saying(error))?, client)
            }
            Route::Finish => {
                // The process may end as soon as it hears of this, so the answer goes first.
                connection.read_body(&head)?;
                _ = connection.respond(&Status::OK.saying("Finished."));
                _ = self.tasks.send(Task::Finish);
                return Ok(());
            }
        };
        _ = self.tasks.send(task);
        let response = answer.recv().map_err(|_| Status::CONFLICT.saying("The review is over."))?;
        _ = connection.respond(&response);
        Ok(())
    }
}
