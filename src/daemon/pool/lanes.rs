//! Which lane a file belongs in, and how many tries it gets.
//!
//! Every file starts in the quick lane, which all workers serve. One that is too large for it goes on to
//! the long lane, where jobs share the memory. One worker is reserved for the quick lane, and passes a
//! job on after a little work, so that a small file never waits for a long job.

use problems::limits::Limits;
use problems::refusal::{Cause, Refusal};

use crate::daemon::shared::sources;
use crate::daemon::spool::{Dropped, Input, Role, Spool, deaths_allowed};

/// The most that a job in the quick lane may read. That takes about 1 ms.
pub const QUICK_SIZE: u64 = 256 << 10;

/// The reserved worker's budget for a job, in polls of the stop callback. A contest's board needs
/// fewer than 10.
pub const QUICK_POLLS: u64 = 16;

/// The most memory that reading may take in the quick lane. A workbook of 64 KiB stays under it.
const QUICK_READING: u64 = 4 << 20;

/// The most that the quick lane unpacks from an archive.
pub const QUICK_UNPACKED: u64 = 2 << 20;
pub const QUICK_ENTRIES: u64 = 256;

/// The memory to reserve in the long lane. None for a file that can start in the quick one.
pub fn memory_to_start(
    spool: &Spool,
    file: &Dropped,
    input: &Input,
    deaths: usize,
    limits: &Limits,
) -> Option<u64> {
    let (mut size, mut memory) = (input.size(), 0);
    match file.role {
        // A file that was in hand when the process died runs beside no long job, so the next death tells.
        Role::Input | Role::Table | Role::Archive { .. } if deaths > 0 => return Some(u64::MAX),
        Role::Input | Role::Table => {
            memory = sources::memory_to_read(&file.name, input.file(), size, limits)
        }
        _ => {}
    }
    for name in file.companions() {
        let Ok(companion) = spool.open_published(name) else { continue };
        let its_size = companion.metadata().map_or(0, |found| found.len());
        size += its_size;
        memory += sources::memory_to_read(name, &companion, its_size, limits);
    }
    (size > QUICK_SIZE || memory > QUICK_READING).then_some(memory)
}

/// The error for a file that has had all its tries.
pub fn give_up(deaths: usize, is_large: bool) -> Option<Refusal> {
    let advice = match is_large {
        true => "give it more memory, and drop the file again",
        false => "please report it as a bug",
    };
    let message =
        || format!("flowd was killed {deaths} times while working on this file; {advice}");
    (deaths >= deaths_allowed(is_large)).then(|| Refusal::of_file(Cause::PastLimit, message()))
}

pub fn killed_workers() -> Refusal {
    let message = format!(
        "{} workers were killed or cut off while working on this file; check their memory and their connections, and drop the file again",
        cluster::DEATHS
    );
    Refusal::of_file(Cause::PastLimit, message)
}
