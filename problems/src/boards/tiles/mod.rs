//! tiles: place as many L-shaped tiles as possible, each with its corner on a black square.

mod classic;
mod picture;

use std::io;

use flow::{Solver, grid};
use serde::{Deserialize, Serialize};

use super::grid::{Grid, Size, Square};
use crate::limits::Limits;
use crate::problem::answer::{Answer, Outcome};
use crate::problem::output::Output;
use crate::problem::{AnswerTo, Dialect, Problem, Reading, Stop, posed};
use crate::text::{Lines, Reader, counted, list};

pub struct Tiles {
    size: Size,
    free: Vec<bool>,
}

#[derive(Serialize, Deserialize)]
pub struct Witness {
    /// Each tile's corner, then its arms.
    #[serde(serialize_with = "list")]
    tiles: Vec<[Square; 3]>,
}

#[derive(Serialize, Deserialize)]
pub struct Certificate {
    /// Every possible tile covers one of these, so no more tiles fit than there are blockers.
    #[serde(serialize_with = "list")]
    blockers: Vec<Square>,
}

pub fn is_mark(byte: u8) -> bool {
    matches!(byte, b'.' | b'X' | b'x')
}

pub fn resembles(mut row: Reader) -> bool {
    let letters = std::iter::from_fn(|| row.letter());
    // Marks count for the board and digits against it, so that `0.5` is no row but `.0.` is a bad one.
    let vote = |letter: char| {
        i64::from(u8::try_from(letter).is_ok_and(is_mark)) - i64::from(letter.is_ascii_digit())
    };
    letters.map(vote).sum::<i64>() > 0
}

pub fn read(reader: &mut Reader, limits: &Limits) -> Reading {
    let size = Size::read(reader, limits.tiles_squares, "tiles_squares")?;
    let grid = Grid { name: "board", marks: "`.` (free) or `X` (taken)" };
    let free = size.read_grid(reader, &grid, is_mark, |mark| mark == b'.')?;
    reader.end_file(counted(size.rows, "row"))?;
    Ok(posed(Tiles { size, free }, Count))
}

impl Problem for Tiles {
    type Witness = Witness;
    type Certificate = Certificate;

    fn memory(&self) -> u64 {
        32 * self.free.len() as u64
    }

    fn result_size(&self) -> u64 {
        2 * self.free.len() as u64
    }

    fn solve(&self, solver: &mut Solver, stop: Stop) -> Result<AnswerTo<Self>, flow::Error> {
        let packing = if solver.is_classic() {
            classic::pack(self.size, &self.free, solver, stop)?
        } else {
            grid::pack_tiles(solver, self.size.columns, &self.free, stop)?
        };
        let square = |index: u32| self.size.square(index as usize);
        Ok(Answer {
            outcome: Outcome::Optimal(packing.tiles.len() as i128),
            witness: Witness {
                tiles: packing.tiles.into_iter().map(|tile| tile.map(square)).collect(),
            },
            certificate: Certificate {
                blockers: packing.blockers.into_iter().map(square).collect(),
            },
        })
    }

    fn check(&self, answer: &AnswerTo<Self>) -> Result<(), String> {
        let Outcome::Optimal(value) = answer.outcome else {
            return Err(answer.outcome.impossible());
        };
        let (tiles, blockers) = (&answer.witness.tiles, &answer.certificate.blockers);
        for (count, noun) in [(tiles.len(), "tile"), (blockers.len(), "blocker")] {
            if count as i128 != value {
                return Err(format!("says {value}, but lists {}", counted(count, noun)));
            }
        }
        self.check_tiles(tiles)?;
        self.check_blockers(blockers)
    }

    fn picture(&self, answer: &AnswerTo<Self>) -> String {
        picture::draw(self.size, &self.free, &answer.witness.tiles, &answer.certificate.blockers)
    }
}

/// The judge wants the count alone.
struct Count;

impl Dialect<Tiles> for Count {
    fn write(&self, _: &Tiles, answer: &AnswerTo<Tiles>, out: &mut Lines) -> io::Result<()> {
        out.numbers(answer.outcome.value())
    }

    fn judge(
        &self,
        _: &Tiles,
        answer: &AnswerTo<Tiles>,
        output: &mut Output,
    ) -> Result<(), String> {
        let most = answer.witness.tiles.len() as i128;
        output.value("the number of tiles", most, |said| {
            let only = if said > most && most > 0 { "only " } else { "" };
            format!("{only}{} {}", counted(most, "tile"), if most == 1 { "fits" } else { "fit" })
        })
    }
}

impl Tiles {
    fn check_tiles(&self, tiles: &[[Square; 3]]) -> Result<(), String> {
        let mut free = self.free.clone();
        for tile in tiles {
            for square in tile {
                if !std::mem::take(&mut free[self.size.index(*square)?]) {
                    return Err(format!("square {square:?} is taken, or is under two tiles"));
                }
            }
            let [corner, arms @ ..] = tile;
            let reach = arms.map(|arm| (arm[0].abs_diff(corner[0]), arm[1].abs_diff(corner[1])));
            if !matches!(reach, [(1, 0), (0, 1)] | [(0, 1), (1, 0)]) {
                return Err(format!("the tile {tile:?} is not an L with its corner first"));
            }
            if (corner[0] + corner[1]) % 2 == 1 {
                return Err(format!("the tile at {corner:?} has its corner on a white square"));
            }
        }
        Ok(())
    }

    fn check_blockers(&self, blockers: &[Square]) -> Result<(), String> {
        let mut open = self.free.clone();
        for &blocker in blockers {
            open[self.size.index(blocker)?] = false;
        }
        let columns = self.size.columns;
        let row_at = |row: usize| open.chunks_exact(columns).nth(row).unwrap_or_default();
        let is_open = |row: &[bool], column: usize| row.get(column) == Some(&true);
        for row in 0..self.size.rows {
            let [above, here, below] = [row.wrapping_sub(1), row, row + 1].map(row_at);
            for column in (row % 2..columns).step_by(2) {
                let upright = is_open(above, column) | is_open(below, column);
                let across = is_open(here, column.wrapping_sub(1)) | is_open(here, column + 1);
                if here[column] & upright & across {
                    return Err(format!(
                        "a tile at [{}, {}] would miss every blocker",
                        row + 1,
                        column + 1
                    ));
                }
            }
        }
        Ok(())
    }
}
