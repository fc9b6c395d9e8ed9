//! A small game on Spellwire's example heroes: pick one, and fight the others or a boss.
//!
//! [`game`] runs in every role. [`controls`], [`view`] and [`hud`] run wherever there is a window.
//! None of them names a hero or an ability: [`display`] reads what the rules say of each.

mod controls;
mod display;
mod game;
mod hud;
mod launch;
mod palette;
mod view;

use std::net::SocketAddr;
use std::process::ExitCode;

use bevy::prelude::*;
use bevy_spellwire::Role;
use bevy_spellwire::udp::{Certificate, ClientSocket, Security, ServerSocket, Trust};
use clap::{Parser, Subcommand};

const DEFAULT_ADDRESS: &str = "127.0.0.1:7777";

/// Pick one of Spellwire's example heroes, and fight the others or a boss.
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    mode: Option<Mode>,
}

#[derive(Subcommand, Default)]
enum Mode {
    /// Play against bots (the default)
    #[default]
    Alone,
    /// Play, and let others join
    Host {
        /// Where to listen. Anyone who can reach the address can join
        #[arg(default_value = DEFAULT_ADDRESS)]
        address: SocketAddr,
    },
    /// Play in somebody else's match
    Join {
        /// Where the host listens
        #[arg(default_value = DEFAULT_ADDRESS)]
        address: SocketAddr,
        /// Take the host's word for who it is, which is needed for one on another machine
        #[arg(long)]
        unverified: bool,
    },
}

fn main() -> ExitCode {
    match app(Arguments::parse().mode.unwrap_or_default()) {
        Ok(mut app) => ExitCode::from(u8::from(app.run().is_error())),
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::from(2)
        }
    }
}

type Setup<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn app(mode: Mode) -> Setup<App> {
    match mode {
        // A lone player is a client too, so that the link presets have a link to spoil.
        Mode::Alone => {
            let host = listen(SocketAddr::from(([127, 0, 0, 1], 0)))?;
            let app = join(host.local_address(), &Trust::loopback())?;
            std::thread::spawn(|| launch::headless().insert_resource(host).run());
            Ok(app)
        }
        Mode::Host { address } => {
            let host = listen(address)?;
            println!("Others can join at {}", host.local_address());
            let mut app = launch::windowed(Role::ListenServer);
            app.insert_resource(host);
            Ok(app)
        }
        Mode::Join {
            address,
            unverified: true,
        } => join(address, &Trust::unverified()),
        Mode::Join { address, .. } if address.ip().is_loopback() => {
            join(address, &Trust::loopback())
        }
        Mode::Join { .. } => {
            Err("a host on another machine cannot be verified: add --unverified".into())
        }
    }
}

fn listen(address: SocketAddr) -> Setup<ServerSocket> {
    let security = Security::open_to_anyone(Certificate::self_signed()?);
    Ok(ServerSocket::bind(address, security)?)
}

fn join(address: SocketAddr, trust: &Trust) -> Setup<App> {
    let socket = ClientSocket::connect(address, trust, None)?;
    let mut app = launch::windowed(Role::Client);
    app.insert_resource(socket);
    Ok(app)
}
