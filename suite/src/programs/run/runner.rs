//! A worker's side of running a program: choosing a monitor, and the program's streams and files.

use std::fs::{self, File};
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::sync::Arc;

use parking_lot::Mutex;
use problems::text::printable;

use super::client::Client;
use super::limits::End;
use super::monitor::{Confinement, Request};
use super::sandbox::{Sandbox, WORK_FOLDER};
use super::task::{Excerpt, Launch, Run, Task};
use crate::programs::tools::one_line;
use crate::verdict::Stopped;

pub struct Runner<'a> {
    stop: &'a (dyn Fn() -> bool + Sync),
    /// Started on first use: one monitor inside each language's sandbox, and one outside.
    monitors: Vec<Client>,
}

/// A runner is slow to start, so threads take turns with those that exist.
pub struct Runners<'a> {
    stop: &'a (dyn Fn() -> bool + Sync),
    idle: Mutex<Vec<Runner<'a>>>,
}

impl<'a> Runners<'a> {
    pub fn new(stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { stop, idle: Mutex::default() }
    }

    pub fn lend<T>(&self, work: impl FnOnce(&mut Runner<'a>) -> T) -> T {
        let idle = || self.idle.lock();
        let mut runner = idle().pop().unwrap_or_else(|| Runner::new(self.stop));
        let result = work(&mut runner);
        idle().push(runner);
        result
    }
}

impl<'a> Runner<'a> {
    pub fn new(stop: &'a (dyn Fn() -> bool + Sync)) -> Self {
        Self { stop, monitors: Vec::new() }
    }

    /// The inner error is ours, and the reason for a JE.
    pub fn run(&mut self, task: Task) -> Result<Result<Run, String>, Stopped> {
        if (self.stop)() {
            return Err(Stopped);
        }
        let run = self.take_monitor(&task).and_then(|mut monitor| {
            let run = carry_out(&task, &mut monitor, self.stop)?;
            // After any trouble the monitor is dropped, and the next run starts with a clean one.
            self.monitors.extend(monitor.make_fresh().then_some(monitor));
            Ok(run)
        });
        if (self.stop)() {
            return Err(Stopped);
        }
        Ok(run.map_err(|error| format!("could not run it: {}", printable(error.to_string()))))
    }

    /// Starting bubblewrap costs ten small runs, so a monitor stays inside it where it can.
    fn take_monitor(&mut self, task: &Task) -> io::Result<Client> {
        let sandbox = task.launch.sandbox.as_ref().filter(|it| it.can_nest() && !task.is_build);
        let suits = |monitor: &Client| {
            monitor.sandbox.as_ref().map(Arc::as_ptr) == sandbox.map(Arc::as_ptr)
        };
        if let Some(index) = self.monitors.iter().position(suits) {
            return Ok(self.monitors.swap_remove(index));
        }
        let Some(sandbox) = sandbox else { return Client::outside() };
        self.tried_inside(sandbox, task).or_else(|error| {
            if (self.stop)() {
                return Err(error);
            }
            sandbox.give_up_nesting();
            self.take_monitor(task)
        })
    }

    /// Some systems let only bubblewrap itself make namespaces.
    fn tried_inside(&self, sandbox: &Arc<Sandbox>, task: &Task) -> io::Result<Client> {
        let mut monitor = Client::inside(sandbox)?;
        let trial = Launch {
            command: Sandbox::TRIAL.map(Into::into).into(),
            folder: Arc::clone(&task.launch.folder),
            sandbox: Some(Arc::clone(sandbox)),
        };
        carry_out(&Task::new(&trial, task.limits), &mut monitor, self.stop)?;
        Ok(monitor)
    }
}

fn carry_out(task: &Task, monitor: &mut Client, stop: &dyn Fn() -> bool) -> io::Result<Run> {
    let [input, output, errors] = monitor.open_streams(stop)?;
    input.write_all_at(task.input, 0)?;
    for (name, content) in task.files {
        fs::write(monitor.work.join(name), content)?;
    }
    let request = request_for(task, monitor);
    let (end, usage) = monitor.ask(&request, stop)?;

    let errors = Excerpt::of(&errors)?;
    let is_wrapped = request.confinement == Confinement::Bubblewrap;
    if is_wrapped && end == End::Exited(1) && errors.start.starts_with("bwrap: ") {
        return Err(io::Error::other(one_line(&errors.start)));
    }
    let mut printed = Vec::new();
    if !matches!(end, End::Exceeded(_)) {
        output.take(task.limits.output).read_to_end(&mut printed)?;
    }
    let read = |name| File::open(monitor.work.join(name)).and_then(|file| Excerpt::of(&file));
    let wanted = task.wanted.iter().map(|name| read(name).unwrap_or_default().start).collect();
    Ok(Run { end, usage, output: printed, errors, wanted })
}

fn request_for(task: &Task, monitor: &Client) -> Request {
    let (command, limits) = task.spelt_out();
    let own = task.launch.folder.path();
    let mut request = Request {
        command,
        limits,
        folder: if task.is_build { own } else { &monitor.work }.into(),
        confinement: Confinement::None,
    };
    if monitor.sandbox.is_some() {
        request.folder = WORK_FOLDER.into();
        request.confinement =
            Confinement::Namespaces { program: own.file_name().unwrap_or_default().into() };
    } else if let Some(sandbox) = &task.launch.sandbox {
        request.command.splice(..0, sandbox.around_command(own, &monitor.work, task.is_build));
        request.confinement = Confinement::Bubblewrap;
    }
    request
}
