//! Drops rows or columns in place, where a copy would double the memory in use.

use super::Matrix;

impl Matrix {
    pub fn keep_rows(&mut self, keep: &[bool]) {
        self.keep_cells(keep, &vec![true; self.columns]);
    }

    pub fn keep_columns(&mut self, keep: &[bool]) {
        self.keep_cells(&vec![true; self.rows], keep);
    }

    fn keep_cells(&mut self, rows: &[bool], columns: &[bool]) {
        let count = |keep: &[bool]| keep.iter().filter(|&&keep| keep).count();
        if (count(rows), count(columns)) != (self.rows, self.columns) {
            let mut keep =
                rows.iter().flat_map(|row| columns.iter().map(move |column| row & column));
            self.values.retain(|_| keep.next() == Some(true));
            (self.rows, self.columns) = (count(rows), count(columns));
        }
    }
}
