//! Drawing: layout, hover, zoom, and input that is odd or broken.

#[path = "figure/gallery.rs"]
mod gallery;

use base64::Engine;
use gallery::figure;
use ogive::figure::*;

fn page(width: u32, height: u32) -> View {
    View { standalone: false, ..View::standalone((width, height)) }
}

fn drawn(body: impl Into<Body>, view: &View) -> Drawing {
    draw(&figure(body), view).unwrap()
}

fn scatter(x: &[f64], y: &[f64]) -> Plot {
    let points = Layer::new(Marks::Points { x: x.into(), y: y.into() }, Color::Series(0));
    let labels = (0..x.len()).map(|index| format!("point {index}"));
    Plot::new(Axis::linear("x"), Axis::linear("y"), [points.labelled(labels, Link::Gene)])
}

/// A plot from 0 to 10 both ways.
fn square(plot: Plot) -> Plot {
    Plot { x: plot.x.from(0.0).to(10.0), y: plot.y.from(0.0).to(10.0), ..plot }
}

fn texts(svg: &str) -> Vec<String> {
    let content = |element: &str| {
        let parts = element.split_once("</text>").unwrap().0.split('<');
        parts.map(|part| part.split_once('>').unwrap().1).collect()
    };
    svg.split("<text").skip(1).map(content).collect()
}

/// The mark at a position given as shares of the frame.
fn hover(drawing: &Drawing, across: f64, down: f64) -> Option<Hotspot> {
    let Frame { left, top, width, height } = drawing.frame;
    drawing.hotspot_at(left + across * width, top + down * height)
}

fn facts(hotspot: &Hotspot) -> Vec<String> {
    hotspot.facts.iter().map(|(name, value)| format!("{name}: {value}")).collect()
}

/// The colour of the first embedded image at a position given as shares of it.
fn image_color(svg: &str, across: f64, down: f64) -> [u8; 4] {
    let encoded = svg.split_once("base64,").unwrap().1.split_once('"').unwrap().0;
    let file = base64::engine::general_purpose::STANDARD.decode(encoded).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(file)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let size = reader.next_frame(&mut pixels).unwrap();
    let (column, row) =
        ((across * size.width as f64) as usize, (down * size.height as f64) as usize);
    pixels.as_chunks().0[row * size.width as usize + column]
}

fn assert_sound(drawing: &Drawing) {
    let markup: String = drawing.svg.lines().filter(|line| !line.starts_with("<image")).collect();
    assert!(
        !markup.contains("NaN") && !markup.contains("inf") && !markup.contains("width=\"-"),
        "{markup}"
    );
    assert_eq!(markup.matches("<svg").count(), 1);
    assert_eq!(markup.matches("<g ").count(), markup.matches("</g>").count());
    assert!(drawing.frame.width >= 1.0 && drawing.frame.height >= 1.0);
    for share in [-0.1, 0.0, 0.5, 1.0, f64::NAN] {
        let bounds = hover(drawing, share, share).map(|hotspot| hotspot.bounds);
        assert!(bounds.is_none_or(|bounds| (bounds.left + bounds.top + bounds.width).is_finite()));
    }
}

#[test]
fn every_mark_draws_at_any_size_theme_and_zoom() {
    let zoom = |left, width| Some(Frame { left, top: left, width, height: width });
    for figure in gallery::all() {
        let (width, height) = figure.natural_size();
        for view in
            [View::standalone((width, height)), View { theme: Theme::Dark, ..page(280, height) }]
        {
            let drawing = draw(&figure, &view).unwrap();
            assert_sound(&drawing);
            let frame = drawing.frame;
            assert!(frame.width > 0.25 * view.width as f64 && frame.height > 0.4 * height as f64);
            assert!(
                frame.left + frame.width <= view.width as f64
                    && frame.top + frame.height <= height as f64
            );
            assert_eq!(texts(&drawing.svg).contains(&figure.title), view.standalone);
        }
        for view in [page(0, 0), page(40, 500), page(500, 30)] {
            assert_sound(&draw(&figure, &view).unwrap());
        }
        for zoom in
            [zoom(0.3, 0.4), zoom(0.5, 1e-9), zoom(0.5, 0.0), zoom(2.0, -1.0), zoom(f64::NAN, 1.0)]
        {
            assert_sound(
                &draw(&figure, &View { zoom, selected: Some("GENE3".into()), ..page(320, 300) })
                    .unwrap(),
            );
        }
    }
    assert!(draw(&figure(gallery::shares()), &page(u32::MAX, 100)).is_err());
}

