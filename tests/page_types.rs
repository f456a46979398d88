//! The page's types are generated from the core's, so that the two cannot drift apart.

use std::collections::BTreeMap;
use std::fs;

use ogive::engine::{Catalog, GeneReport, PreparedOverview, Reading, Report, Request};
use ogive::figure::{Hotspot, View};
use ogive::project::Project;
use ogive::project::report::Finding;
use ts_rs::{Config, TS, TypeVisitor};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/www/engine/types.ts");
const HEADER: &str = "// Generated from the Rust types: UPDATE=1 cargo test --test page_types\n";
const IMPORTS: &str = "\nimport type { Json } from \"./json.ts\";\n";

#[derive(Default)]
struct Declarations(BTreeMap<String, String>);

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        let config = Config::default();
        if T::output_path().is_some() && !self.0.contains_key(&T::ident(&config)) {
            let declaration =
                format!("\n{}export {}\n", T::docs().unwrap_or_default(), T::decl(&config));
            self.0.insert(T::ident(&config), declaration);
            T::visit_dependencies(self);
        }
    }
}

#[test]
fn the_page_has_the_types_of_the_core() {
    let mut declarations = Declarations::default();
    declarations.visit::<Request>();
    declarations.visit::<Catalog>();
    declarations.visit::<Reading>();
    declarations.visit::<PreparedOverview>();
    declarations.visit::<Report>();
    declarations.visit::<GeneReport>();
    declarations.visit::<Project>();
    declarations.visit::<Finding>();
    declarations.visit::<View>();
    declarations.visit::<Hotspot>();
    let expected = HEADER.to_owned() + IMPORTS + &declarations.0.into_values().collect::<String>();

    if std::env::var_os("UPDATE").is_some() {
        fs::write(PATH, &expected).unwrap();
    }
    assert!(fs::read_to_string(PATH).unwrap() == expected, "{PATH} is out of date.\n{HEADER}");
}
