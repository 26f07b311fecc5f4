//! Turns a cheapest flow of pieces into swaps that can really be played, one for each step.

use flow::grid::{KING_STEPS, Moves};

use super::model::Swaps;
use crate::boards::grid::Square;

pub fn play(board: &Swaps, mut moves: Moves) -> Vec<[Square; 2]> {
    let mut is_black = board.start.clone();
    let mut swaps =
        Vec::with_capacity(moves.as_flattened().iter().map(|&count| usize::from(count)).sum());
    let mut path: Vec<(usize, Square)> = Vec::new();
    for first in (0..board.size.squares()).filter(|&square| board.surplus(square) > 0) {
        // Follow the flow to a square that still wants a piece. A cheapest flow has no cycles.
        let (mut index, mut square) = (first, board.size.square(first));
        path.push((index, square));
        while (is_black[index] || !board.goal[index])
            && let way @ ..8 = u64::from_le_bytes(moves[index]).trailing_zeros() as usize / 8
        {
            moves[index][way] -= 1;
            let (down, right) = KING_STEPS[way];
            index = index.wrapping_add_signed(down * board.size.columns as isize + right);
            square = [
                square[0].wrapping_add_signed(down as i32),
                square[1].wrapping_add_signed(right as i32),
            ];
            path.push((index, square));
        }
        // The black piece nearest the end goes first, then the one behind it takes its place.
        while let Some(piece) =
            path[..path.len() - 1].iter().rposition(|&(index, _)| is_black[index])
        {
            swaps.extend(path[piece..].windows(2).map(|step| [step[0].1, step[1].1]));
            path.truncate(piece + 1);
        }
        (is_black[first], is_black[index]) = (false, true);
        path.clear();
    }
    swaps
}
