//! The links in a table, whose columns are recognised by their names or their contents.

use foldhash::HashMap;

use crate::data::{Notice, words};
use crate::error::{Result, refuse};
use crate::import::{TextRow, TextTable};
use crate::stats::network::{Link, without_repeats};

/// The headings of the two ends, as [`plain`] writes them. Readable names come before ids.
const ENDS: [[&str; 2]; 14] = [
    ["node1", "node2"],
    ["preferrednamea", "preferrednameb"],
    ["officialsymbolinteractora", "officialsymbolinteractorb"],
    ["genesymbol", "diseasename"],
    ["genesymbol", "disease"],
    ["gene", "diseasename"],
    ["gene", "disease"],
    ["gene1", "gene2"],
    ["genea", "geneb"],
    ["protein1", "protein2"],
    ["source", "target"],
    ["from", "to"],
    ["tf", "target"],
    ["regulator", "target"],
];
const SCORES: [&str; 6] =
    ["combinedscore", "score", "scoregda", "weight", "confidence", "correlation"];
/// In these, smaller is stronger.
const NOT_SCORES: [&str; 9] =
    ["p", "pval", "pvalue", "padj", "q", "qvalue", "fdr", "distance", "rank"];

pub struct EdgeFile {
    /// In alphabetical order, so that the order of the rows has no bearing on the result.
    pub names: Vec<String>,
    pub links: Vec<Link>,
    /// The names in each of the two columns, which may be of different kinds.
    pub sides: [Vec<String>; 2],
    pub has_scores: bool,
    pub notices: Vec<Notice>,
}

impl EdgeFile {
    /// `chosen` are the user's columns, if any. Links that score below `least` are left out.
    pub fn new(
        file: &str,
        table: TextTable,
        chosen: &[String],
        least: Option<f64>,
    ) -> Result<Self> {
        let table = with_known_header(table);
        let (ends, score) = if chosen.is_empty() {
            recognise(file, &table)?
        } else {
            look_up(file, &table, chosen)?
        };
        if score.is_none() && least.is_some() {
            refuse!(
                "{file} has no column of scores, so no link is weaker than another. Clear the \
                 weakest link, or name the columns of the edge file."
            );
        }
        let (mut usable, mut unusable) = (Vec::new(), Vec::new());
        for row in &table.rows {
            let [a, b] = ends.map(|column| row.cells[column].as_str());
            let value = score.map_or(Some(1.0), |column| row.number(column));
            match value.filter(|value| value.is_finite() && *value != 0.0) {
                Some(value) if !a.is_empty() && !b.is_empty() && a != b => {
                    usable.push(([a.min(b), a.max(b)], value));
                }
                _ => unusable.push(format!("line {}", row.line)),
            }
        }
        if usable.is_empty() {
            refuse!("{file} has no row that links two different names. Check its columns.");
        }
        let mut nodes: HashMap<&str, usize> =
            usable.iter().flat_map(|(ends, _)| *ends).map(|name| (name, 0)).collect();
        let mut names: Vec<&str> = nodes.keys().copied().collect();
        names.sort_unstable();
        nodes.extend(names.iter().copied().zip(0..));
        let sides = ends.map(|column| {
            let mut is_here = vec![false; names.len()];
            let here = table.rows.iter().filter_map(|row| nodes.get(&*row.cells[column]));
            here.for_each(|&node| is_here[node] = true);
            (0..names.len()).filter(|&node| is_here[node]).map(|node| names[node].into()).collect()
        });
        let link =
            |&(ends, score): &([&str; 2], f64)| Link { ends: ends.map(|end| nodes[end]), score };
        let mut links = without_repeats(&usable.iter().map(link).collect::<Vec<Link>>());
        let repeats = usable.len() - links.len();
        links.retain(|link| link.score.abs() >= least.unwrap_or(0.0));
        let names = names.into_iter().map(String::from).collect();

        let title = |column: usize| match table.header.get(column) {
            Some(name) if !name.is_empty() => format!("\"{name}\""),
            _ => format!("column {}", column + 1),
        };
        let scored = score.map_or("without scores".into(), |at| format!("scored by {}", title(at)));
        let mut text = format!("{file} links {} to {}, {scored}.", title(ends[0]), title(ends[1]));
        if repeats > 0 {
            let rows = words::counted(repeats, "row");
            text += &format!(" A link counts once, at its strongest, which sets aside {rows}.");
        }
        let mut notices = vec![Notice::info(text)];
        if !unusable.is_empty() {
            let text = format!(
                "Left out of {file} for lacking two different names or a score other than zero: {}.",
                words::counted(unusable.len(), "row")
            );
            notices.push(Notice::info(text).listing(unusable));
        }
        Ok(Self { names, links, sides, has_scores: score.is_some(), notices })
    }
}

