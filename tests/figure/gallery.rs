//! Figures like those that the analyses make, which between them use every kind of mark.

use ogive::figure::*;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

pub fn normals(count: usize, seed: u64) -> Vec<f64> {
    let mut random = ogive::job::Random::seed_from_u64(seed);
    (0..count).map(|_| random.sample(StandardNormal)).collect()
}

fn names(stem: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{stem}{index}")).collect()
}

fn positions(count: usize) -> Vec<f64> {
    (0..count).map(|index| index as f64).collect()
}

fn map(values: &[f64], change: impl Fn(f64) -> f64) -> Vec<f64> {
    values.iter().copied().map(change).collect()
}

pub fn volcano(genes: usize) -> Plot {
    let x = map(&normals(genes, 1), |z| 0.5 * z + 0.08 * z.powi(3));
    let y: Vec<f64> = x
        .iter()
        .zip(normals(genes, 2))
        .map(|(x, z)| 2.0 * x.abs().powf(1.3) * (0.4 * z).exp())
        .collect();
    let part = |keep: &dyn Fn(usize) -> bool| {
        let kept: Vec<usize> = (0..genes).filter(|&gene| keep(gene)).collect();
        let pick = |values: &[f64]| kept.iter().map(|&gene| values[gene]).collect::<Vec<_>>();
        (pick(&x), pick(&y), kept.iter().map(|gene| format!("GENE{gene}")).collect::<Vec<_>>())
    };
    let points = |(x, y, labels): (_, _, Vec<String>), color, name| {
        Layer::new(Marks::Points { x, y }, color).in_legend(name).labelled(labels, Link::Gene)
    };
    let mut ranked = y.clone();
    ranked.sort_by(f64::total_cmp);
    let top = part(&|gene| y[gene] > ranked[genes - 16]);
    let layers = [
        points(part(&|gene| y[gene] <= 4.0), Color::Muted, "Not significant"),
        points(part(&|gene| y[gene] > 4.0 && x[gene] < 0.0), Color::Series(0), "Lower in treated"),
        points(part(&|gene| y[gene] > 4.0 && x[gene] > 0.0), Color::Series(1), "Higher in treated"),
        Layer::new(Marks::HorizontalRule(4.0), Color::Muted),
        Layer::new(Marks::Text { x: top.0, y: top.1, text: top.2 }, Color::Ink),
    ];
    Plot::new(Axis::linear("log₂ fold change"), Axis::linear("−log₁₀ p").from(0.0), layers)
}

pub fn shares() -> Plot {
    let shapes = ["Normal", "Lognormal", "Cauchy", "Gamma", "Pareto", "Bimodal", "Unknown"];
    let layers =
        [0.41, 0.18, 0.02, 0.12, 0.0, 0.09, 0.18].into_iter().enumerate().map(|(shape, share)| {
            Layer::new(
                Marks::Bars { at: vec![shape as f64], length: vec![share] },
                Color::Series(shape),
            )
            .labelled([shapes[shape]], Link::Filter("shape".into()))
        });
    Plot::new(Axis::categories("", shapes), Axis::new("Share of genes", AxisScale::Percent), layers)
}

fn grouped_bars() -> Plot {
    let layers = (0..2).map(|group| {
        let length = map(&normals(5, group as u64), |z| (900.0 * z + 600.0).round());
        Layer::new(Marks::Bars { at: positions(5), length }, Color::group(group))
            .in_legend(["Early", "Late"][group])
    });
    let rules = [
        "Shape-aware split",
        "Symmetric",
        "Median",
        "Best cut, corrected by permutation",
        "Random",
    ];
    Plot::new(Axis::linear("Change in markers"), Axis::categories("Rule", rules), layers)
}

fn libraries(count: usize) -> Plot {
    let length = map(&normals(count, 3), |z| 2e7 + 4e6 * z);
    let bars = Layer::new(Marks::Bars { at: positions(count), length }, Color::Series(0));
    Plot::new(
        Axis::categories("Sample", names("TCGA-02-0047-01A-", count)),
        Axis::linear("Reads"),
        [bars],
    )
}

fn bell(x: &[f64], mean: f64, spread: f64) -> Vec<f64> {
    map(x, |x| (-0.5 * ((x - mean) / spread).powi(2)).exp() * 0.4 / spread)
}

fn histogram() -> Plot {
    let (edges, x) =
        (map(&positions(31), |i| 4.0 + 0.2 * i), map(&positions(200), |i| 4.0 + 0.03 * i));
    let heights = bell(&edges[1..], 7.1, 1.0)
        .iter()
        .zip(normals(30, 4))
        .map(|(h, z)| h * (1.0 + 0.12 * z))
        .collect();
    let curve = |spread, stroke, series, name| {
        let marks = Marks::Line { x: x.clone(), y: bell(&x, 7.0, spread), stroke };
        Layer::new(marks, Color::Series(series)).in_legend(name)
    };
    let layers = [
        Layer::new(Marks::Histogram { edges, heights }, Color::Muted),
        curve(1.0, Stroke::Bold, 0, "Normal"),
        curve(0.8, Stroke::Thin, 1, "Lognormal"),
        curve(1.3, Stroke::Dashed, 2, "Cauchy"),
        Layer::new(Marks::VerticalRule(8.3), Color::Ink).in_legend("Cut"),
    ];
    Plot::new(Axis::linear("Expression (log₂)"), Axis::linear("Density"), layers)
}

