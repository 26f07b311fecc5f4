//! The tables that have been read, so that a folder's next review need not read them again.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use parking_lot::Mutex;
use problems::input::InputFile;
use problems::job;
use problems::settings::Layers;
use problems::table::Summary;
use suite::settings::Rules;

use super::sources::{naming, of_table};
use crate::daemon::spool::Fingerprint;

/// Forgetting a table costs only one more reading of it.
const REMEMBERED_BYTES: u64 = 1 << 30;
/// What a small table counts as, since its summary has a least size.
const LEAST_BYTES: u64 = 16 << 10;

#[derive(Default)]
pub struct Tables(Mutex<Remembered>);

#[derive(Default)]
struct Remembered {
    tables: HashMap<Arc<Path>, Arc<Table>>,
    bytes: u64,
}

pub struct Table {
    pub summary: Summary,
    /// Of its name, bytes and settings.
    pub fingerprint: Fingerprint,
    version: Fingerprint,
    settings: Layers,
}

impl Tables {
    pub fn recall(
        &self,
        name: &Path,
        version: Fingerprint,
        settings: &Layers,
    ) -> Option<Arc<Table>> {
        let table = self.0.lock().tables.get(name).cloned();
        table.filter(|table| table.version == version && table.settings == *settings)
    }

    pub fn read(
        &self,
        name: &Arc<Path>,
        version: Fingerprint,
        file: InputFile,
        rules: &Rules,
    ) -> Arc<Table> {
        let (bytes, fingerprint, settings) =
            (file.bytes.len() as u64, of_table(&file), file.settings.clone());
        let summary = job::summarise(file, naming(name, &settings, rules), &rules.limits);
        let table = Arc::new(Table { summary, fingerprint, version, settings });
        let mut remembered = self.0.lock();
        if remembered.bytes > REMEMBERED_BYTES {
            *remembered = Remembered::default();
        }
        remembered.bytes += bytes.max(LEAST_BYTES);
        remembered.tables.insert(name.clone(), table.clone());
        table
    }
}