#[test]
fn degenerate_numbers_draw_on_every_scale() {
    let (nan, infinity) = (f64::NAN, f64::INFINITY);
    let cases: [&[f64]; 10] = [
        &[],
        &[0.0],
        &[nan, nan],
        &[-infinity, 1.0, infinity],
        &[7.0, 7.0],
        &[f64::MIN, f64::MAX],
        &[5e-324, 1e-323],
        &[1e-200, 3e-200],
        &[1e15, 1e15 + 0.125],
        &[-3.0, nan, 2.0, 1e300],
    ];
    let categories = AxisScale::Categories(vec!["a".into(), "b".into()]);
    let scales =
        [AxisScale::Linear, AxisScale::Integer, AxisScale::Percent, AxisScale::Log, categories];
    for values in cases {
        let (all, stroke) = (|| values.to_vec(), Stroke::Dashed);
        let marks = [
            Marks::Points { x: all(), y: all() },
            Marks::Steps { x: all(), y: all(), stroke },
            Marks::Band { x: all(), low: all(), high: vec![1.0] },
            Marks::Histogram { edges: all(), heights: all() },
            Marks::Bars { at: all(), length: all() },
            Marks::Intervals { at: vec![0.0, 1.0], estimate: all(), low: all(), high: all() },
            Marks::Box { at: 0.0, values: all(), notched: true },
            Marks::Bubbles { x: all(), y: all(), size: all(), size_label: String::new() },
            Marks::Text { x: all(), y: all(), text: vec!["label".into()] },
        ];
        for scale in scales.iter().chain([&AxisScale::Marked(all())]) {
            for marks in &marks {
                let layer = Layer::new(
                    marks.clone(),
                    Color::ByValue { values: all(), ramp: Ramp::Diverging },
                );
                let axis = Axis::new("", scale.clone());
                assert_sound(&drawn(Plot::new(axis.clone(), axis, [layer]), &page(300, 200)));
            }
        }
        let range = (values.first().copied().unwrap_or(0.0), values.last().copied().unwrap_or(0.0));
        let values = values.iter().map(|&value| value as f32).collect();
        assert_sound(&drawn(Heatmap { values, range, ..gallery::heatmap(2, 2) }, &page(300, 200)));
    }
    for (rows, columns) in [(0, 0), (0, 3), (1, 1)] {
        assert_sound(&drawn(gallery::heatmap(rows, columns), &page(300, 200)));
    }
}

#[test]
fn ticks_are_round_and_have_true_minus_signs() {
    let ticks = |scale: AxisScale, ends: [f64; 2]| {
        let hidden = Axis::new("", AxisScale::Hidden);
        let plot = Plot { x: Axis::new("", scale), y: hidden, ..scatter(&ends, &ends) };
        texts(&drawn(plot, &page(400, 300)).svg).join(" ")
    };
    assert_eq!(ticks(AxisScale::Linear, [-0.2, 0.3]), "−0.2 −0.1 0.0 0.1 0.2 0.3");
    assert_eq!(ticks(AxisScale::Linear, [0.0, 20_000.0]), "0 5,000 10,000 15,000 20,000");
    assert_eq!(ticks(AxisScale::Linear, [0.0, 4e-200]), "0 1×10−200 2×10−200 3×10−200 4×10−200");
    assert_eq!(ticks(AxisScale::Integer, [0.0, 2.0]), "0 1 2");
    assert_eq!(ticks(AxisScale::Percent, [0.0, 1.0]), "0% 20% 40% 60% 80% 100%");
    assert_eq!(ticks(AxisScale::Log, [0.2, 5.0]), "0.2 0.5 1 2 5");
    assert_eq!(ticks(AxisScale::Log, [1e-8, 1.0]), "10−8 10−6 10−4 10−2 1");
    assert_eq!(ticks(AxisScale::Marked(vec![0.0, 12.0, 24.0, 36.0]), [0.0, 30.0]), "0 12 24");
}

