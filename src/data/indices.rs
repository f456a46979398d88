//! Parts of a list, by their positions.

pub fn pick<T: Clone>(items: &[T], indices: &[usize]) -> Vec<T> {
    indices.iter().map(|&index| items[index].clone()).collect()
}

/// The items that are not at the rising `indices`.
pub fn others<'a, T>(items: &'a [T], indices: &[usize]) -> Vec<&'a T> {
    let left = (0..items.len()).filter(|index| indices.binary_search(index).is_err());
    left.map(|index| &items[index]).collect()
}
