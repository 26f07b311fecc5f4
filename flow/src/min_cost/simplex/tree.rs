//! The spanning tree of the network simplex method, with the flow on its arcs.
//!
//! Nodes know only their parents. Depths or subtree sizes would show where two paths meet, but every
//! pivot would have to pay for them, and most pivots move no flow and need not see their whole cycle.

use crate::int::{Int, NONE};

/// The sides of a cycle. Flow runs down from the apex to the entering arc, and then up again.
const FALLING: usize = 0;
const RISING: usize = 1;

/// The arc between a node and its parent.
#[derive(Clone, Copy)]
pub(super) struct Branch<A> {
    /// Its number among the tree's arcs.
    pub edge: u32,
    /// The room towards the parent, and away from it.
    pub up: A,
    pub down: A,
}

#[derive(Clone, Copy)]
struct Node<A> {
    parent: u32,
    /// When a climb last passed it.
    mark: u32,
    branch: Branch<A>,
}

/// The branch that blocks a cycle: on which side, and how many steps above the entering arc.
#[derive(Clone, Copy)]
pub(super) struct Blocking {
    side: usize,
    height: usize,
}

/// Nodes are stored by *place*, so that paths can be laid out in order.
pub(super) struct Tree<A> {
    nodes: Vec<Node<A>>,
    node_at: Vec<u32>,
    place_of: Vec<u32>,
    /// The places of the entering arc's start and end.
    ends: [u32; 2],
    /// By height and side: the place that was climbed, and its branch's room along the cycle.
    climbed: Vec<[(u32, A); 2]>,
    /// How many places of each side lie below the apex.
    heights: [usize; 2],
    /// Steps taken since the last renumbering, which are above every mark.
    walked: u32,
}

impl<A: Int> Tree<A> {
    /// Takes each node's parent and branch.
    pub fn new(branches: Vec<(u32, Branch<A>)>) -> Self {
        let node = |(parent, branch)| Node { parent, mark: 0, branch };
        let nodes = Vec::from_iter(branches.into_iter().map(node));
        let in_order = Vec::from_iter(0..nodes.len() as u32);
        let (ends, heights) = Default::default();
        let climbed = vec![Default::default(); nodes.len() + 1];
        let (node_at, place_of) = (in_order.clone(), in_order);
        Self { nodes, node_at, place_of, ends, climbed, heights, walked: 1 }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn walked(&self) -> usize {
        self.walked as usize
    }

    /// Each branch, with its node and that node's parent.
    pub fn branches(&self) -> impl Iterator<Item = ([u32; 2], Branch<A>)> {
        let nodes = self.nodes.iter().zip(&self.node_at).filter(|(node, _)| node.parent != NONE);
        nodes.map(|(node, &name)| ([name, self.node_at[node.parent as usize]], node.branch))
    }

    /// The branch that blocks, and its node.
    pub fn leaving(&self, Blocking { side, height }: Blocking) -> (u32, Branch<A>) {
        let place = self.climbed[height][side].0 as usize;
        (self.node_at[place], self.nodes[place].branch)
    }

    /// Finds the cycle that an arc between `ends` closes, by climbing from both in step until one meets
    /// the other's marks. For `haste` steps, it stops instead at a branch above the start that has no
    /// room. That one blocks the cycle, unless it lies above the apex.
    #[inline(always)]
    pub fn climb(&mut self, ends: [u32; 2], haste: usize) -> Option<Blocking> {
        self.ends = ends.map(|node| self.place_of[node as usize]);
        let (nodes, first_mark) = (self.nodes.as_mut_slice(), self.walked);
        let (mut places, mut mark, mut blocking) = (self.ends, first_mark, None);
        'climb: for (height, climbed) in self.climbed.iter_mut().enumerate() {
            for side in [FALLING, RISING] {
                let Some(node) = nodes.get_mut(places[side] as usize) else { continue };
                if node.mark >= first_mark {
                    self.heights[side] = height;
                    self.heights[1 - side] = (node.mark - first_mark) as usize;
                    break 'climb;
                }
                node.mark = mark;
                let room = if side == FALLING { node.branch.down } else { node.branch.up };
                climbed[side] = (std::mem::replace(&mut places[side], node.parent), room);
                if side == FALLING && room == A::ZERO && height < haste {
                    blocking = Some(Blocking { side, height });
                    break 'climb;
                }
            }
            mark += 1;
        }
        self.walked += 2 * (mark - first_mark + 1);
        blocking
    }