pub fn densities(count: usize) -> Plot {
    let x = map(&positions(128), |i| i / 8.0 - 2.0);
    let layers =
        normals(count, 5).into_iter().zip(normals(count, 6)).enumerate().map(|(sample, (a, b))| {
            let marks = Marks::Line {
                x: x.clone(),
                y: bell(&x, 5.0 + 0.4 * a, 2.0 + 0.12 * b),
                stroke: Stroke::Thin,
            };
            Layer::new(marks, Color::group(sample % 2))
                .labelled([format!("S{sample}")], Link::Sample)
        });
    Plot::new(Axis::linear("log₂ CPM"), Axis::linear("Density").from(0.0), layers)
}

pub fn survival() -> Plot {
    let mut layers = Vec::new();
    for (group, (name, count, scale)) in
        [("Low EGFR", 120, 22.0), ("High EGFR", 40, 13.0)].into_iter().enumerate()
    {
        let mut times = map(&normals(count, 7), |z| scale * (0.7 * z).exp());
        times.sort_by(f64::total_cmp);
        let x = [vec![0.0], times.clone()].concat();
        let y = map(&positions(count + 1), |i| 1.0 - 0.95 * i / count as f64);
        let edge = |side: f64| {
            map(&y, |s| (s + side * 2.0 * (s * (1.0 - s) / count as f64).sqrt()).clamp(0.0, 1.0))
        };
        let some = |values: &[f64]| values.iter().copied().skip(3).step_by(9).collect();
        let marks = [
            Marks::StepBand { x: x.clone(), low: edge(-1.0), high: edge(1.0) },
            Marks::Ticks { x: some(&x), y: some(&y) },
            Marks::AtRisk { group: name.into(), times },
        ];
        layers.extend(marks.map(|marks| Layer::new(marks, Color::group(group))));
        layers.push(
            Layer::new(Marks::Steps { x, y, stroke: Stroke::Solid }, Color::group(group))
                .in_legend(name),
        );
    }
    layers.push(Layer::new(
        Marks::Note("HR 1.82 (95% CI 1.25 to 2.64)\nLog-rank p = 0.0014".into()),
        Color::Ink,
    ));
    let months =
        Axis::new("Months", AxisScale::Marked(map(&positions(20), |i| 12.0 * i))).from(0.0);
    Plot::new(months, Axis::new("Overall survival", AxisScale::Percent).from(0.0).to(1.0), layers)
}

fn forest() -> Plot {
    let (estimate, low, high) =
        (vec![1.35, 0.62, 1.04, 3.1], vec![1.2, 0.41, 0.8, 0.7], vec![1.52, 0.93, 1.35, 40.0]);
    let ratios = (0..4)
        .map(|row| format!("{:.2} ({:.2} to {:.2})", estimate[row], low[row], high[row]))
        .collect();
    let p_values = ["<0.001", "0.021", "0.77", "0.14"].map(String::from).into();
    let layers = [
        Layer::new(Marks::VerticalRule(1.0), Color::Muted),
        Layer::new(Marks::Intervals { at: positions(4), estimate, low, high }, Color::Series(0)),
        Layer::new(Marks::TextColumn { heading: "HR (95% CI)".into(), text: ratios }, Color::Ink),
        Layer::new(Marks::TextColumn { heading: "p".into(), text: p_values }, Color::Ink),
    ];
    let terms = Axis::categories("", ["Age, per 10 years", "MGMT methylated", "Sex: male", "EGFR"]);
    Plot::new(Axis::new("Hazard ratio", AxisScale::Log).to(8.0), terms, layers)
}

fn boxes(with_points: bool) -> Plot {
    let mut layers = Vec::new();
    for group in 0..4 {
        let values = map(&normals(60, group as u64), |z| 0.6 + 0.01 * group as f64 + 0.03 * z);
        let points = Marks::Points {
            x: map(&normals(60, 9), |z| group as f64 + 0.15 * z.tanh()),
            y: values.clone(),
        };
        layers.push(Layer::new(
            Marks::Box { at: group as f64, values, notched: !with_points },
            Color::group(group),
        ));
        layers.extend(with_points.then(|| Layer::new(points, Color::group(group))));
    }
    let rules = Axis::categories("", ["Shape selection", "Symmetric selection", "Random", "Cox"]);
    Plot::new(rules, Axis::linear("Concordance"), layers)
}

