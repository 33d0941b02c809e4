//! Charts, tables and pages, as their users see them.

use berolina_report::{
    CategoryChart, Cell, Chart, Diagram, HeatMap, Page, PlotError, Point, Sheet, Table, XyChart,
    charts_in_page,
};

const HOSTILE: &str = "</script><b>\"&";

fn one_of_each(text: &str) -> Vec<Chart> {
    let wave = (0..60).map(f64::from).map(|x| Point::new(x, x * x).within(x * x - 200.0, x * 70.0));
    vec![
        XyChart::new(text, text, text)
            .line(text, wave)
            .scatter("few", [Point::new(5.0, 2000.0).within(1500.0, f64::INFINITY)])
            .horizontal(3000.0, text)
            .vertical(30.0, text)
            .into(),
        XyChart::new(text, "plies", "share")
            .bars("one", [(10.0, 0.2), (30.0, 0.5), (50.0, 0.3)])
            .bars("two", [(10.0, 0.1), (30.0, 0.3), (50.0, 0.6)])
            .percent_y()
            .into(),
        CategoryChart::new(text, text)
            .estimate(text, text, 0.52, (0.49, 0.55))
            .estimate("berolina-vs-chess", text, 0.47, (0.44, 0.5))
            .value(text, "other", 0.56)
            .reference(0.5, text)
            .percent()
            .into(),
        HeatMap::new(text, std::array::from_fn(|square| square as f64 - 20.0)).mark(9, 'K').into(),
        Diagram::new(text, "4k3/2p2n2/8/3P4/8/8/1R6/4K3 w - -")
            .inverted_pawns(true, false)
            .highlight(35)
            .into(),
    ]
}

fn labels(chart: impl Into<Chart>) -> Vec<String> {
    let svg = Sheet::of([&chart.into()]).to_svg().unwrap();
    svg.lines().filter(|line| !line.starts_with('<')).map(str::to_owned).collect()
}

#[test]
fn a_reference_label_never_covers_another() {
    let labelled = |lowest| {
        let chart = CategoryChart::new("t", "x").value("a", "", lowest).value("b", "", 0.6);
        let labels = labels(chart.reference(0.49, "margin").reference(0.55, "margin"));
        labels.iter().filter(|label| *label == "margin").count()
    };
    assert_eq!((labelled(0.4), labelled(-2.0)), (2, 1));
}

/// The values of an attribute in the elements of one kind and colour.
fn attributes(svg: &str, element: &str, color: &str, attribute: &str) -> Vec<String> {
    let elements = svg.lines().filter(|line| line.starts_with(element) && line.contains(color));
    let value = |line: &str| Some(line.split(attribute).nth(1)?.split('"').nth(1)?.to_owned());
    elements.filter_map(value).collect()
}

const FIRST_COLOR: &str = "#0072B2";
const SECOND_COLOR: &str = "#D55E00";

#[test]
fn error_bars_at_one_x_stand_apart() {
    let points = [1.0, 2.0].map(|x| Point::new(x, 5.0).within(4.0, 6.0));
    let dots = |second: [Point; 2]| {
        let chart = XyChart::new("", "", "").line("a", points).line("b", second);
        let svg = Sheet::of([&chart.into()]).to_svg().unwrap();
        [FIRST_COLOR, SECOND_COLOR]
            .map(|color| attributes(&svg, "<circle", color, " cx=")[0].parse::<i32>().unwrap())
    };
    // A cap is six units wide.
    let [a, b] = dots(points);
    assert!(b - a > 6, "{a} {b}");
    let [a, b] = dots([1.0, 2.0].map(|x| Point::new(x, 5.0)));
    assert_eq!(a, b);
}

#[test]
fn one_wide_interval_does_not_flatten_the_rest() {
    let highest_tick = |intervals: &[(f64, f64)]| {
        let chart = intervals
            .iter()
            .zip(["a", "b", "c"])
            .fold(CategoryChart::new("t", "x"), |chart, (&interval, name)| {
                chart.estimate(name, "", 10.0, interval)
            });
        labels(chart).iter().filter_map(|label| label.parse::<i32>().ok()).max().unwrap()
    };
    assert!(highest_tick(&[(8.0, 12.0), (7.0, 13.0), (-990.0, 1010.0)]) < 20);
    assert_eq!(highest_tick(&[(-990.0, 1010.0)]), 1000);
}

#[test]
fn a_name_keeps_its_colour_through_a_page() {
    let chart = |names: &[&str]| {
        names.iter().fold(CategoryChart::new("", ""), |chart, name| chart.value("", name, 1.0))
    };
    let mut page = Page::new("");
    page.chart(chart(&["chess", "sergeant"])).chart(chart(&["sergeant"])).chart(chart(&[""]));
    let html = page.to_html().unwrap();
    let dots = |color| attributes(&html, "<circle", color, " cx=").len();
    assert_eq!((dots(FIRST_COLOR), dots(SECOND_COLOR)), (1, 2));
}

#[test]
fn long_titles_and_names_take_a_second_line() {
    let title = "The score of the Berolina army against the orthodox one, by budget";
    let labels =
        labels(CategoryChart::new(title, "").value("queen attacked, attacker to move", "", 1.0));
    assert_eq!(labels[..2].join(" "), title);
    assert_eq!(labels[2..4], ["queen attacked,", "attacker to move"]);
}