    /// Pushes all that fits round the cycle, whose entering arc has `room`. Returns the amount, and the
    /// branch that blocks unless that arc does. Of several it takes the last after the apex, which
    /// keeps room from every node up to the root.
    #[inline(always)]
    pub fn push(&mut self, room: A) -> (A, Option<Blocking>) {
        let nodes = self.nodes.as_mut_slice();
        let [falling, rising] = [FALLING, RISING]
            .map(|side| self.climbed[..self.heights[side]].iter().map(move |pair| pair[side]));
        let rooms = falling.clone().chain(rising.clone()).map(|(_, room)| room);
        let amount = rooms.fold(room, A::min);
        let mut blocking = None;
        for (height, (place, down)) in falling.enumerate().rev() {
            let branch = &mut nodes[place as usize].branch;
            (branch.up, branch.down) = (branch.up + amount, down - amount);
            if down == amount && amount < room {
                blocking = Some(Blocking { side: FALLING, height });
            }
        }
        for (height, (place, up)) in rising.enumerate() {
            let branch = &mut nodes[place as usize].branch;
            (branch.up, branch.down) = (up - amount, branch.down + amount);
            if up == amount {
                blocking = Some(Blocking { side: RISING, height });
            }
        }
        (amount, blocking)
    }

    /// Drops the blocking branch, and hangs what was below it from the entering arc, which now has the
    /// room `ahead` and `behind`. That reverses the *stem* between the two.
    #[inline(always)]
    pub fn exchange(&mut self, blocking: Blocking, ahead: A, behind: A) {
        let (Blocking { side, height }, edge) = (blocking, self.leaving(blocking).1.edge);
        let (up, down) = if side == FALLING { (ahead, behind) } else { (behind, ahead) };
        let (mut parent, mut branch) = (self.ends[1 - side], Branch { edge, up, down });
        for (place, _) in self.climbed[..=height].iter().map(|pair| pair[side]) {
            let node = &mut self.nodes[place as usize];
            let Branch { edge, up, down } = std::mem::replace(&mut node.branch, branch);
            node.parent = parent;
            (parent, branch) = (place, Branch { edge, up: down, down: up });
        }
    }

    /// Puts the nodes in preorder with the largest subtrees first, so that most paths read memory in
    /// order. Each edge takes its node's place as its number, and this returns their old numbers.
    pub fn renumber(&mut self) -> Vec<u32> {
        let (order, size) = self.children_first();
        let mut new_place = vec![0; order.len()];
        let mut next_free = vec![1; order.len()];
        for &place in order.iter().rev().skip(1) {
            let (place, parent) = (place as usize, self.nodes[place as usize].parent as usize);
            new_place[place] = next_free[parent];
            next_free[parent] += size[place];
            next_free[place] = new_place[place] + 1;
        }
        let mut nodes = self.nodes.clone();
        for (place, node) in self.nodes.iter().enumerate() {
            let parent = new_place.get(node.parent as usize).copied().unwrap_or(NONE);
            nodes[new_place[place] as usize] = Node { parent, mark: 0, ..*node };
        }
        for (node, place) in (0..).zip(&mut self.place_of) {
            *place = new_place[*place as usize];
            self.node_at[*place as usize] = node;
        }
        (self.nodes, self.walked) = (nodes, 1);
        let edges = (0..).zip(&mut self.nodes);
        edges.map(|(place, node)| std::mem::replace(&mut node.branch.edge, place)).collect()
    }

    /// The places by the height of their subtrees, and the size of each one's subtree.
    fn children_first(&self) -> (Vec<u32>, Vec<u32>) {
        let mut waiting = vec![0_u32; self.len()];
        let parents = self.nodes.iter().map(|node| node.parent).filter(|&parent| parent != NONE);
        parents.for_each(|parent| waiting[parent as usize] += 1);
        let mut order =
            Vec::from_iter((0..self.len() as u32).filter(|&place| waiting[place as usize] == 0));
        let mut size = vec![1; self.len()];
        for next in 0..self.len() - 1 {
            let place = order[next] as usize;
            let parent = self.nodes[place].parent as usize;
            size[parent] += size[place];
            waiting[parent] -= 1;
            if waiting[parent] == 0 {
                order.push(parent as u32);
            }
        }
        (order, size)
    }
}