fn plain(heading: &str) -> String {
    heading.chars().filter(char::is_ascii_alphanumeric).collect::<String>().to_ascii_lowercase()
}

fn position(header: &[String], wanted: &str) -> Option<usize> {
    header.iter().position(|name| plain(name) == wanted)
}

fn known_ends(header: &[String]) -> Option<[usize; 2]> {
    ENDS.iter().find_map(|[a, b]| Some([position(header, a)?, position(header, b)?]))
}

/// Above columns of names, only its words tell a header from a link.
fn with_known_header(mut table: TextTable) -> TextTable {
    if table.header.is_empty() && known_ends(&table.rows[0].cells).is_some() {
        table.header = table.rows.remove(0).cells;
    }
    table
}

fn width(table: &TextTable) -> usize {
    table.rows.first().map_or(0, |row| row.cells.len())
}

fn recognise(file: &str, table: &TextTable) -> Result<([usize; 2], Option<usize>)> {
    let (header, width) = (&table.header, width(table));
    if width < 2 {
        refuse!(
            "{file} needs rows with two columns of names, separated by tabs or commas: one link in \
             each row."
        );
    }
    let is_numeric = |column: &usize| {
        let numbers = table.rows.iter().filter(|row| row.number(*column).is_some());
        2 * numbers.count() > table.rows.len()
    };
    let texts: Vec<usize> = (0..width).filter(|column| !is_numeric(column)).collect();
    // Cytoscape's SIF has the kind of link between its two ends.
    let is_kind = |row: &TextRow| ["pp", "pd", "interacts"].contains(&&*row.cells[1]);
    let ends = known_ends(header).unwrap_or_else(|| match texts[..] {
        [0, 1, 2] if file.ends_with(".sif") || table.rows.iter().all(is_kind) => [0, 2],
        // Numbers before the names are ids, unless the column has no heading and counts the rows.
        [first, second, ..] if first == 0 || header.first().is_some_and(String::is_empty) => {
            [first, second]
        }
        _ => [0, 1],
    });
    let named = SCORES.iter().find_map(|name| position(header, name)).filter(is_numeric);
    let others: Vec<usize> =
        (ends[1] + 1..width).filter(|at| *at != ends[0] && is_numeric(at)).collect();
    let is_score =
        |at: usize| header.get(at).is_none_or(|name| !NOT_SCORES.contains(&&*plain(name)));
    Ok((
        ends,
        named.or(match others[..] {
            [only] if is_score(only) => Some(only),
            _ => None,
        }),
    ))
}

fn look_up(
    file: &str,
    table: &TextTable,
    chosen: &[String],
) -> Result<([usize; 2], Option<usize>)> {
    let mut columns = Vec::new();
    for name in chosen {
        let numbered = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
        let named = table.header.iter().position(|heading| heading.eq_ignore_ascii_case(name));
        match named.or(numbered).filter(|&column| column < width(table)) {
            Some(column) => columns.push(column),
            None if table.header.is_empty() => refuse!(
                "{file} has no column \"{name}\". Its columns have no names, so give numbers from \
                 1 to {}.",
                width(table)
            ),
            None => refuse!(
                "{file} has no column \"{name}\". It has {}.",
                words::list(&table.header, "and")
            ),
        }
    }
    match columns[..] {
        [a, b] => Ok(([a, b], None)),
        [a, b, score] => Ok(([a, b], Some(score))),
        _ => refuse!("Name two columns of {file} to link, and then at most one with their scores."),
    }
}
