//! Turns `notify`'s events into news for the watcher. They are only hints: scans find the rest.

use std::path::Path;

use crossbeam_channel::Sender;
use notify::event::{AccessKind, AccessMode, ModifyKind, RenameMode};
use notify::{Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::task::{Arrival, News};

/// Reports for as long as the watcher that it returns is kept. None if the system gives no events.
pub fn listen(inbox: &Path, news: Sender<News>) -> Option<RecommendedWatcher> {
    let (root, mut has_warned) = (inbox.to_owned(), false);
    let handler = move |event: notify::Result<Event>| match event {
        Ok(event) => {
            if let Some(heard) = translate(&root, &event) {
                let _ = news.send(heard);
            }
        }
        Err(error) if matches!(error.kind, notify::ErrorKind::MaxFilesWatch) && !has_warned => {
            has_warned = true;
            warn(&error);
        }
        Err(_) => {}
    };
    let wanted = EventKindMask::CREATE | EventKindMask::MODIFY_NAME | EventKindMask::ACCESS_CLOSE;
    let config = notify::Config::default().with_follow_symlinks(false).with_event_kinds(wanted);
    let mut watcher = RecommendedWatcher::new(handler, config).inspect_err(warn).ok()?;
    // After a failure the folders that were reached may still be watched.
    let _ = watcher.watch(inbox, RecursiveMode::Recursive).inspect_err(warn);
    Some(watcher)
}

fn translate(inbox: &Path, event: &Event) -> Option<News> {
    if event.need_rescan() {
        return Some(News::Rescan);
    }
    let name = event.paths.first()?.strip_prefix(inbox).ok()?;
    let arrival = match event.kind {
        _ if name.as_os_str().is_empty() => return Some(News::Rescan),
        EventKind::Modify(ModifyKind::Name(RenameMode::To)) => Arrival::RenamedIn,
        EventKind::Create(_) | EventKind::Access(AccessKind::Close(AccessMode::Write)) => {
            Arrival::Written
        }
        _ => return None,
    };
    Some(News::Arrived(name.into(), arrival))
}

fn warn(error: &notify::Error) {
    let advice = match &error.kind {
        notify::ErrorKind::MaxFilesWatch => "raise the sysctl fs.inotify.max_user_watches".into(),
        notify::ErrorKind::Io(cause) if cause.raw_os_error() == Some(libc::EMFILE) => {
            "raise the sysctl fs.inotify.max_user_instances".into()
        }
        _ => crate::text::printable(error.to_string()),
    };
    log::warn!(
        "cannot watch all of the inbox, so some files will wait for the next scan: {advice}"
    );
}
