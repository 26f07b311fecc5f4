//! The kinds of problem: each one's name, example and reader.

mod judges;
mod kind;
mod recognise;

use std::path::Path;

use serde::{Deserialize, Deserializer, de};

use self::judges::JUDGES;
pub use self::kind::Kind;
use self::kind::Syntax;
pub use self::recognise::{Likeness, Naming, Read, admit_header, read};
use crate::boards::{swaps, tiles};
use crate::dimacs;
use crate::problem::answer;
use crate::text::quoted;

/// The kind of a file that a `[format]` section describes. No folder is named after it.
pub static CUSTOM: Kind =
    Kind { name: "custom", about: "a course's own format", example: "", syntax: Syntax::Custom };

/// The kind of a spreadsheet. No folder is named after it.
pub static TABLE: Kind = Kind {
    name: "table",
    about: "a flow problem in a spreadsheet, with names and decimals",
    example: "from,to,capacity\nOslo,Lillehammer,4.5\nOslo,Geilo,2\nLillehammer,Geilo,3\nLillehammer,Bergen,1\nGeilo,Bergen,6\n",
    syntax: Syntax::Table,
};

static OWN: [Kind; 5] = [
    Kind {
        name: "tiles",
        about: "the most L-shaped tiles on a board (Baekjoon 12961)",
        example: "3 4\n....\n.X..\n...X\n",
        syntax: Syntax::Board {
            resembles: tiles::resembles,
            is_mark: tiles::is_mark,
            is_meant: |_| true,
            read: tiles::read,
        },
    },
    Kind {
        name: "swaps",
        about: "the fewest swaps from one board to another (Luogu P3159)",
        example: "2 3\n011\n111\n111\n110\n123\n341\n",
        syntax: Syntax::Board {
            resembles: swaps::resembles,
            is_mark: |byte| byte.is_ascii_digit(),
            is_meant: swaps::is_meant,
            read: swaps::read,
        },
    },
    Kind {
        name: "dimacs-max",
        about: "maximum flow, in DIMACS format",
        example: "p max 4 5\nn 1 s\nn 4 t\na 1 2 4\na 1 3 2\na 2 3 3\na 2 4 1\na 3 4 6\n",
        syntax: Syntax::Dimacs(dimacs::read_max),
    },
    Kind {
        name: "dimacs-min",
        about: "minimum-cost flow, in DIMACS format",
        example: "p min 3 3\nn 1 4\nn 3 -4\na 1 2 0 3 1\na 2 3 0 5 1\na 1 3 0 -1 10\n",
        syntax: Syntax::Dimacs(dimacs::read_min),
    },
    Kind {
        name: "dimacs-asn",
        about: "assignment, in DIMACS format",
        example: "p asn 4 4\nn 1\nn 2\na 1 3 4\na 1 4 1\na 2 3 2\na 2 4 6\n",
        syntax: Syntax::Dimacs(dimacs::read_asn),
    },
];

pub fn all() -> impl Iterator<Item = &'static Kind> + Clone {
    OWN.iter().chain(&JUDGES)
}

pub fn named(name: &str) -> Option<&'static Kind> {
    all().find(|kind| kind.name.eq_ignore_ascii_case(name))
}

pub fn parse_name(name: &str) -> Result<&'static Kind, String> {
    named(name)
        .or([&CUSTOM, &TABLE].into_iter().find(|kind| kind.name == name))
        .ok_or_else(|| format!("no kind is named {}; the kinds are {}", quoted(name), list(all())))
}

/// The kind that the nearest of a file's folders is named after.
pub fn named_by_folder(file: &Path) -> Option<&'static Kind> {
    file.parent()?.iter().rev().find_map(|folder| named(folder.to_str()?))
}

/// The kind that a result file says it is for.
pub fn kind_of_result(json: &str) -> Result<&'static Kind, String> {
    parse_name(&answer::kind_of_result(json)?)
}

fn list(kinds: impl IntoIterator<Item = &'static Kind>) -> String {
    kinds.into_iter().map(|kind| kind.name).collect::<Vec<_>>().join(", ")
}

impl<'de> Deserialize<'de> for &'static Kind {
    fn deserialize<D: Deserializer<'de>>(source: D) -> Result<Self, D::Error> {
        parse_name(&String::deserialize(source)?).map_err(de::Error::custom)
    }
}
