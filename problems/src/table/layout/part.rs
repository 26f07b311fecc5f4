//! What one table gives to a problem: arcs, amounts at nodes, or both.

use std::collections::HashSet;

use super::grid::{Column, Grid};
use crate::refusal::Refusal;
use crate::table::cells::{At, Relation};

#[derive(Clone, Debug)]
pub struct Part {
    pub grid: Grid,
    pub links: Option<Links>,
    pub amounts: Vec<Amounts>,
    /// Its own words show that it belongs to a flow problem. Otherwise only a companion can.
    pub is_sure: bool,
    /// The settings name its range.
    pub is_ranged: bool,
    /// Why no problem that uses this table can be read. It is still grouped with its companions.
    pub trouble: Option<Refusal>,
    /// A table of nodes with spare columns is this matrix instead, if those columns are nodes too.
    pub as_matrix: Option<Box<Part>>,
}

#[derive(Clone, Debug)]
pub struct Links {
    pub shape: Shape,
    /// What the numbers in [`Measures::cost`] are, if there are any.
    pub sense: Option<Sense>,
    pub sides: Sides,
    /// What the two ends are called, such as `Worker` and `Shift`.
    pub ends: [String; 2],
}

#[derive(Clone, Debug)]
pub enum Shape {
    List {
        ends: Ends,
        measures: Box<Measures>,
    },
    Matrix(Matrix),
    /// A row for each person, with a column for each of their choices in order.
    Choices {
        person: u32,
        choices: Vec<u32>,
        /// What parts the choices that share a cell.
        separator: Option<char>,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Ends {
    Apart([u32; 2]),
    /// As `s->a`.
    Together(u32),
}

#[derive(Clone, Debug, Default)]
pub struct Measures {
    pub capacity: Option<Column>,
    pub lower: Option<Column>,
    pub cost: Option<Column>,
    /// These are added to it.
    pub more_costs: Vec<Column>,
    /// A column of yes and no, under a two-way or one-way heading.
    pub direction: Option<Column>,
    /// Whether each pair of an assignment may be used, as yes or no.
    pub allowed: Option<Column>,
    /// Numbers that may be the capacity or the cost, as the question needs.
    pub open: Option<Column>,
}

#[derive(Clone, Debug)]
pub struct Matrix {
    pub rows: Vec<u32>,
    pub columns: Vec<u32>,
    /// The column of the rows' names. The columns' names are in the header.
    pub names: Option<u32>,
    pub holds: Holds,
    /// The rows have no names, and are the same nodes as the columns.
    pub is_one_set: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Holds {
    Costs,
    Capacities,
    /// Marks on the pairs that are allowed.
    Marks,
    /// A solver's variables, which are no part of the problem.
    Decisions,
    Demands,
    /// Costs, unless another matrix of the same names has those.
    Unsaid,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sense {
    /// Money, which other costs may be added to.
    Cost,
    /// Distance, time or rank.
    Minimize,
    Maximize,
    /// The heading, which could mean either.
    Unsaid(String),
}

/// What the headings say of the nodes at the two ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sides {
    /// One set of nodes, as under `from` and `to`.
    Network,
    /// Two kinds of site, as under `Plant` and `Shop`.
    Sites,
    /// People and what they are given.
    Parties,
    Unsaid,
}

/// A row or column of numbers that each belong to a node.
#[derive(Clone, Debug)]
pub struct Amounts {
    pub title: String,
    pub role: Role,
    /// As in `max demand`. A row of a solver's constraints has its own.
    pub relation: Option<Relation>,
    /// The end of the arcs that the nodes are at, if the layout shows it: 0 for from, 1 for to.
    pub end: Option<usize>,
    /// The same node comes again on each of its arcs.
    pub repeats: bool,
    /// Each row is an order, and a node may have several.
    pub adds_up: bool,
    pub strip: Strip,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Supply,
    Demand,
    Balance,
    /// A supply, a number of places or a limit on what passes through, by where the node stands.
    Limit,
    /// The cost of each unit that starts at the node, or passes through it.
    Cost,
    /// Supply or demand, as this other column of the same row says.
    Typed(u32),
    Unknown,
}

#[derive(Clone, Debug)]
pub struct Strip {
    pub runs_down: bool,
    /// The rows of a strip that runs down, or the columns of one that runs across.
    pub along: Vec<u32>,
    pub values: u32,
    /// Where the names may be. With none, the numbers follow the order of a matrix.
    pub names: Vec<u32>,
    pub relations: Option<u32>,
}

impl Matrix {
    pub fn cells<'g>(&'g self, grid: &'g Grid) -> impl Iterator<Item = &'g str> {
        let row = move |&row| self.columns.iter().map(move |&column| grid.sheet.cell(row, column));
        self.rows.iter().flat_map(row)
    }
}

impl Amounts {
    pub fn new(title: &str, role: Role, strip: Strip) -> Self {
        let title = title.to_owned();
        Self { title, role, relation: None, end: None, repeats: false, adds_up: false, strip }
    }
}

impl Role {
    /// Whether it says that goods start or end at the nodes.
    pub fn is_goods(self) -> bool {
        matches!(self, Self::Supply | Self::Demand | Self::Balance | Self::Typed(_))
    }

    /// Its key under `columns` in the settings.
    pub fn key(self) -> &'static str {
        match self {
            Self::Supply => "supply",
            Self::Demand => "demand",
            Self::Limit => "capacity",
            Self::Cost => "cost",
            Self::Balance | Self::Typed(_) | Self::Unknown => "balance",
        }
    }
}

impl Strip {
    pub fn down(rows: &[u32], values: u32, names: Vec<u32>) -> Self {
        Self { runs_down: true, along: rows.to_vec(), values, names, relations: None }
    }

    /// The cells of one of its lines.
    pub fn cells<'g>(&'g self, grid: &'g Grid, line: u32) -> impl Iterator<Item = (&'g str, At)> {
        self.along.iter().map(move |&along| self.at(along, line)).map(|at| {
            match grid.header.filter(|&row| row == at.row).and_then(|_| grid.column(at.column)) {
                // It may have been joined to the words above it.
                Some(column) => (&*column.title, at),
                None => (grid.sheet.text_at(at), at),
            }
        })
    }

    pub fn at(&self, along: u32, across: u32) -> At {
        let (row, column) = if self.runs_down { (along, across) } else { (across, along) };
        At { row, column }
    }
}

impl Part {
    pub fn idle(grid: Grid) -> Self {
        Self {
            grid,
            links: None,
            amounts: Vec::new(),
            is_sure: false,
            is_ranged: false,
            trouble: None,
            as_matrix: None,
        }
    }

