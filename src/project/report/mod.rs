//! Finished results as one HTML file that needs nothing else, to read, print or send.

mod figures;
mod finding;
mod html;
mod identifiers;
mod print;
mod settings;
mod tables;

pub use finding::Finding;
pub use print::png_for_print;

use crate::analysis::{Entry, find};
use crate::data::{Level, Notice, Table, words};
use crate::engine::catalog;
use crate::error::{Result, refuse};
use html::{Html, html};
use identifiers::{HIDDEN, Identifiers};

const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'; \
                      base-uri 'none'; form-action 'none'";

/// What the results were computed from.
#[derive(Clone, Copy)]
pub struct Cohort<'a> {
    /// Every sample with its row of the sample sheet, as in
    /// [`DataOverview`](crate::engine::DataOverview). `None` if no matrix is loaded.
    pub samples: Option<&'a Table>,
    /// The names of all files, with those that options name.
    pub files: &'a [String],
}

pub fn write(findings: Vec<Finding>, cohort: Cohort, with_sample_ids: bool) -> Result<String> {
    let entries = findings.iter().map(|finding| find(&finding.analysis));
    let entries = entries.collect::<Result<Vec<_>>>()?;
    let title = match entries.as_slice() {
        [] => refuse!("A report needs at least one result. Run an analysis first."),
        [only] => only.about.title.into(),
        all => format!("{} analyses of gene expression", all.len()),
    };
    let ids =
        if with_sample_ids { Identifiers::default() } else { Identifiers::of(cohort, &findings) };

    let mut page = Html::default();
    page.markup("<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n");
    html!(page, "<meta http-equiv=\"Content-Security-Policy\" content=\"{}\">\n", POLICY);
    page.markup("<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n");
    html!(page, "<title>{} · Ogive report</title>\n<style>\n", title);
    page.markup(include_str!("style.css"));
    page.markup("</style></head>\n<body><main>\n");
    heading(&mut page, &title, cohort, with_sample_ids);
    if findings.len() > 1 {
        contents(&mut page, &findings, &entries, &ids);
    }
    let mut prepared = Vec::new();
    for (position, (finding, entry)) in findings.into_iter().zip(entries).enumerate() {
        if !finding.preparation.is_empty() && finding.preparation != prepared {
            page.markup("<section class=\"preparation\"><h2>How the data was prepared</h2>\n");
            notices(&mut page, &finding.preparation, &ids);
            page.markup("</section>\n");
            prepared.clone_from(&finding.preparation);
        }
        html!(page, "<section class=\"result\" id=\"result-{}\">\n", position + 1);
        result(&mut page, finding, entry, &ids)?;
        page.markup("</section>\n");
    }
    page.markup("</main></body></html>\n");
    Ok(page.finish())
}

fn heading(page: &mut Html, title: &str, cohort: Cohort, with_sample_ids: bool) {
    let version = catalog().version;
    html!(page, "<header><p class=\"eyebrow\">Ogive {} report</p><h1>{}</h1>", version, title);
    if let Some(samples) = cohort.samples {
        let privacy = if with_sample_ids {
            "This report names samples, so guard it as you do the data.".into()
        } else {
            format!("Sample and patient ids are left out, and {HIDDEN} marks where one stood.")
        };
        let size = words::counted(samples.row_count(), "sample");
        html!(page, "<p class=\"muted\">The data has {}. {}</p>", size, privacy);
    }
    page.markup("</header>\n");
}

fn contents(page: &mut Html, findings: &[Finding], entries: &[&Entry], ids: &Identifiers) {
    page.markup("<nav aria-label=\"Results\"><ol>\n");
    for (position, (finding, entry)) in findings.iter().zip(entries).enumerate() {
        let (title, headline) = (entry.about.title, ids.hide_in(&finding.headline));
        html!(page, "<li><a href=\"#result-{}\">{}</a> {}</li>\n", position + 1, title, headline);
    }
    page.markup("</ol></nav>\n");
}

fn result(page: &mut Html, finding: Finding, entry: &Entry, ids: &Identifiers) -> Result<()> {
    let about = entry.about;
    html!(page, "<div class=\"verdict\"><p class=\"eyebrow\">{}</p>", about.title);
    html!(page, "<h2>{}</h2>\n", about.question);
    html!(page, "<p class=\"headline\">{}</p>\n", ids.hide_in(&finding.headline));
    if !finding.tiles.is_empty() {
        page.markup("<dl class=\"tiles\">");
        for (label, value) in &finding.tiles {
            html!(
                page,
                "<div><dt>{}</dt><dd>{}</dd></div>",
                ids.hide_in(label),
                ids.hide_in(value)
            );
        }
        page.markup("</dl>\n");
    }
    page.markup("</div>\n");
    notices(page, &finding.notices, ids);

    page.markup("<div class=\"figures\">\n");
    for sized in finding.figures {
        figures::write(page, sized.figure, ids)?;
    }
    page.markup("</div>\n");
    tables::write(page, &finding.tables, ids);

    page.markup("<div class=\"methods\"><h3>Settings</h3>\n");
    settings::write(page, entry, &finding.options, ids)?;
    page.markup("<h3>Methods</h3>\n");
    for paragraph in &finding.methods {
        html!(page, "<p>{}</p>\n", ids.hide_in(paragraph));
    }
    if !finding.references.is_empty() {
        page.markup("<h3>References</h3><ul class=\"references\">\n");
        for reference in &finding.references {
            html!(page, "<li>{}</li>\n", reference);
        }
        page.markup("</ul>");
    }
    page.markup("</div>\n");
    Ok(())
}

fn notices(page: &mut Html, notices: &[Notice], ids: &Identifiers) {
    if notices.is_empty() {
        return;
    }
    page.markup("<ul class=\"notices\">\n");
    for notice in notices {
        page.markup(if notice.level == Level::Warning {
            "<li class=\"warning\"><b>Check:</b> "
        } else {
            "<li>"
        });
        html!(page, "{}", ids.hide_in(&notice.text));
        if !notice.items.is_empty() && !ids.may_be_listed(&notice.text, &notice.items) {
            html!(page, " <span class=\"items\">{}</span>", words::list(&notice.items, "and"));
        }
        page.markup("</li>\n");
    }
    page.markup("</ul>\n");
}
