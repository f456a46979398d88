//! Which genes each set holds, and which sets hold each gene.

/// Four sets that hold a gene, so that a walk has no loop of uneven length to mispredict.
pub(super) type Four = [u32; 4];

/// So many numbers after the last set's fill up the fours. With only one, each step on it would
/// have to wait for the one before.
pub(super) const FILLERS: usize = 32;
/// So many fours can be read from the start of any gene's, also of the last.
pub(super) const READ_AHEAD: usize = 4;

/// Every set has at least one gene, and lacks at least one.
pub struct Catalogue {
    /// The sets' genes end to end, and where each set starts.
    members: Vec<u32>,
    member_starts: Vec<usize>,
    /// For each gene, how many sets hold it.
    holder_counts: Vec<u32>,
    /// The genes' sets end to end, and where each gene starts.
    pub(super) holders: Vec<Four>,
    pub(super) holder_starts: Vec<u32>,
}

impl Catalogue {
    pub fn new<'a>(genes: usize, sets: impl IntoIterator<Item = &'a [usize]>) -> Self {
        Self::of_slices(genes, &sets.into_iter().collect::<Vec<&[usize]>>())
    }

    /// Not generic, so that it is compiled here, for speed.
    fn of_slices(genes: usize, sets: &[&[usize]]) -> Self {
        let mut members = Vec::with_capacity(sets.iter().map(|set| set.len()).sum());
        let (mut member_starts, mut holder_counts) = (vec![0], vec![0_u32; genes]);
        for &set in sets {
            assert!((1..genes).contains(&set.len()));
            members.extend(set.iter().map(|&gene| gene as u32));
            member_starts.push(members.len());
            set.iter().for_each(|&gene| holder_counts[gene] += 1);
        }
        let mut holder_starts = vec![0; genes + 1];
        for (gene, count) in holder_counts.iter().enumerate() {
            holder_starts[gene + 1] = holder_starts[gene] + count.div_ceil(4);
        }
        let fillers =
            |at: usize| [0, 1, 2, 3].map(|k| (sets.len() + (4 * at + k) % FILLERS) as u32);
        let mut holders: Vec<Four> =
            (0..holder_starts[genes] as usize + READ_AHEAD).map(fillers).collect();
        let mut next: Vec<usize> = holder_starts.iter().map(|&start| 4 * start as usize).collect();
        for (set, &genes) in sets.iter().enumerate() {
            for &gene in genes {
                holders.as_flattened_mut()[next[gene]] = set as u32;
                next[gene] += 1;
            }
        }
        Self { members, member_starts, holder_counts, holders, holder_starts }
    }

    pub fn genes(&self) -> usize {
        self.holder_counts.len()
    }

    pub fn sets(&self) -> usize {
        self.member_starts.len() - 1
    }

    /// The sum of the sets' sizes.
    pub fn memberships(&self) -> usize {
        self.members.len()
    }

    #[inline]
    pub fn members(&self, set: usize) -> &[u32] {
        &self.members[self.member_starts[set]..self.member_starts[set + 1]]
    }

    /// For each gene, how many sets hold it.
    pub fn holder_counts(&self) -> &[u32] {
        &self.holder_counts
    }
}
