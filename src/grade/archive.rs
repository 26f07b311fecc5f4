//! Unpacking an archive that nobody vouches for. Only plain files and folders come out of it.

use std::cell::Cell;
use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Seek, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Component, Path, PathBuf};

use tar::EntryType;
use zip::result::ZipError;

use super::Settings;
use super::role::strip_ending;
use crate::refusal::{Cause, Refusal};
use crate::{gzip, text};

#[derive(Debug, thiserror::Error)]
pub enum UnpackError {
    /// The archive is at fault.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// We are, as with a full disk.
    #[error(transparent)]
    Io(#[from] io::Error),
}

type Unpacked<T = ()> = Result<T, UnpackError>;

struct Format {
    called: &'static str,
    endings: &'static [&'static str],
    /// The bytes that every such archive has, and where.
    signature: (usize, &'static [u8]),
    unpack: Option<fn(BufReader<&File>, &mut Target) -> Unpacked>,
}

#[rustfmt::skip]
const FORMATS: [Format; 8] = [
    Format { called: "a zip", endings: &[".zip", ".kpp"], signature: (0, b"PK"), unpack: Some(unzip) },
    Format { called: "a gzip file", endings: &[".tar.gz", ".tgz"], signature: (0, b"\x1f\x8b"),
        unpack: Some(|file, target| untar(gzip::Decoder::new(file), target)) },
    Format { called: "a tar", endings: &[".tar"], signature: (257, b"ustar"),
        unpack: Some(|file, target| untar(file, target)) },
    Format { called: "a RAR", endings: &[".rar"], signature: (0, b"Rar!"), unpack: None },
    Format { called: "a 7z", endings: &[".7z"], signature: (0, b"7z\xbc\xaf"), unpack: None },
    Format { called: "an xz file", endings: &[".tar.xz"], signature: (0, b"\xfd7zXZ"), unpack: None },
    Format { called: "a bzip2 file", endings: &[".tar.bz2"], signature: (0, b"BZh"), unpack: None },
    Format { called: "a zstd file", endings: &[".tar.zst"], signature: (0, b"\x28\xb5\x2f\xfd"), unpack: None },
];

const REPACK: &str = "pack it again as a .zip or .tar.gz";

/// `name` less its ending, if that is an archive's.
pub(super) fn stem(name: &OsStr) -> Option<&OsStr> {
    FORMATS.iter().find_map(|format| format.stem(name.as_bytes())).map(OsStr::from_bytes)
}

/// Unpacks `archive`, whose format `name` gives, into the empty folder `into`.
/// After an error that folder may hold part of it.
pub fn unpack(archive: &File, name: &Path, into: &Path, settings: &Settings) -> Unpacked {
    let mut archive = BufReader::new(archive);
    archive.rewind()?;
    let start = archive.fill_buf()?;
    let named = FORMATS.iter().find(|format| format.stem(name.as_os_str().as_bytes()).is_some());
    let Some(named @ Format { unpack: Some(unpack), called, .. }) = named else {
        let found = named.map_or("another file", |format| format.called);
        return Err(malformed(format!("expected a zip or tar.gz, found {found}; {REPACK}")));
    };
    // A tar starts with a file's name, which may look like any signature: `PKU1273/`.
    match [named].into_iter().chain(&FORMATS).find(|format| format.is_in(start)) {
        Some(found) if found.called == *called => {
            let folders = HashSet::from([PathBuf::new()]);
            unpack(archive, &mut Target { into, settings, folders, entries: 0, bytes: 0 })
        }
        Some(Format { called: found, endings, unpack, .. }) => {
            let advice = unpack.map_or(REPACK.into(), |_| format!("rename it to {}", endings[0]));
            Err(malformed(format!("this is not {called} but {found}; {advice}")))
        }
        None if start.is_empty() => {
            Err(refused(Cause::CutOff, format!("expected {called}, found an empty file")))
        }
        None => Err(malformed(format!("this is not {called}, nor any other archive; {REPACK}"))),
    }
}

impl Format {
    fn stem<'a>(&self, name: &'a [u8]) -> Option<&'a [u8]> {
        self.endings.iter().find_map(|ending| strip_ending(name, ending))
    }

    fn is_in(&self, start: &[u8]) -> bool {
        let (offset, signature) = self.signature;
        start.get(offset..).is_some_and(|rest| rest.starts_with(signature))
    }
}

