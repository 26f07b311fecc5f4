//! Both boards, on both solvers, against exhaustive search that knows nothing of flows.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use crate::support::Sandbox;

/// Solves all the boards in one run of each solver. An answer is printed only if it passed its check.
fn assert_answers(boards: &[(String, i64)]) {
    let sandbox = Sandbox::new();
    let names: Vec<String> = (0..boards.len()).map(|number| number.to_string()).collect();
    names.iter().zip(boards).for_each(|(name, (board, _))| sandbox.write(name, board));
    for solver in ["auto", "classic"] {
        let args: Vec<&str> = ["solve", "--solver", solver]
            .into_iter()
            .chain(names.iter().map(String::as_str))
            .collect();
        let answers = sandbox.run(&args).exits(0).stdout;
        assert_eq!(answers.lines().count(), boards.len());
        for (answer, (board, expected)) in answers.lines().zip(boards) {
            assert_eq!(answer, expected.to_string(), "{solver} on\n{board}");
        }
    }
}

fn text(columns: usize, grids: &[&[u8]]) -> String {
    let rows = grids
        .iter()
        .flat_map(|grid| grid.chunks(columns))
        .map(|row| str::from_utf8(row).unwrap().to_owned() + "\n");
    format!("{} {columns}\n", grids[0].len() / columns) + &rows.collect::<String>()
}

/// Decides each square in turn: no tile's corner, or the corner of one of four tiles.
fn most_tiles(
    columns: usize,
    square: usize,
    free: u64,
    known: &mut HashMap<(usize, u64), i64>,
) -> i64 {
    if free >> square == 0 {
        return 0;
    }
    let (row, column) = (square / columns, square % columns);
    let free = free >> square.saturating_sub(columns) << square.saturating_sub(columns);
    if let Some(&most) = known.get(&(square, free)) {
        return most;
    }
    let mut most = most_tiles(columns, square + 1, free, known);
    for upright in [square.checked_sub(columns), Some(square + columns)].into_iter().flatten() {
        for across in
            [(column > 0).then(|| square - 1), (column + 1 < columns).then_some(square + 1)]
                .into_iter()
                .flatten()
        {
            let tile = 1 << square | 1 << upright | 1 << across;
            if (row + column) % 2 == 0 && free & tile == tile {
                most = most.max(1 + most_tiles(columns, square + 1, free & !tile, known));
            }
        }
    }
    known.insert((square, free), most);
    most
}

/// Plays every legal sequence of swaps, shortest first.
fn fewest_swaps(columns: usize, start: &[u8], goal: &[u8], limits: &[u8]) -> i64 {
    let touch = |a: usize, b: usize| {
        (a / columns).abs_diff(b / columns) <= 1 && (a % columns).abs_diff(b % columns) <= 1
    };
    let mut positions = HashSet::from([(start.to_vec(), limits.to_vec())]);
    let mut swaps = 0;
    while !positions.is_empty() {
        if positions.iter().any(|(pieces, _)| pieces == goal) {
            return swaps;
        }
        let mut next = HashSet::new();
        for (pieces, left) in &positions {
            for (a, b) in (0..start.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
                if touch(a, b) && pieces[a] != pieces[b] && left[a] > b'0' && left[b] > b'0' {
                    let (mut pieces, mut left) = (pieces.clone(), left.clone());
                    pieces.swap(a, b);
                    (left[a], left[b]) = (left[a] - 1, left[b] - 1);
                    next.insert((pieces, left));
                }
            }
        }
        (positions, swaps) = (next, swaps + 1);
    }
    -1
}

fn tiles_board(rng: &mut Rng, squares: usize) -> Vec<u8> {
    let taken = rng.u8(..45);
    (0..squares).map(|_| if rng.u8(..100) < taken { b'X' } else { b'.' }).collect()
}

