//! The strata of the pairs, and the two that are compared.

use crate::analysis::time::guesses;
use crate::analysis::time::pairing::Pair;
use crate::data::{Notice, SampleColumn, words};
use crate::error::{Result, refuse};
use crate::figure::Color;
use crate::math::order::arrange;

const THE_REST: &str = "the rest";

pub struct Strata {
    pub column: String,
    /// By label. The first two are compared, and a difference is the second minus the first.
    pub names: Vec<String>,
    /// By label: the position among the column's values, which gives the colour.
    positions: Vec<usize>,
}

impl Strata {
    /// With each pair's label; one past the last name if it has no stratum. `None` if there is
    /// only one stratum.
    pub fn read(
        column: &SampleColumn,
        pairs: &[Pair],
        chosen: &[String],
        notices: &mut Vec<Notice>,
    ) -> Result<Option<(Self, Vec<u32>)>> {
        let (factor, name) = (column.as_factor(), &column.name);
        let codes: Vec<Option<usize>> =
            pairs.iter().map(|pair| factor.codes[pair.speaker(column)]).collect();
        let mut sizes = vec![0; factor.levels.len()];
        codes.iter().flatten().for_each(|&code| sizes[code] += 1);
        let mut positions: Vec<usize> = (0..sizes.len()).filter(|&code| sizes[code] > 0).collect();
        if positions.len() < 2 {
            return Ok(None);
        }
        let names_of = |codes: &[usize]| -> Vec<String> {
            codes.iter().map(|&code| factor.levels[code].clone()).collect()
        };
        let find = |wanted: &String| {
            let names = names_of(&positions);
            let exact = names.iter().position(|name| name == wanted);
            match exact.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
            {
                Some(index) => Ok(positions[index]),
                None => refuse!(
                    "No pair has \"{wanted}\" in \"{name}\". Choose among {}.",
                    words::list(names, "and")
                ),
            }
        };

        let compared = match chosen.iter().map(find).collect::<Result<Vec<usize>>>()?[..] {
            [] => {
                let mut two = positions.clone();
                arrange(&mut two, &|a, b| sizes[b].cmp(&sizes[a]));
                two.truncate(2);
                two.sort_unstable();
                let names = names_of(&two);
                if positions.len() > 2 {
                    notices.push(Notice::info(format!(
                        "Of the {} strata in \"{name}\", the two largest are compared: {}.",
                        positions.len(),
                        words::list(&names, "and")
                    )));
                }
                let reference = guesses::control(name, &names).unwrap_or(0);
                [two[reference], two[1 - reference]]
            }
            [one] if positions.len() > 2 => {
                let names = vec![THE_REST.into(), factor.levels[one].clone()];
                let strata =
                    Self { column: name.clone(), names, positions: vec![sizes.len(), one] };
                let label = |code: &Option<usize>| code.map_or(2, |code| u32::from(code == one));
                return Ok(Some((strata, codes.iter().map(label).collect())));
            }
            [one] => [positions[usize::from(positions[0] == one)], one],
            [first, second] if first != second => [first, second],
            _ => refuse!("Name two different strata to compare, or one to compare with the rest."),
        };
        positions.retain(|code| !compared.contains(code));
        positions.splice(0..0, compared);
        let label = |&code: &Option<usize>| {
            positions.iter().position(|&known| Some(known) == code).unwrap_or(positions.len())
                as u32
        };
        let labels = codes.iter().map(label).collect();
        Ok(Some((Self { column: name.clone(), names: names_of(&positions), positions }, labels)))
    }

    /// The label of a value of the column, if it is in one of the two compared strata.
    pub fn compared_label(&self, value: &str) -> Option<usize> {
        let named = self.names[..2].iter().position(|name| name == value);
        named.or((self.names[0] == THE_REST).then_some(0))
    }

    pub fn color(&self, label: usize) -> Color {
        Color::group(self.positions[label])
    }

    /// "metastatic and localised".
    pub fn compared(&self) -> String {
        format!("{} and {}", self.names[1], self.names[0])
    }
}
