//! Scripted web servers, each on public-looking addresses of its own.

use std::io::{self, BufReader, Read, Write};
use std::net::{IpAddr, SocketAddr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::pki::Identity;
use crate::wait::PATIENCE;
use crate::{Authority, Host, Reply, Request, on_servers, resolve_to};

/// Speaks HTTP/1.1 on port 80, and over TLS on port 443, at both public addresses of its host.
/// Its names resolve to the IPv4 one.
pub struct Server {
    pub host: Host,
    pub name: String,
    listeners: Vec<TcpListener>,
    shared: Arc<Shared>,
}

struct Shared {
    script: Box<dyn Fn(&Request) -> Reply + Send + Sync>,
    scripts_robots: bool,
    closing_alert: bool,
    tls: Arc<ServerConfig>,
    requests: Mutex<Vec<Request>>,
    connections: AtomicUsize,
}

pub struct Builder {
    names: Vec<String>,
    authority: Authority,
    scripts_robots: bool,
    closing_alert: bool,
}

impl Builder {
    /// Adds a name, to DNS and to the certificate. URLs use the first.
    pub fn name(mut self, name: &str) -> Self {
        self.names.push(name.into());
        self
    }

    pub fn authority(mut self, authority: Authority) -> Self {
        self.authority = authority;
        self
    }

    /// Passes `/robots.txt` to the script too. Otherwise it is a 404.
    pub fn scripts_robots(mut self) -> Self {
        self.scripts_robots = true;
        self
    }

    /// Ends TLS by closing the socket alone, as many older servers do.
    pub fn without_closing_alert(mut self) -> Self {
        self.closing_alert = false;
        self
    }

    pub fn start(mut self, script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Server {
        let host = Host::fresh();
        let identity = if self.names.is_empty() {
            self.names.push(host.name());
            self.authority.wildcard()
        } else {
            let addresses = [host.public_v4.to_string(), host.public_v6.to_string()];
            let subjects = [&self.names[..], &addresses].concat();
            self.authority
                .issue(&host.name(), &subjects)
                .expect("a certificate")
        };
        for name in &self.names {
            resolve_to(name, &[host.public_v4.into()]);
        }
        let shared = Arc::new(Shared {
            script: Box::new(script),
            scripts_robots: self.scripts_robots,
            closing_alert: self.closing_alert,
            tls: tls_config(&identity).expect("a TLS configuration"),
            requests: Mutex::default(),
            connections: AtomicUsize::new(0),
        });
        let addresses: [IpAddr; 2] = [host.public_v4.into(), host.public_v6.into()];
        let listeners = (addresses.into_iter())
            .flat_map(|address| [80, 443].map(|port| listen((address, port).into(), &shared)))
            .collect();
        Server {
            host,
            name: self.names.swap_remove(0),
            listeners,
            shared,
        }
    }
}

impl Server {
    /// Answers each request with what `script` returns. Each connection has its own thread.
    pub fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        Self::builder().start(script)
    }

    pub fn builder() -> Builder {
        Builder {
            names: Vec::new(),
            authority: Authority::Lab,
            scripts_robots: false,
            closing_alert: true,
        }
    }

    pub fn http(&self, path: &str) -> String {
        format!("http://{}{path}", self.name)
    }

    pub fn https(&self, path: &str) -> String {
        format!("https://{}{path}", self.name)
    }

    /// Every request so far, those for `/robots.txt` included.
    pub fn requests(&self) -> Vec<Request> {
        self.shared.requests.lock().unwrap().clone()
    }

    pub fn requests_for(&self, path: &str) -> Vec<Request> {
        let mut requests = self.requests();
        requests.retain(|request| request.path == path);
        requests
    }

    pub fn connections(&self) -> usize {
        self.shared.connections.load(Ordering::SeqCst)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        // Wakes each accepting thread with an error.
        for listener in &self.listeners {
            let _ = rustix::net::shutdown(listener, rustix::net::Shutdown::Both);
        }
    }
}

fn tls_config(identity: &Identity) -> anyhow::Result<Arc<ServerConfig>> {
    let chain = vec![CertificateDer::from_pem_file(&identity.certificate)?];
    let key = PrivateKeyDer::from_pem_file(&identity.key)?;
    // Deprecated for lacking post-quantum key exchange, but it compiles far faster than the default.
    #[allow(deprecated)]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let builder =
        ServerConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(Arc::new(
        builder.with_no_client_auth().with_single_cert(chain, key)?,
    ))
}

fn listen(address: SocketAddr, shared: &Arc<Shared>) -> TcpListener {
    let listener = on_servers(|| TcpListener::bind(address)).expect("binding a server");
    rustix::net::listen(&listener, 4096).expect("a longer backlog");
    let (accepting, shared) = (
        listener.try_clone().expect("a descriptor"),
        Arc::clone(shared),
    );
    std::thread::spawn(move || {
        while let Ok((stream, _)) = accepting.accept() {
            shared.connections.fetch_add(1, Ordering::SeqCst);
            let shared = Arc::clone(&shared);
            // A client may hang up at any point, and many tests want it to.
            std::thread::spawn(move || drop(shared.serve(stream, address)));
        }
    });
    listener
}

impl Shared {
    fn serve(&self, mut stream: TcpStream, address: SocketAddr) -> io::Result<()> {
        stream.set_nodelay(true)?;
        stream.set_read_timeout(Some(PATIENCE))?;
        stream.set_write_timeout(Some(PATIENCE))?;
        if address.port() == 80 {
            return self.converse(&mut stream, address);
        }
        let connection = ServerConnection::new(Arc::clone(&self.tls)).map_err(io::Error::other)?;
        let mut stream = StreamOwned::new(connection, stream);
        self.converse(&mut stream, address)?;
        if self.closing_alert {
            stream.conn.send_close_notify();
        }
        stream.flush()
    }

    fn converse(&self, stream: &mut (impl Read + Write), address: SocketAddr) -> io::Result<()> {
        let mut stream = BufReader::new(stream);
        loop {
            let request = Request::read(&mut stream, address)?;
            self.requests.lock().unwrap().push(request.clone());
            let reply = if request.path == "/robots.txt" && !self.scripts_robots {
                Reply::status(404)
            } else {
                (self.script)(&request)
            };
            if !reply.send(&request, stream.get_mut())? {
                return Ok(());
            }
        }
    }
}
