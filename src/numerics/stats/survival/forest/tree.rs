//! Grown trees, and the way down them.

use super::features::Features;

/// A few trees that share their buffers, so that a tree costs no allocation of its own.
#[derive(Clone, Default)]
pub struct Grove {
    pub nodes: Vec<Node>,
    pub falls: Vec<Fall>,
    /// For each tree in turn, the patients that it was not grown on, in rising order.
    pub left_out: Vec<u32>,
    pub trees: Vec<Extent>,
}

/// Where a tree lies in the buffers of its grove.
#[derive(Clone)]
pub struct Extent {
    pub nodes: std::ops::Range<usize>,
    pub left_out: std::ops::Range<usize>,
    pub usual_mortality: f64,
}

#[derive(Clone, Copy)]
pub enum Node {
    /// Values up to `cut` go to the node `low`, counted from the root, and others to the next.
    Split {
        gene: u32,
        cut: f32,
        low: u32,
    },
    Leaf(Leaf),
}

#[derive(Clone, Copy, Default)]
pub struct Leaf {
    /// The leaf's cumulative hazard, averaged over the event times of all training patients.
    pub mortality: f32,
    /// The start and end of the leaf's Kaplan-Meier curve in [`Grove::falls`].
    pub falls: [u32; 2],
}

/// Survival falls by `size` between the horizon before this one and this one.
#[derive(Clone, Copy)]
pub struct Fall {
    pub horizon: u32,
    pub size: f32,
}

#[derive(Clone, Copy)]
pub struct Tree<'a> {
    /// The root comes first.
    pub nodes: &'a [Node],
    pub falls: &'a [Fall],
    pub left_out: &'a [u32],
    /// The mean mortality that the tree predicts for the patients it left out.
    pub usual_mortality: f64,
}

impl Node {
    pub fn gene(&self) -> Option<u32> {
        match *self {
            Self::Split { gene, .. } => Some(gene),
            Self::Leaf(_) => None,
        }
    }
}

impl Grove {
    pub fn clear(&mut self) {
        self.nodes.clear();
        self.falls.clear();
        self.left_out.clear();
        self.trees.clear();
    }

    pub fn trees(&self) -> impl Iterator<Item = Tree<'_>> {
        self.trees.iter().map(|extent| Tree {
            nodes: &self.nodes[extent.nodes.clone()],
            falls: &self.falls,
            left_out: &self.left_out[extent.left_out.clone()],
            usual_mortality: extent.usual_mortality,
        })
    }
}

/// The leaf reached by a patient whose expression of each gene is `value(gene)`.
#[inline]
pub fn descend(nodes: &[Node], mut value: impl FnMut(u32) -> f32) -> Leaf {
    let mut node = 0;
    loop {
        match nodes[node as usize] {
            Node::Split { gene, cut, low } => node = low + u32::from(value(gene) > cut),
            Node::Leaf(leaf) => return leaf,
        }
    }
}

#[inline]
pub fn leaf_of(nodes: &[Node], features: &Features, patient: u32) -> Leaf {
    descend(nodes, |gene| features.value(gene, patient))
}
