//! Who handed something in, as their course platform knows them.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    Moodle,
    Canvas,
    Blackboard,
    Brightspace,
    GitHub,
    Gradescope,
    /// A folder, archive or file for each student, or a sheet of the teacher's own making.
    None,
}

#[derive(Clone, Debug, Default)]
pub struct Student {
    /// Safe to print. Two students may share it.
    pub name: String,
    /// What the platform knows them by. No two students share it.
    pub id: String,
    /// A second id, since Gradescope's student ids are optional.
    pub email: Option<String>,
    pub is_late: bool,
    /// They uploaded it, but never submitted it.
    pub is_draft: bool,
    /// How many attempts the download holds. The last one counts.
    pub attempts: usize,
}

impl Student {
    /// What the report says beside the name, such as `late`.
    pub fn remark(&self) -> Option<String> {
        let late = self.is_late.then(|| "late".to_owned());
        let repeated = (self.attempts > 1).then(|| format!("last of {} attempts", self.attempts));
        let draft = self.is_draft.then(|| "draft".to_owned());
        late.into_iter().chain(draft).chain(repeated).reduce(|one, other| format!("{one}, {other}"))
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Moodle => "Moodle",
            Self::Canvas => "Canvas",
            Self::Blackboard => "Blackboard",
            Self::Brightspace => "Brightspace",
            Self::GitHub => "GitHub Classroom",
            Self::Gradescope => "Gradescope",
            Self::None => "no platform",
        })
    }
}
