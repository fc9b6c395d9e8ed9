//! How long a large ruleset takes to load, and how that grows with its size.
//!
//! `cargo bench -p spellwire --bench load`

use std::fmt::Write;
use std::time::{Duration, Instant};

use spellwire::Rules;

const RUNS: usize = 5;

/// `scale` times: 250 chained attributes, 1,250 tags and 5,000 effects.
fn ruleset(scale: usize) -> Result<String, std::fmt::Error> {
    let (attributes, tags, effects) = (250 * scale, 1250 * scale, 5000 * scale);
    let mut text = String::from("[tags]\n");
    for tag in 0..tags {
        writeln!(text, "'Group{}.Tag{tag}' = ''", tag % 50)?;
    }
    writeln!(text, "[attributes]\nA0 = 1")?;
    for attribute in 1..attributes {
        writeln!(text, "A{attribute}.derive = 'A{} + 1'", attribute - 1)?;
    }
    for effect in 0..effects {
        let (tag, attribute) = (effect % tags, effect % attributes);
        writeln!(text, "[effects.E{effect}]\nduration = '5s'")?;
        writeln!(text, "grants = ['Group{}.Tag{tag}']", tag % 50)?;
        writeln!(
            text,
            "modifiers = [{{ attribute = 'A{attribute}', add = '2 * level + Level' }}]"
        )?;
    }
    Ok(text)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let texts = [ruleset(1)?, ruleset(4)?, ruleset(12)?];
    let mut best = [Duration::MAX; 3];
    for _ in 0..RUNS {
        for (text, best) in texts.iter().zip(&mut best) {
            let start = Instant::now();
            let rules: Rules = text.parse()?;
            *best = start.elapsed().min(*best);
            drop(rules);
        }
    }
    for (effects, time) in [5000, 20_000, 60_000].into_iter().zip(best) {
        let per_effect = time.as_secs_f64() * 1e6 / f64::from(effects);
        println!("{effects:>6} effects: {time:>8.1?}, {per_effect:.1} µs for each");
    }
    Ok(())
}
