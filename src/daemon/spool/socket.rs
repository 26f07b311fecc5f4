//! The socket in the work folder, through which `flowd status` reaches the daemon.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;

use suite::files::dir::Dir;

use super::Spool;
use super::claim_name::WORK;

impl Spool {
    /// Makes the socket, and makes it again if it was deleted.
    pub fn keep_listening(&self, socket: &mut Option<UnixListener>) -> io::Result<()> {
        with_socket_path(&self.outbox_path, |path| {
            if socket.is_none() || !path.exists() {
                let _ = fs::remove_file(path);
                socket.insert(UnixListener::bind(path)?).set_nonblocking(true)?;
                // It tells nothing that those who can read the outbox should not know.
                fs::set_permissions(path, Permissions::from_mode(0o666))?;
            }
            Ok(())
        })
    }

    pub fn connect(outbox: &Path) -> io::Result<UnixStream> {
        with_socket_path(outbox, |path| UnixStream::connect(path))
    }
}

/// Lends a path that is short enough to bind, however deep `outbox` lies.
fn with_socket_path<T>(outbox: &Path, call: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    let work = Dir::open(&outbox.join(WORK))?;
    call(&work.alias().join("status.sock"))
}
