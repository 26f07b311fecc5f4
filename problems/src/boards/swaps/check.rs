//! Checks an answer against the board itself: replays the swaps, and adds up the prices.

use super::model::{Prices, Swaps};
use crate::boards::grid::Square;
use crate::problem::AnswerTo;
use crate::problem::answer::{Outcome, needed, only};
use crate::text::counted;

/// A square's neighbours, as rows and columns from the one above it and to its left.
const AROUND: [(usize, usize); 8] =
    [(0, 0), (0, 1), (0, 2), (1, 0), (1, 2), (2, 0), (2, 1), (2, 2)];

pub fn check(board: &Swaps, answer: &AnswerTo<Swaps>) -> Result<(), String> {
    let prices = || needed(&answer.certificate.prices, "prices");
    let used: &[&str] = match (answer.outcome, answer.certificate.stuck) {
        (Outcome::Infeasible, Some(_)) => &[],
        (Outcome::Infeasible, None) => &["prices"],
        _ => &["swaps", "prices"],
    };
    only(
        used,
        &[
            ("swaps", answer.witness.swaps.is_some()),
            ("prices", answer.certificate.prices.is_some()),
        ],
    )?;
    match (answer.outcome, answer.certificate.stuck) {
        (Outcome::Optimal(value), None) => {
            let swaps = needed(&answer.witness.swaps, "swaps")?;
            if swaps.len() as i128 != value {
                return Err(format!("says {value}, but lists {}", counted(swaps.len(), "swap")));
            }
            replay(board, swaps)?;
            match lower_bound(board, prices()?, 1)? {
                bound if bound == value => Ok(()),
                bound => Err(format!("says {value}, but the prices prove only {bound}")),
            }
        }
        (Outcome::Infeasible, Some(square)) if board.is_stuck(board.size.index(square)?) => Ok(()),
        (Outcome::Infeasible, Some(square)) => Err(format!("square {square:?} is not stuck")),
        // Were swaps free, any sequence would cost nothing; so a positive bound means there is none.
        (Outcome::Infeasible, None) if lower_bound(board, prices()?, 0)? > 0 => Ok(()),
        (Outcome::Infeasible, None) => {
            Err("the prices do not prove that the goal is out of reach".to_owned())
        }
        (outcome, _) => Err(outcome.impossible()),
    }
}

fn replay(board: &Swaps, swaps: &[[Square; 2]]) -> Result<(), String> {
    let (mut pieces, mut left) = (board.start.clone(), board.limit.clone());
    for &[a, b] in swaps {
        let indices = [board.size.index(a)?, board.size.index(b)?];
        if a[0].abs_diff(b[0]).max(a[1].abs_diff(b[1])) != 1 {
            return Err(format!("squares {a:?} and {b:?} are not neighbours"));
        }
        for (square, index) in [a, b].into_iter().zip(indices) {
            let past_limit =
                || format!("square {square:?} is swapped past its limit of {}", board.limit[index]);
            left[index] = left[index].checked_sub(1).ok_or_else(past_limit)?;
        }
        pieces.swap(indices[0], indices[1]);
    }
    match pieces.iter().zip(&board.goal).position(|(piece, wanted)| piece != wanted) {
        Some(index) => {
            Err(format!("the swaps leave the wrong piece on square {:?}", board.size.square(index)))
        }
        None => Ok(()),
    }
}

/// The least that any sequence can cost, if a swap costs `step`.
fn lower_bound(board: &Swaps, prices: &Prices, step: i64) -> Result<i128, String> {
    let size = board.size;
    let is_whole = |grid: &[Vec<i64>]| {
        grid.len() == size.rows && grid.iter().all(|row| row.len() == size.columns)
    };
    if !is_whole(&prices.r#in) || !is_whole(&prices.out) {
        return Err("there are not two prices for each square".to_owned());
    }
    let mut bound = 0;
    for (row, (ins, outs)) in prices.r#in.iter().zip(&prices.out).enumerate() {
        let near = |row: usize| prices.r#in.get(row).map_or(&[][..], Vec::as_slice);
        let (above, below) = (near(row.wrapping_sub(1)), near(row + 1));
        for (column, (&entering, &leaving)) in ins.iter().zip(outs).enumerate() {
            let (square, most) = (row * size.columns + column, leaving.saturating_add(step));
            for (down, right) in AROUND {
                let line = [above, ins, below][down];
                if line.get((column + right).wrapping_sub(1)).is_some_and(|&price| price > most) {
                    let (from, to) = (size.square(square), [row + down, column + right]);
                    return Err(format!(
                        "the price rises by more than {step} from square {from:?} to {to:?}"
                    ));
                }
            }
            let (entering, leaving) = (i128::from(entering), i128::from(leaving));
            let surplus = board.surplus(square);
            bound += i128::from(surplus < 0) * entering - i128::from(surplus > 0) * leaving;
            bound -= i128::from(board.through(square)) * (leaving - entering).max(0);
        }
    }
    Ok(bound)
}