#[test]
fn users_text_stays_text_in_a_page() {
    let mut table = Table::new([HOSTILE]);
    table.row([HOSTILE]).row([Cell::link(HOSTILE, "javascript:alert(1)")]);
    let mut page = Page::new(HOSTILE);
    page.heading(HOSTILE).subheading(HOSTILE).paragraph(HOSTILE).caption(HOSTILE);
    page.warning(HOSTILE).code(HOSTILE).list([HOSTILE]).facts([(HOSTILE, HOSTILE)]);
    page.answer(HOSTILE).definitions([(HOSTILE, HOSTILE)]);
    page.links([(HOSTILE, HOSTILE)]).table(&table).charts(one_of_each(HOSTILE));
    let html = page.to_html().unwrap();

    assert!(!html.contains("<b>"));
    assert!(!html.contains("href=\"javascript"));
    assert_eq!(html.matches("</script>").count(), 1);
    assert_eq!(charts_in_page(&html).unwrap(), one_of_each(HOSTILE));
}

#[test]
fn csv_quotes_text_and_disarms_formulas_but_not_numbers() {
    let mut table = Table::new(["player", "score"]);
    table.row([Cell::text("=1+1"), Cell::number(-3.0, 1)]);
    table.row([Cell::text("a\"b, c"), Cell::percent(0.5126, 1).within(0.4, f64::INFINITY)]);
    table.row([Cell::text("@x"), Cell::number(f64::NAN, 1)]);
    assert_eq!(
        table.to_csv(),
        "player,score,score low,score high\n'=1+1,-3.0,,\n\"a\"\"b, c\",0.5126,0.4000,\n'@x,,,\n"
    );
}

#[test]
fn numbers_are_shown_for_people() {
    let mut table = Table::new(["n"]);
    for value in [-1_234_567.0, 123_456.0, 2024.0, -0.2, f64::NAN] {
        table.row([Cell::number(value, 0)]);
    }
    let html = Page::new("").table(&table).to_html().unwrap();
    for shown in [">-1,234,567<", ">123,456<", ">2024<", ">0<", ">–<"] {
        assert!(html.contains(shown), "{shown}");
    }
}

#[test]
fn awkward_numbers_still_draw() {
    let awkward = [0.0, 1e-300, 1e300, 1e99, -1.0, f64::NAN, f64::INFINITY];
    for (a, b) in awkward.into_iter().flat_map(|a| awkward.map(|b| (a, b))) {
        let points = [Point::new(a, b).within(a, b), Point::new(b, b)];
        let charts: [Chart; 4] = [
            XyChart::new("", "", "").line("", points).horizontal(a, "").log_x().into(),
            XyChart::new("", "", "").bars("", points).percent_y().into(),
            CategoryChart::new("", "").estimate("", "", a, (b, a)).bars().into(),
            HeatMap::new("", [a; 64]).limit(b).into(),
        ];
        assert!(!Sheet::of(&charts).to_svg().unwrap().contains("NaN"), "{a} {b}");
    }
    assert!(
        labels(XyChart::new("", "", "").line("", [(f64::NAN, 1.0)])).contains(&"No data".into())
    );
}

#[test]
fn whole_numbers_get_whole_ticks_and_budgets_their_own() {
    let chart = XyChart::new("t", "x", "y").line("", [(1250.0, 0.0), (20000.0, 2.0)]).log_x();
    let mut labels = labels(chart);
    labels.sort();
    assert_eq!(labels, ["0", "1", "1250", "2", "20000", "t", "x", "y"]);
}

#[test]
fn large_ticks_are_short() {
    let ticks = |most: f64| {
        let mut labels = labels(XyChart::new("", "", "").line("", [(0.0, 1.0), (most, 2.0)]));
        labels.retain(|label| label.ends_with(['k', 'M']) || label == "0");
        labels
    };
    assert_eq!(ticks(200e3), ["0", "50k", "100k", "150k", "200k"]);
    assert_eq!(ticks(1.6e6), ["0", "0.5M", "1.0M", "1.5M"]);
}

#[test]
fn a_heat_map_has_a1_at_the_bottom_left() {
    let mut values = [f64::NAN; 64];
    values[0] = 77.0;
    let svg = Sheet::of([&HeatMap::new("", values).into()]).to_svg().unwrap();
    let place = |label: &str, axis: &str| {
        let tag = svg.split(&format!(">\n{label}\n")).next().unwrap().rsplit('<').next().unwrap();
        tag.split(&format!(" {axis}=\"")).nth(1).unwrap().split('"').next().unwrap().to_owned()
    };
    assert_eq!(place("77", "x"), place("a", "x"));
    assert_eq!(place("77", "y"), place("1", "y"));
}

#[test]
fn a_png_needs_no_system_font_and_shows_its_text() {
    let png = |title| Sheet::of([&HeatMap::new(title, [1.0; 64]).into()]).to_png().unwrap();
    assert!(png("Knights").starts_with(b"\x89PNG"));
    assert_ne!(png("Knights"), png("Bishops"));
}

#[test]
fn the_first_version_of_chart_data_still_reads() {
    let sample = include_str!("charts-v1.html");
    assert_eq!(charts_in_page(sample).unwrap(), one_of_each("Sample"));
    let newer = sample.replace("\"version\":1", "\"version\":2");
    assert!(matches!(charts_in_page(&newer), Err(PlotError::Version(2))));
    assert!(matches!(charts_in_page(&sample[..200]), Err(PlotError::Damaged(_))));
    assert!(matches!(charts_in_page("<html>"), Err(PlotError::NoChartData)));
}
