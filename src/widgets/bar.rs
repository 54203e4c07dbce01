//! Bars. Their figures always stand beside them as text.

use leptos::prelude::*;
use model::quota::Slice;

use super::markup::{Markup, element, span};
use super::message::Tone;

fn width(fraction: f64) -> String {
    format!("{:.2}%", fraction.clamp(0.0, 1.0) * 100.0)
}

/// Past its end, the bar is striped, so that over looks different from full.
pub fn meter(fraction: f64, tone: Tone) -> Markup {
    let fill = (fraction > 0.0).then(|| element("span").with("--fill-width", width(fraction)));
    let class = format!("meter {}{}", tone.class(), if fraction > 1.0 { " over" } else { "" });
    span(class).with("aria-hidden", "true").around(fill.into_iter().collect())
}

/// A meter with a tick across it, for a second figure on the same scale.
pub fn ticked_meter(fraction: f64, tick: Option<f64>, tone: Tone) -> Markup {
    let tick = tick.map(|tick| span("tick").with("--tick-at", width(tick)));
    span("ticked").around([meter(fraction, tone)].into_iter().chain(tick).collect())
}

pub fn series_class(series: Option<usize>) -> String {
    series.map_or("series-rest".into(), |series| format!("series-{series}"))
}

/// `mark` is where the limit falls, on a bar that passes it.
pub fn stacked_bar(slices: Vec<Slice>, mark: Option<f64>) -> AnyView {
    let label = slices.iter().map(|slice| slice.label.as_str()).collect::<Vec<_>>().join("; ");
    let label = if label.is_empty() { "Nothing used".into() } else { label };
    let slice = |slice: Slice| {
        view! { <span class=series_class(slice.series) style:width=width(slice.fraction) title=slice.label></span> }
    };
    view! {
        <div class="stacked" role="img" aria-label=label>
            <div>{slices.into_iter().map(slice).collect_view()}</div>
            {mark.map(|mark| view! { <span class="limit-mark" style:left=width(mark) title="The limit"></span> })}
        </div>
    }
    .into_any()
}
