//! The operating system's UDP socket, as a server and as a client need it.

use std::collections::VecDeque;
use std::io::{self, IoSliceMut};
use std::net::{IpAddr, SocketAddr, UdpSocket};

use bytes::BytesMut;
use quinn_udp::{BATCH_SIZE, RecvMeta, UdpSocketState};
use socket2::{Domain, Protocol, Type};

/// The default buffer holds about 250 packets, and a send tick brings a thousand.
const BUFFER_BYTES: usize = 4 << 20;

/// No peer is allowed to send larger packets.
const MAX_PACKET_BYTES: usize = 1500;

/// The two ends of a packet's way.
#[derive(Clone, Copy)]
pub(super) struct Route {
    pub(super) remote: SocketAddr,
    /// Which of this host's addresses the other side uses. A client takes answers from no other.
    pub(super) local: Option<IpAddr>,
}

impl Route {
    pub(super) fn of(transmit: &quinn_proto::Transmit) -> Self {
        Self {
            remote: transmit.destination,
            local: transmit.src_ip,
        }
    }

    pub(super) fn to(remote: SocketAddr) -> Self {
        let local = None;
        Self { remote, local }
    }
}

pub(super) struct SystemSocket {
    udp: UdpSocket,
    /// A server's, which tells it where each packet arrived. A client's socket is connected instead.
    listening: Option<UdpSocketState>,
    buffer: Vec<u8>,
    /// The rest of what one call to the system has read.
    arrived: VecDeque<(Route, BytesMut)>,
}

impl SystemSocket {
    /// With a `server`, the socket talks to that address alone.
    pub(super) fn open(local: SocketAddr, server: Option<SocketAddr>) -> io::Result<Self> {
        let domain = Domain::for_address(local);
        let socket = socket2::Socket::new(domain, Type::DGRAM, Some(Protocol::UDP))?;
        // Systems cap or refuse these sizes, and a smaller buffer still works.
        let _ = socket.set_recv_buffer_size(BUFFER_BYTES);
        let _ = socket.set_send_buffer_size(BUFFER_BYTES);
        if server.is_none() && socket.recv_buffer_size()? < BUFFER_BYTES {
            tracing::debug!("the system allows less than {BUFFER_BYTES} bytes of receive buffer");
        }
        socket.set_nonblocking(true)?;
        socket.bind(&local.into())?;
        let udp = UdpSocket::from(socket);
        let listening = match server {
            Some(server) => udp.connect(server).map(|()| None)?,
            None => Some(UdpSocketState::new((&udp).into())?),
        };
        let packets = (listening.as_ref()).map_or(1, |state| BATCH_SIZE * state.gro_segments());
        Ok(Self {
            udp,
            listening,
            buffer: vec![0; packets * MAX_PACKET_BYTES],
            arrived: VecDeque::new(),
        })
    }

    pub(super) fn local_address(&self) -> io::Result<SocketAddr> {
        self.udp.local_addr()
    }

    pub(super) fn write(&self, route: Route, packet: &[u8]) -> io::Result<()> {
        let Some(state) = &self.listening else {
            return self.udp.send(packet).map(drop);
        };
        let transmit = quinn_udp::Transmit {
            destination: route.remote,
            ecn: None,
            contents: packet,
            segment_size: None,
            src_ip: route.local,
        };
        state.try_send((&self.udp).into(), &transmit)
    }

    /// Gives nothing if all that the system had was empty packets.
    pub(super) fn read(&mut self) -> io::Result<Option<(Route, BytesMut)>> {
        let Some(state) = &self.listening else {
            let (length, from) = self.udp.recv_from(&mut self.buffer)?;
            return Ok(Some((Route::to(from), self.buffer[..length].into())));
        };
        if self.arrived.is_empty() {
            let size = self.buffer.len() / BATCH_SIZE;
            let mut parts = self.buffer.chunks_mut(size);
            let mut parts: [_; BATCH_SIZE] =
                std::array::from_fn(|_| IoSliceMut::new(parts.next().unwrap_or_default()));
            let mut notes = [RecvMeta::default(); BATCH_SIZE];
            let count = state.recv((&self.udp).into(), &mut parts, &mut notes)?;
            for (part, note) in parts.iter().zip(notes).take(count) {
                let route = Route {
                    remote: note.addr,
                    local: note.dst_ip,
                };
                // The system may have joined several packets of one sender.
                let packets = part[..note.len.min(size)].chunks(note.stride.max(1));
                self.arrived.extend(packets.map(|it| (route, it.into())));
            }
        }
        Ok(self.arrived.pop_front())
    }
}
