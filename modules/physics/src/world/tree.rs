//! A tree of boxes that can be moved one at a time.

use samestep_core::math::Box3;

use crate::geometry::narrow::V;

const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
struct Node {
    bounds: Box3,
    parent: u32,
    /// A leaf has `NONE` and its key.
    children: [u32; 2],
}

/// Its shape depends on its history, so the order of what it finds must not be used.
#[derive(Default)]
pub(super) struct Tree {
    nodes: Vec<Node>,
    root: Option<u32>,
    free: Vec<u32>,
    /// The node of each key.
    leaves: Vec<u32>,
}

fn union(a: Box3, b: Box3) -> Box3 {
    Box3::new(a.low.component_min(b.low), a.high.component_max(b.high))
}

fn edge_sum(bounds: Box3) -> i64 {
    let size = V::from(bounds.high - bounds.low).map(|side| side >> 2);
    size.x + size.y + size.z
}

impl Tree {
    /// Replaces all that it holds.
    pub(super) fn rebuild(&mut self, boxes: &mut [(u32, Box3)]) {
        self.nodes.clear();
        self.free.clear();
        self.leaves.fill(NONE);
        self.root = (!boxes.is_empty()).then(|| self.build(boxes));
    }

    fn build(&mut self, boxes: &mut [(u32, Box3)]) -> u32 {
        if let [(key, bounds)] = *boxes {
            return self.add_leaf(key, bounds);
        }
        let middle =
            |bounds: Box3| V::from(bounds.low).zip(bounds.high.into(), |a, b| a / 2 + b / 2);
        let (mut low, mut high) = (V::splat(i64::MAX), V::splat(i64::MIN));
        for at in boxes.iter().map(|it| middle(it.1)) {
            (low, high) = (low.zip(at, i64::min), high.zip(at, i64::max));
        }
        let spread = high.zip(low, i64::saturating_sub).to_array();
        let (axis, half) = ((0..3).max_by_key(|&it| spread[it]).unwrap_or(0), boxes.len() / 2);
        boxes.select_nth_unstable_by_key(half, |it| middle(it.1).to_array()[axis]);
        let (first, second) = boxes.split_at_mut(half);
        let children = [self.build(first), self.build(second)];
        self.add_branch(children)
    }

    fn add(&mut self, node: Node) -> u32 {
        let at = self.free.pop().unwrap_or(self.nodes.len() as u32);
        match self.nodes.get_mut(at as usize) {
            Some(unused) => *unused = node,
            None => self.nodes.push(node),
        }
        at
    }

    fn add_leaf(&mut self, key: u32, bounds: Box3) -> u32 {
        let leaf = self.add(Node { bounds, parent: NONE, children: [NONE, key] });
        self.leaves.resize(self.leaves.len().max(key as usize + 1), NONE);
        self.leaves[key as usize] = leaf;
        leaf
    }

    fn add_branch(&mut self, children: [u32; 2]) -> u32 {
        let branch = self.add(Node { bounds: self.around(children), parent: NONE, children });
        children.into_iter().for_each(|child| self.nodes[child as usize].parent = branch);
        branch
    }

    fn around(&self, [a, b]: [u32; 2]) -> Box3 {
        union(self.nodes[a as usize].bounds, self.nodes[b as usize].bounds)
    }

    /// Makes `new` the child of `parent` in place of `old`, and fits the boxes above it.
    fn replace(&mut self, mut parent: u32, old: u32, new: u32) {
        self.nodes[new as usize].parent = parent;
        match self.nodes.get_mut(parent as usize) {
            Some(Node { children, .. }) => children[usize::from(children[1] == old)] = new,
            None => self.root = Some(new),
        }
        while let Some(&node) = self.nodes.get(parent as usize) {
            let bounds = self.around(node.children);
            if bounds == node.bounds {
                break;
            }
            (self.nodes[parent as usize].bounds, parent) = (bounds, node.parent);
        }
    }

    pub(super) fn remove(&mut self, key: u32) {
        let leaf = self.leaves.get_mut(key as usize).map_or(NONE, |it| std::mem::replace(it, NONE));
        let Some(&Node { parent, .. }) = self.nodes.get(leaf as usize) else { return };
        self.free.push(leaf);
        match self.nodes.get(parent as usize) {
            Some(&Node { parent: above, children, .. }) => {
                self.free.push(parent);
                self.replace(above, parent, children[usize::from(children[0] == leaf)]);
            }
            None => self.root = None,
        }
    }

    /// Adds a box whose key it lacks. Returns how deep it has gone.
    pub(super) fn insert(&mut self, key: u32, bounds: Box3) -> usize {
        let (leaf, mut depth) = (self.add_leaf(key, bounds), 0);
        let mut beside = *self.root.get_or_insert(leaf);
        while let Node { children, .. } = self.nodes[beside as usize]
            && children[0] != NONE
        {
            let cost = |child: u32| {
                let other = self.nodes[child as usize].bounds;
                let both = edge_sum(union(other, bounds));
                (both - edge_sum(other), both)
            };
            beside = children[usize::from(cost(children[1]) < cost(children[0]))];
            depth += 1;
        }
        if beside != leaf {
            let parent = self.nodes[beside as usize].parent;
            let branch = self.add_branch([beside, leaf]);
            self.replace(parent, beside, branch);
        }
        depth
    }

    /// Calls `visit` with the key of each box that overlaps `area`.
    pub(super) fn find(&self, area: Box3, stack: &mut Vec<u32>, mut visit: impl FnMut(u32)) {
        stack.extend(self.root);
        while let Some(node) = stack.pop().map(|node| &self.nodes[node as usize]) {
            match node.children {
                _ if !overlap(&node.bounds, &area) => {}
                [NONE, key] => visit(key),
                children => stack.extend(children),
            }
        }
    }
}

/// For boxes that are not empty.
#[inline(always)]
pub(super) fn overlap(a: &Box3, b: &Box3) -> bool {
    let reaches =
        |a: &Box3, b: &Box3| (a.low.x <= b.high.x) & (a.low.y <= b.high.y) & (a.low.z <= b.high.z);
    reaches(a, b) & reaches(b, a)
}
