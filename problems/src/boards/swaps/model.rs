//! A swaps board, and the parts of its answer.

use serde::{Deserialize, Serialize, Serializer};

use crate::boards::grid::{Size, Square};
use crate::text::list;

pub struct Swaps {
    pub size: Size,
    /// Whether each square holds a black piece.
    pub start: Vec<bool>,
    pub goal: Vec<bool>,
    pub limit: Vec<u8>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Witness {
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "given_list")]
    pub swaps: Option<Vec<[Square; 2]>>,
}

#[derive(Serialize, Deserialize)]
pub struct Certificate {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub prices: Option<Prices>,
    /// A square that must change but has the limit 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stuck: Option<Square>,
}

/// Two grids of numbers, row by row.
#[derive(Serialize, Deserialize)]
pub struct Prices {
    #[serde(serialize_with = "grid")]
    pub r#in: Vec<Vec<i64>>,
    #[serde(serialize_with = "grid")]
    pub out: Vec<Vec<i64>>,
}

fn given_list<S: Serializer>(swaps: &Option<Vec<[Square; 2]>>, out: S) -> Result<S::Ok, S::Error> {
    list(swaps.iter().flatten(), out)
}

fn grid<S: Serializer>(rows: &[Vec<i64>], out: S) -> Result<S::Ok, S::Error> {
    struct Row<'a>(&'a Vec<i64>);
    impl Serialize for Row<'_> {
        fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
            list(self.0, out)
        }
    }
    out.collect_seq(rows.iter().map(Row))
}

impl Swaps {
    /// 1 if the square loses a black piece, and −1 if it gains one.
    pub fn surplus(&self, square: usize) -> i8 {
        i8::from(self.start[square]) - i8::from(self.goal[square])
    }

    pub fn is_stuck(&self, square: usize) -> bool {
        self.surplus(square) != 0 && self.limit[square] == 0
    }

    /// How many pieces may pass over: each takes two swaps, and the square's own change takes one.
    pub fn through(&self, square: usize) -> u8 {
        self.limit[square].saturating_sub(self.surplus(square).unsigned_abs()) / 2
    }
}