    pub fn shape(&self) -> Option<&Shape> {
        self.links.as_ref().map(|links| &links.shape)
    }

    pub fn matrix(&self) -> Option<&Matrix> {
        match self.shape()? {
            Shape::Matrix(matrix) => Some(matrix),
            _ => None,
        }
    }

    pub fn measures(&self) -> Option<&Measures> {
        match self.shape()? {
            Shape::List { measures, .. } => Some(measures),
            _ => None,
        }
    }

    /// The columns that hold the ends and the numbers of its links.
    pub fn link_columns(&self, with_costs: bool) -> HashSet<u32> {
        let mut used = HashSet::new();
        match self.shape() {
            Some(Shape::List { ends, measures }) => {
                let Measures { capacity, lower, cost, more_costs, direction, allowed, .. } =
                    &**measures;
                let costs = cost.iter().chain(more_costs).filter(|_| with_costs);
                let columns =
                    [capacity, lower, direction, allowed].into_iter().flatten().chain(costs);
                used.extend(columns.map(|it| it.index).chain(ends.columns()));
            }
            Some(Shape::Matrix(matrix)) => used.extend(matrix.columns.iter().chain(&matrix.names)),
            Some(Shape::Choices { person, choices, .. }) => {
                used.extend(choices.iter().chain([person]))
            }
            None => {}
        }
        used
    }

    /// The columns that hold any of its names or numbers, whatever is asked.
    pub fn used_columns(&self) -> HashSet<u32> {
        let mut used = self.link_columns(true);
        used.extend(self.measures().and_then(|it| Some(it.open.as_ref()?.index)));
        for Amounts { strip, .. } in &self.amounts {
            match strip.runs_down {
                true => used.extend(strip.names.iter().take(1).chain([&strip.values])),
                false => used.extend(&strip.along),
            }
        }
        used
    }

    pub fn has_capacities(&self) -> bool {
        self.measures().is_some_and(|measures| measures.capacity.is_some())
            || self.matrix().is_some_and(|matrix| matrix.holds == Holds::Capacities)
    }

    pub fn has_costs(&self) -> bool {
        self.links.as_ref().is_some_and(|links| links.sense.is_some())
    }

    pub fn is_pairing(&self) -> bool {
        self.links.as_ref().is_some_and(|links| links.sides == Sides::Parties)
            || self.matrix().is_some_and(|matrix| matrix.holds == Holds::Marks)
    }

    pub fn is_idle(&self) -> bool {
        self.links.is_none() && self.amounts.is_empty()
    }

    /// Keeps the first reason that it is given.
    pub fn object(&mut self, reason: Refusal) {
        self.trouble.get_or_insert(reason);
    }
}
