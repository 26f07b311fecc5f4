//! The inbox and the outbox. Nothing else in flowd changes them.
//!
//! A dropped file takes these steps, one module each:
//!
//! 1. [`scan`] lists it, unless an event named it first.
//! 2. [`input`] opens it where it lies, once nobody is writing it.
//! 3. [`claim`] renames it into the work folder, `outbox/.flowd`, where no later drop can overwrite it.
//! 4. [`stage`] writes its results there under temporary names, beside a second link to it.
//! 5. [`place`] syncs those, moves earlier [`versions`] aside, renames them into place and syncs again.
//!    For an [`archive`] it does the same with the unpacked folder.
//! 6. [`claim`] deletes the claim.
//!
//! So at every moment the file is in the inbox, is claimed, or stands durably beside its results.
//! Recovery from a crash is one rule: forget what was staged, and run every claim again. Each step
//! can be repeated. [`deaths`] keeps a file that causes the crash from being run for ever.
//! A [`published`] file whose results go out of date is claimed again, by [`redo`].

mod archive;
mod beside;
mod claim;
mod claim_name;
mod deaths;
mod fingerprint;
mod folders;
mod input;
mod obstacle;
mod place;
mod published;
mod redo;
mod register;
mod reports;
mod role;
mod scan;
mod settings;
mod socket;
mod stage;
mod temporary;
mod versions;

pub use claim_name::ClaimId;
pub use deaths::deaths_allowed;
pub use fingerprint::Fingerprint;
pub use folders::{Spool, Unwritable};
pub use input::{Dropped, Input};
pub use obstacle::{Obstacle, Wait};
pub use redo::Coming;
pub use register::{Claim, Redo};
pub use reports::suite_of;
pub use role::Role;
pub use scan::Listing;
pub use stage::{Staged, Unpacked};
