//! A worker's side of running a program: its scratch files, and the line to its warden.

use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command};
use std::time::Duration;

use rustix::fs::{Mode, OFlags};
use tempfile::TempDir;

use super::build::Launch;
use super::sandbox::WRAPPERS;
use super::warden::{Budget, End, Order, Reply};
use crate::grade::verdict::{Stopped, Usage};
use crate::text::printable;

/// The file in which a Kattis checker explains itself.
const FEEDBACK: &str = "judgemessage.txt";
const MESSAGE_BYTES_KEPT: u64 = 64 << 10;

pub struct Runner<'a> {
    stop: &'a (dyn Fn() -> bool + Sync),
    /// Started on first use.
    warden: Option<Warden>,
}

pub struct Task<'a> {
    pub launch: &'a Launch,
    /// Follow the launch's own command.
    pub arguments: &'a [&'a str],
    pub input: &'a [u8],
    /// To be found in the working folder, by name.
    pub files: &'a [(&'a str, &'a [u8])],
    pub budget: Budget,
}

pub struct Run {
    pub end: End,
    pub usage: Usage,
    /// Empty if a limit was passed.
    pub output: Vec<u8>,
    /// Standard error, which is read only after a failure.
    pub errors: Excerpt,
    /// Read only if the task had files.
    pub feedback: Excerpt,
}

/// Both ends of a text that may be very long.
#[derive(Default)]
pub struct Excerpt {
    pub start: String,
    pub end: String,
}

struct Warden {
    process: Child,
    line: BufReader<UnixStream>,
    scratch: TempDir,
}

impl<'a> Runner<'a> {
    pub fn new(stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { stop, warden: None }
    }

    /// The inner error is ours, and the reason for a JE.
    pub(super) fn run(&mut self, task: Task) -> Result<Result<Run, String>, Stopped> {
        // After any trouble the warden is dropped, and the next run starts with a clean one.
        let run = self.warden.take().map_or_else(Warden::start, Ok).and_then(|mut warden| {
            let run = warden.run(&task, self.stop)?;
            self.warden = warden.tidy().is_ok().then_some(warden);
            Ok(run)
        });
        if (self.stop)() {
            return Err(Stopped);
        }
        Ok(run.map_err(|error| format!("could not run it: {}", printable(error.to_string()))))
    }
}

impl Warden {
    fn start() -> io::Result<Self> {
        let scratch = super::scratch_folder()?;
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(Duration::from_millis(50)))?;
        let mut command = Command::new("/proc/self/exe");
        command.arg0("flowd").arg("warden").process_group(0);
        command.stdin(OwnedFd::from(theirs.try_clone()?)).stdout(OwnedFd::from(theirs));
        Ok(Self { process: command.spawn()?, line: BufReader::new(ours), scratch })
    }

    fn run(&mut self, task: &Task, stop: &dyn Fn() -> bool) -> io::Result<Run> {
        let [input, output, errors, fresh] = self.paths();
        fs::write(&input, task.input)?;
        fs::create_dir(&fresh)?;
        let Launch { command, sandbox, folder, .. } = task.launch;
        let folder = folder.as_ref().unwrap_or(&fresh);
        for (name, content) in task.files {
            fs::write(folder.join(name), content)?;
        }
        let command: Vec<_> =
            command.iter().cloned().chain(task.arguments.iter().map(Into::into)).collect();
        let order = Order {
            command: sandbox
                .as_ref()
                .map(|sandbox| sandbox.wrap(&command, folder))
                .unwrap_or(command),
            folder: folder.into(),
            streams: [&input, &output, &errors].map(Into::into),
            budget: task.budget,
            wrappers: if sandbox.is_some() { WRAPPERS } else { 0 },
        };
        let (end, usage) = self.ask(&order, stop)?.map_err(io::Error::other)?;

        let mut run = Run {
            end,
            usage,
            output: Vec::new(),
            errors: Excerpt::default(),
            feedback: Excerpt::default(),
        };
        if !matches!(end, End::Exceeded(_)) {
            open(&output)?.take(task.budget.output).read_to_end(&mut run.output)?;
        }
        if end != End::Exited(0) {
            run.errors = Excerpt::of(&errors)?;
        }
        if !task.files.is_empty() {
            run.feedback = Excerpt::of(&folder.join(FEEDBACK)).unwrap_or_default();
        }
        if sandbox.is_some() && end == End::Exited(1) && run.errors.start.starts_with("bwrap: ") {
            return Err(io::Error::other(super::one_line(&run.errors.start)));
        }
        Ok(run)
    }

    fn ask(&mut self, order: &Order, stop: &dyn Fn() -> bool) -> io::Result<Reply> {
        self.line.get_mut().write_all((serde_json::to_string(order)? + "\n").as_bytes())?;
        let mut reply = Vec::new();
        loop {
            match self.line.read_until(b'\n', &mut reply) {
                Ok(0) => return Err(io::Error::other("the process that watched it was killed")),
                Ok(_) => return Ok(serde_json::from_slice(&reply)?),
                Err(error) if error.kind() == ErrorKind::WouldBlock && !stop() => {}
                Err(error) => return Err(error),
            }
        }
    }

    fn paths(&self) -> [std::path::PathBuf; 4] {
        ["input", "output", "errors", "work"].map(|name| self.scratch.path().join(name))
    }

    fn tidy(&self) -> io::Result<()> {
        let [files @ .., folder] = self.paths();
        files.iter().try_for_each(fs::remove_file)?;
        fs::remove_dir(&folder).or_else(|_| fs::remove_dir_all(&folder))
    }
}

impl Drop for Warden {
    fn drop(&mut self) {
        let _ = self.line.get_ref().shutdown(Shutdown::Both);
        let _ = self.process.wait();
        unlock_folders(self.scratch.path());
    }
}

/// A program may leave folders that even their owner cannot empty.
fn unlock_folders(root: &Path) {
    let mut locked = vec![root.to_owned()];
    while let Some(folder) = locked.pop() {
        let _ = fs::set_permissions(&folder, Permissions::from_mode(0o700));
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        locked.extend(
            entries
                .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
                .map(|entry| entry.path()),
        );
    }
}

/// Never waits, whatever a program has put in the file's place.
fn open(path: &Path) -> io::Result<File> {
    let flags = OFlags::RDONLY | OFlags::NONBLOCK | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

impl Excerpt {
    fn of(path: &Path) -> io::Result<Self> {
        let file = open(path)?;
        let length = file.metadata()?.len();
        let kept = length.min(MESSAGE_BYTES_KEPT);
        let read = |offset| {
            let mut bytes = vec![0; kept as usize];
            file.read_exact_at(&mut bytes, offset)
                .map(|()| String::from_utf8_lossy(&bytes).into_owned())
        };
        Ok(Self { start: read(0)?, end: read(length - kept)? })
    }
}

impl Run {
    /// The line in which a runtime names a crash: the last, stack traces and hints aside.
    pub fn last_words(&self) -> &str {
        let is_aside = |line: &str| {
            line.is_empty()
                || line.starts_with(char::is_whitespace)
                || ["note: ", "stack backtrace:"].iter().any(|start| line.starts_with(start))
        };
        self.errors.end.lines().rfind(|line| !is_aside(line)).unwrap_or_default()
    }
}
