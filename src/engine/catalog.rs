//! All that can be asked for: the analyses and the options that they share.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::analysis::{
    Entry, OptionSpec, Options, analyses_and_lessons, describe_options, parse_options,
};
use crate::data::words;
use crate::error::{Result, refuse};
use crate::job::DEFAULT_SEED;
use crate::prepare::Preparation;

#[derive(Serialize, TS)]
pub struct Catalog {
    pub version: &'static str,
    /// With the lessons, which the page sets apart by their topic.
    #[ts(as = "Vec<Entry>")]
    pub analyses: &'static [Entry],
    pub preparation: Vec<OptionSpec>,
    pub randomness: Vec<OptionSpec>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
struct Randomness {
    /// # Seed
    /// Starts the random draws. The same seed gives the same result on any number of threads.
    #[schemars(range(min = 0, max = u32::MAX), extend("advanced" = true))]
    seed: u64,
}

impl Default for Randomness {
    fn default() -> Self {
        Self { seed: DEFAULT_SEED }
    }
}

pub fn catalog() -> &'static Catalog {
    static CATALOG: LazyLock<Catalog> = LazyLock::new(|| Catalog {
        version: env!("CARGO_PKG_VERSION"),
        analyses: analyses_and_lessons(),
        preparation: describe_options::<Preparation>(),
        randomness: describe_options::<Randomness>(),
    });
    &CATALOG
}

impl Catalog {
    /// The analysis's own options, then the shared ones that it does not declare itself.
    pub fn options_of<'a>(&'a self, entry: Option<&'a Entry>) -> Vec<&'a OptionSpec> {
        let own = entry.map_or(&[][..], |entry| &entry.options);
        let shared = self.preparation.iter().chain(&self.randomness);
        own.iter().chain(shared.filter(|spec| own.iter().all(|o| o.name != spec.name))).collect()
    }

    /// Refuses a mistyped name or value before any work is done, and gives the seed.
    pub fn check(&self, options: &Options, entry: Option<&Entry>) -> Result<u64> {
        let specs = self.options_of(entry);
        let names = || specs.iter().map(|spec| &spec.name);
        if let Some(unknown) = options.keys().find(|key| names().all(|name| name != *key)) {
            refuse!("There is no option `{unknown}`. Choose {}.", words::list(names(), "or"));
        }
        parse_options::<Options>(&self.preparation, options)?;
        if let Some(entry) = entry {
            parse_options::<Options>(&entry.options, options)?;
        }
        Ok(parse_options::<Randomness>(&self.randomness, options)?.seed)
    }
}