#[test]
fn text_from_users_stays_text() {
    let name = "<b a=\"1\">&\u{0}\n</text>";
    let plot = Plot { x: Axis::linear(name), ..scatter(&[1.0], &[1.0]) };
    let svg = drawn(plot, &page(500, 300)).svg;
    assert!(texts(&svg).contains(&"&lt;b a=&quot;1&quot;&gt;&amp;  &lt;/text&gt;".into()));
}

#[test]
fn long_labels_keep_the_end_that_tells_them_apart() {
    let names = ["A", "B"].map(|end| format!("{}-{end}", "é長sample".repeat(30)));
    let plot = Plot::new(Axis::linear(""), Axis::categories("", names), []);
    let shown = texts(&drawn(plot, &page(280, 200)).svg);
    for end in ["-A", "-B"] {
        assert!(shown.iter().any(|text| text.contains('…') && text.ends_with(end)), "{shown:?}");
    }
}

#[test]
fn hover_finds_the_nearest_point_and_follows_zoom() {
    let plot = square(scatter(&[2.0, 7.5, 7.6], &[8.0, 2.5, 2.5]));
    let whole = drawn(plot.clone(), &page(500, 400));
    let hotspot = hover(&whole, 0.2, 0.21).unwrap();
    assert_eq!((hotspot.label.as_str(), &hotspot.link), ("point 0", &Link::Gene));
    assert_eq!(facts(&hotspot), ["x: 2", "y: 8"]);
    assert_eq!(hover(&whole, 0.5, 0.5), None);

    let zoom = Some(Frame { left: 0.5, top: 0.5, width: 0.5, height: 0.5 });
    let zoomed = drawn(plot, &View { zoom, ..page(500, 400) });
    assert_eq!(hover(&zoomed, 0.5, 0.5).unwrap().label, "point 1");
    assert_eq!(hover(&zoomed, 0.52, 0.5).unwrap().label, "point 2");
    assert_eq!(
        zoomed.svg.matches("<circle").count(),
        2,
        "a point out of view is not moved to the edge"
    );
}

#[test]
fn an_infinite_point_is_a_triangle_on_the_edge() {
    let drawing = drawn(square(scatter(&[5.0, 2.0], &[f64::INFINITY, f64::NAN])), &page(400, 300));
    assert_eq!(["<polygon", "<circle"].map(|tag| drawing.svg.matches(tag).count()), [1, 0]);
    assert_eq!(facts(&hover(&drawing, 0.5, 0.0).unwrap()), ["x: 5", "y: ∞"]);
}

#[test]
fn bars_show_their_values_and_filter_the_table() {
    let drawing = drawn(gallery::shares(), &page(560, 380));
    assert!(texts(&drawing.svg).contains(&"41%".into()));
    let hotspot = hover(&drawing, 1.5 / 7.0, 0.9).unwrap();
    assert_eq!(
        (hotspot.label.as_str(), &hotspot.link),
        ("Lognormal", &Link::Filter("shape".into()))
    );
    assert_eq!(facts(&hotspot), ["Share of genes: 18%"]);
}

#[test]
fn a_selected_point_is_named() {
    let named = |selected: Option<&str>| {
        let view = View { selected: selected.map(Into::into), ..page(400, 300) };
        texts(&drawn(scatter(&[1.0, 2.0], &[1.0, 2.0]), &view).svg).contains(&"point 1".into())
    };
    assert!(named(Some("point 1")) && !named(None));
}

