//! A job as it leaves the daemon, and as a worker gets it.

use std::fs::File;
use std::hash::Hasher;
use std::io::{self, BufRead, BufReader, Seek};
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use flow::Solver;
use problems::input::InputFile;
use problems::job::{Failure, Format, Job};
use problems::kinds::{self, Naming};
use problems::limits::Limits;
use problems::settings::Layers;
use problems::text::printable;
use serde::{Deserialize, Serialize};
use siphasher::sip128::{Hasher128, SipHasher13};

use crate::protocol::{VERSION, input_of};
use crate::queue::Queue;

pub struct Parcel {
    /// The first is the one that the job is known by.
    pub files: Vec<ParcelFile>,
    pub naming: Naming,
    pub time_limit: Option<Duration>,
    pub memory: u64,
    /// An empty file, to receive the result.
    pub reply: File,
}

pub struct ParcelFile {
    pub path: Box<Path>,
    pub content: File,
    pub settings: Layers,
}

pub struct Order {
    pub label: String,
    files: Vec<InputFile>,
    naming: Naming,
    time_limit: Option<Duration>,
}

/// All of a job but its files' bytes.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    files: Vec<FileDescription>,
    folder_kind: Option<String>,
    default_kind: Option<String>,
    time_limit: Option<Duration>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct FileDescription {
    path: String,
    size: u64,
    /// The name and text of each layer, the farthest first.
    settings: Vec<(String, String)>,
}

impl Parcel {
    pub(crate) fn label(&self) -> String {
        printable(&*self.files[0].path)
    }

    pub(crate) fn describe(&self) -> io::Result<Vec<u8>> {
        let describe = |file: &ParcelFile| {
            let layers = file
                .settings
                .files()
                .map(|(name, text)| (name.to_string_lossy().into(), text.into()));
            let size = file.content.metadata()?.len();
            Ok(FileDescription {
                path: file.path.to_string_lossy().into(),
                size,
                settings: layers.collect(),
            })
        };
        Ok(serde_json::to_vec(&Description {
            files: self.files.iter().map(describe).collect::<io::Result<_>>()?,
            folder_kind: self.naming.folder.map(|kind| kind.name.into()),
            default_kind: self.naming.default.map(|kind| kind.name.into()),
            time_limit: self.time_limit,
        })?)
    }

    /// The same job has the same id, so a daemon that restarts hears the replies that it had asked for.
    pub(crate) fn id(&self) -> io::Result<String> {
        let mut hasher = SipHasher13::new_with_keys(VERSION.into(), 0);
        hasher.write(&self.describe()?);
        for file in &self.files {
            let mut content = BufReader::with_capacity(1 << 20, &file.content);
            content.rewind()?;
            while let chunk @ [_, ..] = content.fill_buf()? {
                hasher.write(chunk);
                let length = chunk.len();
                content.consume(length);
            }
        }
        Ok(format!("{:032x}", hasher.finish128().as_u128()))
    }
}

impl Order {
    /// The outer error is the store's. The inner one says why this worker cannot take the job.
    pub(crate) async fn fetch(queue: &Queue, job: &str, limits: &Limits) -> Result<Result<Self>> {
        const LONGEST_DESCRIPTION: u64 = 64 << 20;
        let mut text = Vec::new();
        queue.download(&input_of(job, 0), LONGEST_DESCRIPTION, &mut text).await?;
        let (mut order, sizes) = match Self::described(&text, limits) {
            Ok(described) => described,
            Err(why) => return Ok(Err(why)),
        };
        for (number, (file, size)) in (1..).zip(order.files.iter_mut().zip(sizes)) {
            file.bytes.reserve_exact(size as usize);
            queue.download(&input_of(job, number), size, &mut file.bytes).await?;
        }
        Ok(Ok(order))
    }

    /// The order with its files still empty, and their sizes.
    fn described(text: &[u8], limits: &Limits) -> Result<(Self, Vec<u64>)> {
        let description: Description = serde_json::from_slice(text)?;
        let kind = |name: Option<String>| {
            name.map(|name| kinds::named(&name).with_context(|| format!("it knows no kind {name}")))
                .transpose()
        };
        let (folder, default) = (kind(description.folder_kind)?, kind(description.default_kind)?);
        let label = printable(&description.files.first().context("it has no files")?.path);
        let (mut files, mut sizes) = (Vec::new(), Vec::new());
        for file in description.files {
            limits.admit_size(file.size)?;
            let mut settings = Layers::default();
            file.settings
                .iter()
                .for_each(|(name, text)| settings.add_file(name.as_ref(), text.as_bytes()));
            let name = Path::new(&file.path).file_name().unwrap_or_default().into();
            files.push(InputFile { name, bytes: Vec::new(), settings });
            sizes.push(file.size);
        }
        let naming = Naming { folder, default, ..Naming::default() };
        Ok((Self { label, files, naming, time_limit: description.time_limit }, sizes))
    }

    /// Gives the result's JSON.
    pub fn solve(self, limits: &Limits, stop: &dyn Fn() -> bool) -> Result<Vec<u8>, Failure> {
        let limits = Limits { time: self.time_limit, ..limits.clone() };
        let job = Job::read_files(self.files, self.naming, &limits).map_err(Failure::Refused)?;
        Ok(job.solve(&mut Solver::new(), self.time_limit, stop)?.to_bytes(Format::Json))
    }
}