fn unzip(file: BufReader<&File>, target: &mut Target) -> Unpacked {
    const SPLIT_MARKER_BYTES: u64 = 4;
    // A zip's index is at its end, so one without an index may still be arriving.
    let mut zip =
        zip::ZipArchive::new(file).map_err(|error| unreadable_zip(Cause::CutOff, error))?;
    // Lacking that index, the zip crate settles for the index of a zip that is stored inside.
    if zip.offset() > SPLIT_MARKER_BYTES {
        return Err(damaged(Cause::CutOff, &"its index is missing"));
    }
    if zip.has_duplicate_names() {
        return Err(malformed(format!("the archive holds one name twice; {REPACK}")));
    }
    let index = zip.metadata();
    let sizes = (0..index.len()).filter_map(|at| index.entry(at).ok()).map(|entry| entry.size());
    target.check_limits(index.len() as u64, sizes.fold(0, u64::saturating_add))?;

    for at in 0..zip.len() {
        let mut entry = zip.by_index(at).map_err(|error| match error {
            ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                malformed("the archive is encrypted; pack it again without a password".into())
            }
            ZipError::CompressionMethodNotSupported(method) => malformed(format!(
                "expected deflate, found compression method {method}; pack it again with deflate"
            )),
            error => unreadable_zip(Cause::Malformed, error),
        })?;
        let name = with_unix_separators(entry.name_raw());
        if entry.is_symlink() {
            return Err(not_plain(&name));
        } else if name.ends_with(b"/") {
            target.add_folder(&name)?;
        } else {
            target.add_file(&name, entry.size(), &mut entry)?;
        }
    }
    Ok(())
}

/// Some Windows tools write backslashes. In GBK the same byte can also be half of a letter.
fn with_unix_separators(name: &[u8]) -> Vec<u8> {
    let is_utf8 = str::from_utf8(name).is_ok();
    let separates = |at: usize| name[at] == b'\\' && (is_utf8 || at == 0 || name[at - 1] < 0x80);
    (0..name.len()).map(|at| if separates(at) { b'/' } else { name[at] }).collect()
}

fn untar(stream: impl Read, target: &mut Target) -> Unpacked {
    // The tar crate holds long names and extended headers in memory, whatever size they claim.
    const MOST_BETWEEN_FILES: u64 = 1 << 20;
    const USUAL_BETWEEN_FILES: u64 = 8 << 10;
    let (ration, has_ended) = (Cell::new(MOST_BETWEEN_FILES), Cell::new(false));
    let mut tar = tar::Archive::new(Rationed { stream, ration: &ration, has_ended: &has_ended });
    // The tar crate tells of a short read only in words.
    let unreadable = |error: io::Error| match has_ended.get() {
        true => damaged(Cause::CutOff, &error),
        false => unreadable(error),
    };

    for entry in tar.entries().map_err(unreadable)? {
        let mut entry = entry.map_err(unreadable)?;
        let name = entry.path_bytes().into_owned();
        let spare = MOST_BETWEEN_FILES.min(ration.get() + USUAL_BETWEEN_FILES);
        match entry.header().entry_type() {
            // Old tars mark a folder by its slash alone.
            EntryType::Regular if name.ends_with(b"/") => target.add_folder(&name)?,
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                ration.set(u64::MAX);
                target.add_file(&name, entry.size(), &mut entry)?;
            }
            EntryType::Directory => target.add_folder(&name)?,
            EntryType::XGlobalHeader => target.count(0)?,
            _ => return Err(not_plain(&name)),
        }
        ration.set(spare);
    }
    // A tar ends with two empty blocks, of which one has been read. Else it was cut between files.
    let mut rest = tar.into_inner();
    rest.read_exact(&mut [0]).map_err(unreadable)?;
    // The gzip checksum comes last.
    io::copy(&mut rest, &mut io::sink()).map(drop).map_err(unreadable)
}

/// A stream that fails once it has given its ration of bytes.
struct Rationed<'a, R> {
    stream: R,
    ration: &'a Cell<u64>,
    has_ended: &'a Cell<bool>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.has_ended.set(count == 0 && !buffer.is_empty());
        let left = self.ration.get().checked_sub(count as u64);
        self.ration.set(left.ok_or_else(|| io::Error::other("its headers are far too long"))?);
        Ok(count)
    }
}

/// The folder being filled. It starts empty and never gets a link, so plain paths stay inside it.
struct Target<'a> {
    into: &'a Path,
    settings: &'a Settings,
    folders: HashSet<PathBuf>,
    entries: u64,
    bytes: u64,
}

