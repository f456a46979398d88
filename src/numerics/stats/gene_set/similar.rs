//! Groups of sets that largely share their genes.

/// The mean of the Jaccard and overlap coefficients from which two sets count as alike. It is
/// Enrichment Map's default, and takes in any set that lies wholly inside another.
const ALIKE: f64 = 0.375;

/// Each of the `chosen` sets in turn joins the group whose first set is most like it and has a
/// score of the same sign, or else starts a group. The `members` of a set are below `genes`.
pub fn groups(
    members: &[Vec<usize>],
    genes: usize,
    scores: &[f64],
    chosen: &[usize],
) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    // For each gene, the groups whose first set holds it.
    let mut led: Vec<Vec<usize>> = vec![Vec::new(); genes];
    let mut shared = Vec::new();
    for &set in chosen {
        shared.clear();
        shared.resize(groups.len(), 0.0);
        members[set].iter().flat_map(|&gene| &led[gene]).for_each(|&group| shared[group] += 1.0);
        let likeness = |group: usize| {
            let (leader, both) = (groups[group][0], shared[group]);
            let (a, b) = (members[set].len() as f64, members[leader].len() as f64);
            let agree = (scores[set] < 0.0) == (scores[leader] < 0.0);
            if agree { f64::midpoint(both / (a + b - both), both / a.min(b)) } else { 0.0 }
        };
        let is_alike = |&group: &usize| shared[group] > 0.0 && likeness(group) >= ALIKE;
        let alike = (0..groups.len()).rev().filter(is_alike);
        match alike.max_by(|&a, &b| likeness(a).total_cmp(&likeness(b))) {
            Some(closest) => groups[closest].push(set),
            None => {
                members[set].iter().for_each(|&gene| led[gene].push(groups.len()));
                groups.push(vec![set]);
            }
        }
    }
    groups
}

/// For each group, how many genes are in any of its sets.
pub fn distinct_genes(members: &[Vec<usize>], genes: usize, groups: &[Vec<usize>]) -> Vec<f64> {
    let mut last_group = vec![usize::MAX; genes];
    let count = |(group, sets): (usize, &Vec<usize>)| {
        let all = sets.iter().flat_map(|&set| &members[set]);
        all.filter(|&&gene| std::mem::replace(&mut last_group[gene], group) != group).count() as f64
    };
    groups.iter().enumerate().map(count).collect()
}