fn swaps_board(
    rng: &mut Rng,
    squares: usize,
    limits: std::ops::RangeInclusive<u8>,
) -> [Vec<u8>; 3] {
    let black = rng.u8(10..60);
    let start: Vec<u8> =
        (0..squares).map(|_| if rng.u8(..100) < black { b'0' } else { b'1' }).collect();
    let mut goal = start.clone();
    rng.shuffle(&mut goal);
    goal[0] ^= u8::from(rng.u8(..20) == 0);
    [start, goal, (0..squares).map(|_| rng.u8(limits.clone())).collect()]
}

#[test]
fn tiles_equal_exhaustive_search() {
    let rng = &mut Rng::with_seed(1);
    let board = |_| {
        let (rows, columns) = (rng.usize(1..=7), rng.usize(1..=6));
        let squares = tiles_board(rng, rows * columns);
        let free =
            squares.iter().rev().fold(0, |free, &square| free << 1 | u64::from(square == b'.'));
        (text(columns, &[&squares]), most_tiles(columns, 0, free, &mut HashMap::new()))
    };
    assert_answers(&(0..3000).map(board).collect::<Vec<_>>());
}

#[test]
fn swaps_equal_exhaustive_search() {
    let rng = &mut Rng::with_seed(2);
    let board = |_| {
        let (rows, columns) =
            rng.choice([(1, 1), (1, 5), (7, 1), (2, 2), (2, 3), (4, 2), (3, 3)]).unwrap();
        let limits = b'0' + rng.u8(..2)..=if rows.min(columns) == 1 { b'6' } else { b'3' };
        let [start, goal, limits] = swaps_board(rng, rows * columns, limits);
        (text(columns, &[&start, &goal, &limits]), fewest_swaps(columns, &start, &goal, &limits))
    };
    let boards: Vec<_> = (0..3000).map(board).collect();
    assert!(boards.iter().filter(|(_, fewest)| *fewest == -1).count() > 300);
    assert!(boards.iter().filter(|(_, fewest)| *fewest > 2).count() > 200);
    assert_answers(&boards);
}

#[test]
fn the_grid_solvers_agree_with_the_classic_ones_at_contest_size() {
    let (rng, sandbox) = (&mut Rng::with_seed(3), Sandbox::new());
    let names: Vec<String> = (0..300).map(|number| number.to_string()).collect();
    for pair in names.chunks(2) {
        let (rows, columns) = (rng.usize(1..=47), rng.usize(1..=47));
        sandbox.write(&pair[0], text(columns, &[&tiles_board(rng, rows * columns)]));
        let (rows, columns, most) = (rng.usize(1..=20), rng.usize(1..=20), rng.u8(b'2'..=b'9'));
        let [start, goal, limits] = swaps_board(rng, rows * columns, b'1'..=most);
        sandbox.write(&pair[1], text(columns, &[&start, &goal, &limits]));
    }
    let [fast, classic] = ["auto", "classic"].map(|solver| {
        let args: Vec<&str> = ["solve", "--solver", solver]
            .into_iter()
            .chain(names.iter().map(String::as_str))
            .collect();
        sandbox.run(&args).exits(0).stdout
    });
    assert_eq!(fast, classic);
    assert_eq!(fast.lines().count(), names.len());
}

#[test]
fn equal_colour_counts_are_not_enough() {
    assert_answers(&[
        ("1 2\n01\n10\n03\n".into(), -1),
        ("1 3\n011\n110\n111\n".into(), -1),
        ("1 3\n011\n110\n121\n".into(), 2),
    ]);
}

#[test]
fn a_picture_shows_the_answer_or_says_that_the_board_is_too_large() {
    let sandbox = Sandbox::new();
    let picture = |board: &str| {
        sandbox.write("board", board);
        sandbox.run(&["solve", "--format", "svg", "board"]).exits(0).stdout
    };
    assert!(picture("2 2\n..\n.X\n").contains("<title>1 tile fits</title>"));
    assert!(picture("1 3\n011\n110\n121\n").contains("<title>2 swaps, and no fewer</title>"));
    assert!(picture("1 3\n011\n110\n111\n").contains("<title>Impossible</title>"));
    let large = picture(&text(200, &[&[b'.'; 200 * 200]]));
    assert!(large.contains("too large to draw") && large.len() < 1000, "{large}");
}
