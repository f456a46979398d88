//! `lesson-noise`: what projection pursuit finds where there is nothing.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BLUE, LEVEL, ORANGE, axis, binned, column, normal, p_phrase, results, shown_number, shown_p,
    simulated, upright,
};
use crate::analysis::{About, Analysis, Context, Output, Topic};
use crate::data::NumberStyle::Decimal;
use crate::error::Result;
use crate::figure::{Axis, Color, Figure, Plot};
use crate::job::Job;
use crate::math::moments::{mean, variance};
use crate::stats::projection::combine;
use crate::stats::projection::evidence::{Design, Null, test_projections};
use crate::stats::projection::pursuit::Index;
use crate::stats::projection::sphere::Sphered;

const DRAWS: usize = 99;
/// In standard deviations.
const SHOWN: (f64, f64) = (-4.0, 7.0);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NoiseLesson {
    /// # Genes to search
    /// Each is pure noise, with a bell curve.
    #[schemars(range(min = 1, max = 20))]
    genes: usize,

    /// # Samples
    /// With more, chance has less room.
    #[schemars(range(min = 30, max = 200))]
    n: usize,

    /// # Search other noise too
    /// That gives the finding its p-value.
    tested: bool,
}

impl Default for NoiseLesson {
    fn default() -> Self {
        Self { genes: 2, n: 50, tested: false }
    }
}

impl Analysis for NoiseLesson {
    const ABOUT: About = About {
        id: "lesson-noise",
        topic: Topic::Lessons,
        title: "Pursue noise",
        question: "What does projection pursuit find when there is nothing?",
        explanation: "Give the search more genes, and watch it turn up a striking outlier. Then \
            search other noise too.\n\
            The finding vanishes in new samples, and any noise gives one as striking. A searched \
            pattern must be judged against the same search.",
    };
    const NEEDS_EXPRESSION: bool = false;

    fn run(&self, _: &Context, job: &Job) -> Result<Output> {
        let values = normal(self.genes, self.n, "searched noise", job);
        let null_draws = if self.tested { DRAWS } else { 0 };
        let (index, null) = (Index::Skewness, Null::SignFlips);
        let design = Design { index, null, components: 1, null_draws, resamples: 1 };
        let tested = test_projections(&Sphered::of(&values), &design, job)?.remove(0);
        let found = &tested.projection;
        let fresh = combine(&normal(self.genes, self.n, "new noise", job), &found.weights);
        let (skewness, again) = (found.value, index.of(&fresh));

        let columns = vec![
            column("searched", "Searched samples", Decimal, &found.scores),
            column("new", "New samples", Decimal, &fresh),
        ];
        let mut output = Output {
            headline: format!(
                "In pure noise, pursuit finds a skewness of {skewness:.2}. In new samples, the \
                 same direction has {again:.2}."
            ),
            summary: vec![
                shown_number("skewness", "Skewness found", skewness),
                shown_number("new_skewness", "In new samples", again),
            ],
            figures: vec![
                self.histogram("found", "What the search finds", &found.scores, ORANGE),
                self.histogram("new", "The same direction in new samples", &fresh, BLUE),
            ],
            tables: vec![results("Positions along the direction", columns), simulated(values)],
            methods: format!(
                "The direction of greatest skewness was sought in {} independent standard normal \
                 genes of {} samples, and applied to as many new samples.",
                self.genes, self.n
            ),
            ..Output::default()
        };
        if self.tested {
            output.headline += &format!(
                " {} ({}).",
                match tested.p_value <= LEVEL {
                    true => "This is the false alarm that one sample in twenty gives",
                    false => "Other noise often does as well",
                },
                p_phrase(tested.p_value)
            );
            output.summary.push(shown_p("p_value", "p against the same search", tested.p_value));
            let layers = [
                binned(&tested.null_values, (0.0, 5.0), 50, Color::Muted),
                upright(skewness, ORANGE),
            ];
            output.figures.push(Figure::new(
                "null",
                &format!("{DRAWS} searches of other noise"),
                "The dashed line is the skewness that was found here.",
                Plot::new(axis("Greatest skewness", 0.0, 5.0), Axis::linear("Searches"), layers),
            ));
            output.methods += &format!(
                " The search was repeated on {DRAWS} copies in which samples were mirrored through \
                 the centre at random."
            );
        }
        Ok(output)
    }
}

impl NoiseLesson {
    fn histogram(&self, name: &str, title: &str, scores: &[f64], color: Color) -> Figure {
        let (centre, spread) = (mean(scores), variance(scores).sqrt());
        let standard: Vec<f64> = scores.iter().map(|score| (score - centre) / spread).collect();
        let x = axis("Standard deviations along the direction", SHOWN.0, SHOWN.1);
        let y = axis("Samples", 0.0, 0.42 * self.n as f64);
        let caption = "In truth, every direction has a bell curve.";
        Figure::new(name, title, caption, Plot::new(x, y, [binned(&standard, SHOWN, 22, color)]))
    }
}