fn pathways() -> Plot {
    let sets = [
        "HALLMARK_TNFA_SIGNALING_VIA_NFKB",
        "Regulation of transcription from RNA polymerase II promoter in response to hypoxia",
        "HALLMARK_P53_PATHWAY",
        "Adipogenesis",
        "Cell cycle",
    ];
    let size = vec![200.0, 35.0, 120.0, 15.0, 310.0];
    let marks = Marks::Bubbles {
        x: vec![1e-12, 3e-9, 1e-5, 2e-3, 0.04],
        y: positions(5),
        size,
        size_label: "Genes".into(),
    };
    let color = Color::ByValue { values: vec![2.4, 1.9, -1.7, 0.2, -1.1], ramp: Ramp::Diverging };
    Plot::new(
        Axis::new("FDR", AxisScale::Log),
        Axis::categories("", sets),
        [Layer::new(marks, color).in_legend("Score")],
    )
}

fn clusters(groups: usize) -> Plot {
    let centres = normals(2 * groups, 11);
    let layers = (0..groups).map(|group| {
        let around = |axis: usize| {
            map(&normals(14, (2 * group + axis) as u64), |z| {
                20.0 * centres[2 * group + axis] + 4.0 * z
            })
        };
        Layer::new(Marks::Points { x: around(0), y: around(1) }, Color::group(group))
            .in_legend(&format!("Tissue {group}"))
    });
    Plot::new(Axis::linear("PC1 (31% of variance)"), Axis::linear("PC2 (12%)"), layers)
        .with_legend_title("Source")
}

fn network() -> Plot {
    let (x, y) = (normals(25, 12), normals(25, 13));
    let (from, to) = (1..25).map(|node| ([x[node], y[node]], [x[node / 3], y[node / 3]])).unzip();
    let color = Color::ByValue { values: map(&x, |x| 50.0 + 10.0 * x), ramp: Ramp::Sequential };
    let layers = [
        Layer::new(
            Marks::Band { x: vec![-2.0, 2.0], low: vec![-0.3, -0.1], high: vec![0.1, 0.5] },
            Color::Muted,
        ),
        Layer::new(Marks::Segments { from, to, stroke: Stroke::Thin }, Color::Muted),
        Layer::new(Marks::Points { x: x.clone(), y: y.clone() }, color).in_legend("Degree"),
        Layer::new(Marks::Text { x, y, text: names("GENE", 25) }, Color::Ink),
    ];
    Plot::new(Axis::new("", AxisScale::Hidden), Axis::new("", AxisScale::Hidden), layers)
}

/// Joins neighbours in rounds.
fn tree(leaves: usize) -> Vec<Merge> {
    let (mut merges, mut nodes) = (Vec::new(), (0..leaves).collect::<Vec<_>>());
    while nodes.len() > 1 {
        let mut join = |pair: &[usize]| {
            let &[left, right] = pair else { return pair[0] };
            merges.push(Merge {
                left,
                right,
                height: (1.0 + merges.len() as f64 / leaves as f64).powi(4),
            });
            leaves + merges.len() - 1
        };
        nodes = nodes.chunks(2).map(&mut join).collect();
    }
    merges
}

pub fn heatmap(rows: usize, columns: usize) -> Heatmap {
    let value = |(cell, z): (usize, f64)| {
        let raised = (cell / columns < rows / 2) == (cell % columns < columns / 2);
        if cell == 5 { f32::NAN } else { (0.7 * z + if raised { 0.9 } else { -0.9 }) as f32 }
    };
    let groups = |name: &str, levels: &[&str], count: usize| {
        let codes =
            (0..count).map(|index| (index != 3).then_some(index * levels.len() / count)).collect();
        let levels = levels.iter().map(|&level| level.into()).collect();
        Annotation { name: name.into(), values: AnnotationValues::Categories { levels, codes } }
    };
    let age = AnnotationValues::Numbers(map(&normals(columns, 15), |z| 58.0 + 11.0 * z));
    Heatmap {
        rows: names("GENE", rows),
        columns: names("Sample_", columns),
        values: normals(rows * columns, 14).into_iter().enumerate().map(value).collect(),
        value_label: "z-score".into(),
        ramp: Ramp::Diverging,
        range: (-2.5, 2.5),
        row_tree: tree(rows),
        column_tree: tree(columns),
        row_annotations: vec![groups("Cluster", &["1", "2"], rows)],
        column_annotations: vec![
            groups("Subtype", &["Classical", "Mesenchymal", "Proneural"], columns),
            Annotation { name: "Age".into(), values: age },
        ],
        link: Link::Gene,
    }
}

pub fn figure(body: impl Into<Body>) -> Figure {
    Figure::new("figure", "A title that says what the figure shows", "", body)
}

pub fn all() -> Vec<Figure> {
    let plots = [
        volcano(20_000),
        shares(),
        grouped_bars(),
        libraries(16),
        libraries(200),
        histogram(),
        densities(300),
        survival(),
        forest(),
        boxes(false),
        boxes(true),
        pathways(),
        clusters(12),
        network(),
    ];
    plots.into_iter().map(figure).chain([heatmap(30, 12), heatmap(500, 150)].map(figure)).collect()
}
