//! The shell command that rewrites a wrong answer file.

use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use problems::{kinds, text};

use super::{Report, Row};
use crate::cases::form::Form;
use crate::class::labels::ANSWERS;
use crate::verdict::Verdict;

impl Report {
    /// For a shell in which the suite's folder is `folder`.
    pub(super) fn repair(&self, row: &Row, column: usize, folder: &Path) -> Option<String> {
        // `flowd solve` may not find the settings that these two are read by.
        let kind = row.kind().filter(|&kind| *kind != kinds::CUSTOM && *kind != kinds::TABLE)?;
        let is_wrong_answer =
            self.submissions[column].name == ANSWERS && row.marks[column].verdict == Verdict::Wrong;
        let answer = row.answer.as_ref().filter(|_| is_wrong_answer && self.doubt.is_none())?;
        let is_packed = answer.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("gz"));
        let (flag, filter) = match row.form.unwrap_or_default() {
            Form::Number => (" --format value", ""),
            Form::ValueLine => ("", " | head -n 1"),
            Form::Full => ("", ""),
        };
        Some(format!(
            "flowd solve --kind {}{flag} {}{filter}{} > {}",
            kind.name,
            shell_word(&folder.join(&row.case)),
            if is_packed { " | gzip" } else { "" },
            shell_word(&folder.join(answer)),
        ))
    }
}

/// One word that is both safe to print and safe to paste.
fn shell_word(path: &Path) -> String {
    let is_like_flag = path.as_os_str().as_bytes().starts_with(b"-");
    let path = Path::new(if is_like_flag { "." } else { "" }).join(path);
    let plain = path.to_str().filter(|&name| name == text::printable(name));
    if let Some(Ok(word)) = plain.map(shlex::try_quote) {
        return word.into();
    }
    let octal: String = path.as_os_str().as_bytes().iter().map(|b| format!("\\{b:03o}")).collect();
    format!("\"$(printf '{octal}')\"")
}