impl Target<'_> {
    fn add_folder(&mut self, name: &[u8]) -> Unpacked {
        // Some cloud drives' zips list their root as `/`.
        let path = if name == b"/" { PathBuf::new() } else { enclosed(name)? };
        if self.folders.contains(&path) { self.count(0) } else { self.make_folders(&path, name) }
    }

    fn add_file(&mut self, name: &[u8], size: u64, content: &mut dyn Read) -> Unpacked {
        let path = enclosed(name)?;
        self.count(size)?;
        self.make_folders(path.parent().unwrap_or(&path), name)?;
        let mut file = File::create_new(self.into.join(path)).map_err(|e| not_created(name, e))?;
        let mut buffer = [0; 32 << 10];
        let mut left = size;
        loop {
            let count = content.read(&mut buffer).map_err(unreadable)?;
            match left.checked_sub(count as u64) {
                Some(0) if count == 0 => return Ok(()),
                Some(_) if count == 0 => return Err(unreadable(ErrorKind::UnexpectedEof.into())),
                Some(rest) => left = rest,
                None => return Err(damaged(Cause::Malformed, &"a file is larger than it says")),
            }
            file.write_all(&buffer[..count])?;
        }
    }

    fn make_folders(&mut self, path: &Path, name: &[u8]) -> Unpacked {
        let absent: Vec<_> = path.ancestors().take_while(|f| !self.folders.contains(*f)).collect();
        for folder in absent.into_iter().rev() {
            self.count(0)?;
            fs::create_dir(self.into.join(folder)).map_err(|error| not_created(name, error))?;
            self.folders.insert(folder.to_owned());
        }
        Ok(())
    }

    fn count(&mut self, size: u64) -> Unpacked {
        self.entries += 1;
        self.bytes = self.bytes.saturating_add(size);
        self.check_limits(self.entries, self.bytes)
    }

    fn check_limits(&self, entries: u64, bytes: u64) -> Unpacked {
        let Settings { archive_entries, archive_size, .. } = self.settings;
        let (limit, key) = if entries > *archive_entries {
            (format!("{archive_entries} entries"), "archive_entries")
        } else if bytes > archive_size.as_u64() {
            (format!("{archive_size} unpacked"), "archive_size")
        } else {
            return Ok(());
        };
        let advice = format!("raise grade.{key} in the config");
        Err(refused(Cause::PastLimit, format!("expected at most {limit}, found more; {advice}")))
    }
}

fn enclosed(name: &[u8]) -> Unpacked<PathBuf> {
    // Far within PATH_MAX, so that the files can still be opened after their folder has moved.
    const LONGEST: usize = 1024;
    if name.len() > LONGEST {
        return Err(not_created(name, ErrorKind::InvalidFilename.into()));
    }
    let parts = Path::new(OsStr::from_bytes(name)).components();
    let enclose = |part| match part {
        Component::Normal(part) => Ok(part),
        _ => Err(malformed(format!("{} would land outside its folder; {REPACK}", shown(name)))),
    };
    parts.filter(|part| *part != Component::CurDir).map(enclose).collect()
}

fn not_created(name: &[u8], error: io::Error) -> UnpackError {
    let fault = match error.kind() {
        ErrorKind::AlreadyExists | ErrorKind::IsADirectory => "is in the archive twice",
        ErrorKind::InvalidFilename | ErrorKind::InvalidInput => "is too long or not a valid name",
        _ => return error.into(),
    };
    malformed(format!("{} {fault}; {REPACK}", shown(name)))
}

fn not_plain(name: &[u8]) -> UnpackError {
    let advice = "pack the files themselves, as `zip -r` does";
    malformed(format!("{} is a link or a special file; {advice}", shown(name)))
}

fn unreadable(error: io::Error) -> UnpackError {
    match error.kind() {
        _ if is_systems_fault(&error) => error.into(),
        ErrorKind::UnexpectedEof => damaged(Cause::CutOff, &error),
        _ => damaged(Cause::Malformed, &error),
    }
}

fn unreadable_zip(cause: Cause, error: ZipError) -> UnpackError {
    match error {
        ZipError::Io(error) if is_systems_fault(&error) => error.into(),
        error => damaged(cause, &error),
    }
}

/// The system also turns down a seek to an absurd offset, but that comes from the archive.
fn is_systems_fault(error: &io::Error) -> bool {
    error.raw_os_error().is_some() && error.kind() != ErrorKind::InvalidInput
}

fn damaged(cause: Cause, detail: &dyn ToString) -> UnpackError {
    let detail = text::printable(detail.to_string());
    refused(cause, format!("the archive is damaged or cut off ({detail}); copy it again"))
}

fn malformed(message: String) -> UnpackError {
    refused(Cause::Malformed, message)
}

fn refused(cause: Cause, message: String) -> UnpackError {
    Refusal::of_file(cause, message).into()
}

fn shown(name: &[u8]) -> String {
    text::quoted(&String::from_utf8_lossy(name))
}