#[test]
fn dense_points_become_an_image_that_can_still_be_hovered() {
    let drawing = drawn(square(scatter(&[5.0; 5000], &[5.0; 5000])), &page(400, 300));
    assert!(!drawing.svg.contains("<circle"));
    let [red, green, blue, opacity] = image_color(&drawing.svg, 0.5, 0.5);
    assert_eq!(format!("#{red:02x}{green:02x}{blue:02x}"), series_colors(Theme::Light)[0]);
    assert!(opacity > 250 && image_color(&drawing.svg, 0.52, 0.5)[3] == 0);
    assert_eq!(hover(&drawing, 0.5, 0.5).unwrap().label, "point 0");
    assert!(!drawn(gallery::densities(300), &page(400, 300)).svg.contains("stroke=\"#0072B2\""));
}

#[test]
fn numbers_at_risk_include_those_who_leave_at_the_tick() {
    let row = Marks::AtRisk { group: "All".into(), times: vec![0.0, 3.0, 5.0, 5.0, 9.0] };
    let x = Axis::new("", AxisScale::Marked(vec![0.0, 5.0, 10.0]));
    let plot = square(Plot::new(x, Axis::linear(""), [Layer::new(row, Color::Ink)]));
    assert!(
        texts(&drawn(plot, &page(400, 300)).svg).join(" ").ends_with("Number at risk All 5 3 0")
    );
}

#[test]
fn a_box_has_quartiles_and_outliers() {
    let values = vec![1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 30.0, f64::NAN];
    let layer = Layer::new(Marks::Box { at: 0.0, values, notched: false }, Color::Ink);
    let drawing =
        drawn(Plot::new(Axis::categories("", ["A"]), Axis::linear(""), [layer]), &page(400, 300));
    assert_eq!(
        facts(&hover(&drawing, 0.5, 0.85).unwrap()),
        ["Median: 5", "Middle half: 3 to 7", "Values: 9"]
    );
    assert_eq!(drawing.svg.matches("<circle").count(), 1);
}

#[test]
fn heatmap_cells_have_their_colour_and_their_facts() {
    let heatmap = Heatmap { values: vec![-9.0, 0.0, f32::NAN, 2.5], ..gallery::heatmap(2, 2) };
    let drawing = drawn(heatmap, &page(400, 400));
    let colors = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)];
    assert_eq!(
        colors.map(|(across, down)| u32::from_be_bytes(image_color(&drawing.svg, across, down))),
        [0x2166acff, 0xf7f7f7ff, 0xb9bdc4ff, 0xb2182bff]
    );
    let hotspot = hover(&drawing, 0.25, 0.75).unwrap();
    assert_eq!(hotspot.label, "GENE1");
    assert_eq!(
        facts(&hotspot)[..3],
        ["Column: Sample_0", "z-score: missing", "Subtype: Classical"]
    );
}

#[test]
fn zooming_a_heatmap_brings_out_its_labels() {
    let has_label = |zoom| {
        let drawing = drawn(gallery::heatmap(400, 10), &View { zoom, ..page(500, 500) });
        texts(&drawing.svg).contains(&"GENE205".into())
    };
    assert!(
        has_label(Some(Frame { left: 0.0, top: 0.5, width: 1.0, height: 0.05 }))
            && !has_label(None)
    );
}

#[test]
fn ordinary_groups_are_never_grey() {
    assert_eq!([5, 6, 7].map(Color::group), [5, 7, 8].map(Color::Series));
    for theme in [Theme::Light, Theme::Dark] {
        let colors = series_colors(theme);
        assert_eq!(colors.iter().collect::<std::collections::HashSet<_>>().len(), colors.len());
    }
}

#[test]
fn figures_survive_serialising_with_their_missing_values() {
    for figure in gallery::all() {
        let copy: Figure = serde_json::from_slice(&serde_json::to_vec(&figure).unwrap()).unwrap();
        let [before, after] =
            [&figure, &copy].map(|figure| draw(figure, &page(300, 300)).unwrap().svg);
        assert!(before == after);
    }
}
