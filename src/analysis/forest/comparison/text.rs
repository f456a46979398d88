//! The comparison's result and methods in words.

use super::scores::{CONSISTENT, Contest, FEWEST_TO_JUDGE, Measure, RIVALS, Scores};
use crate::analysis::forest::study::{criterion, growth};
use crate::analysis::survival::outcome::Outcome;
use crate::data::{Notice, words};
use crate::math::order;
use crate::stats::shape::Rule;
use crate::stats::survival::forest::{Selection, Settings};

pub fn headline(scores: &Scores) -> String {
    let splits = scores.of(Selection::Shape, Measure::Concordance).len();
    let mean = |selection| scores.mean(selection, Measure::Concordance);
    let rivals = RIVALS.map(|rival| format!("{:.2} for {}", mean(rival), adjective(rival)));
    let means = format!(
        "mean concordance over {} was {:.2}, against {} selection",
        words::counted(splits, "split"),
        mean(Selection::Shape),
        words::list(rivals, "and")
    );
    if splits < FEWEST_TO_JUDGE {
        return format!(
            "With genes chosen by shape, {means}. It takes {FEWEST_TO_JUDGE} splits to see whether \
             a difference is consistent."
        );
    }
    let beats_chance = |&selection: &Selection| scores.against_chance(selection).is_won();
    let chance = if Selection::ALL.iter().any(beats_chance) {
        ""
    } else {
        " No selection was consistently above the 0.5 of chance."
    };
    format!("Choosing genes by shape {}: its {means}.{chance}", verdict(scores))
}

fn verdict(scores: &Scores) -> String {
    let those = |test: fn(&Contest) -> bool| {
        let is_one = |rival: &Selection| test(&scores.against(*rival, Measure::Concordance));
        words::list(RIVALS.into_iter().filter(is_one).map(adjective), "and")
    };
    match (&*those(Contest::is_won), &*those(Contest::is_lost)) {
        ("", "") => "was not consistently better or worse than any other way".into(),
        (won, "") => format!("was consistently better than {won} selection"),
        ("", lost) => format!("was consistently worse than {lost} selection"),
        (won, lost) => {
            format!("was consistently better than {won} but worse than {lost} selection")
        }
    }
}

fn adjective(selection: Selection) -> &'static str {
    if selection == Selection::Cox { "Cox" } else { selection.name() }
}

pub fn notices(scores: &Scores, outcome: &Outcome) -> Vec<Notice> {
    let mut notices = vec![Notice::info(format!(
        "\"Consistently\" means in at least {} of the splits. They reuse the same patients, so no \
         p-value is given: a test across them would overstate the evidence.",
        words::percent(CONSISTENT)
    ))];
    let splits = scores.trials.len();
    let unreached = scores.trials.iter().filter(|trial| !trial.is_median_survival).count();
    let mut horizons: Vec<f64> = scores.trials.iter().map(|trial| trial.horizon).collect();
    let mut text = format!(
        "For misclassification, a poor outcome is an event by the training patients' median \
         survival time{}.",
        match unreached {
            0 => String::new(),
            _ => format!(
                " or, in the {} where under a tenth were followed beyond that, by the median \
                 time of their events",
                words::counted(unreached, "split")
            ),
        }
    );
    let typical = outcome.duration(order::median(&mut horizons));
    text += &format!(" That was typically {typical} in \"{}\".", outcome.endpoint.time);
    notices.push(Notice::info(text));
    for measure in Measure::ALL {
        let unscored = splits - scores.of(Selection::Shape, measure).len();
        if unscored > 0 {
            notices.push(Notice::warning(format!(
                "{} is missing for {}, where too few test patients had a known outcome.",
                measure.title(),
                words::counted(unscored, "split")
            )));
        }
    }
    notices
}

pub fn methods(
    scores: &Scores,
    outcome: &Outcome,
    [top, candidates]: [usize; 2],
    settings: Settings,
    rule: Rule,
) -> String {
    let rule = match rule {
        Rule::Parsimonious => "the simplest that fitted",
        Rule::Paper => "the one with the largest p-value",
    };
    format!(
        "{} Following de Torrenté et al. (2020), patients were divided at random into two thirds \
         for training and one third for testing, stratified by status, in {}. From the training \
         part alone, {} of {} were chosen in four ways: those with {}, the shape being {rule}; \
         those with {}; a random sample; and those with {}. {} The four forests of a split shared \
         their bootstrap samples, and were scored on the test part by Harrell's concordance and by \
         misclassification. A poor outcome was an event by the training part's median survival \
         time, and was predicted for patients whose predicted survival then lay below one half. \
         Where under a tenth of the training part was followed beyond that time, its median event \
         time and its survival then were used instead. Errors were weighted by the inverse \
         probability of remaining uncensored. Selections were compared by paired differences, \
         without a test, since splits share patients.",
        outcome.methods(),
        words::counted(scores.trials.len(), "split"),
        words::count(top),
        words::counted(candidates, "gene"),
        criterion(Selection::Shape),
        criterion(Selection::Symmetric),
        criterion(Selection::Cox),
        growth(settings),
    )
}
