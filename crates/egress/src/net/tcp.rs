//! One TCP connection.

use std::net::SocketAddr;

use tokio::net::TcpStream;

pub(crate) async fn connect(address: SocketAddr) -> std::io::Result<TcpStream> {
    let stream = TcpStream::connect(address).await?;
    stream.set_nodelay(true)?;
    Ok(stream)
}
