//! Which genes each set holds, and which sets hold each gene.

/// Every set has at least one gene, and lacks at least one.
pub struct Catalogue {
    members: Lists,
    holders: Lists,
}

/// Lists of numbers, end to end.
struct Lists {
    starts: Vec<usize>,
    items: Vec<u32>,
}

impl Lists {
    #[inline]
    fn get(&self, list: usize) -> &[u32] {
        &self.items[self.starts[list]..self.starts[list + 1]]
    }
}

impl Catalogue {
    pub fn new<'a>(genes: usize, sets: impl IntoIterator<Item = &'a [usize]>) -> Self {
        let mut members = Lists { starts: vec![0], items: Vec::new() };
        let mut starts = vec![0; genes + 1];
        for set in sets {
            assert!((1..genes).contains(&set.len()));
            members.items.extend(set.iter().map(|&gene| gene as u32));
            members.starts.push(members.items.len());
            set.iter().for_each(|&gene| starts[gene + 1] += 1);
        }
        (0..genes).for_each(|gene| starts[gene + 1] += starts[gene]);
        let (mut items, mut next) = (vec![0; members.items.len()], starts.clone());
        for set in 0..members.starts.len() - 1 {
            for &gene in members.get(set) {
                items[next[gene as usize]] = set as u32;
                next[gene as usize] += 1;
            }
        }
        Self { members, holders: Lists { starts, items } }
    }

    pub fn genes(&self) -> usize {
        self.holders.starts.len() - 1
    }

    pub fn sets(&self) -> usize {
        self.members.starts.len() - 1
    }

    #[inline]
    pub fn members(&self, set: usize) -> &[u32] {
        self.members.get(set)
    }

    #[inline]
    pub fn holders(&self, gene: usize) -> &[u32] {
        self.holders.get(gene)
    }
}
