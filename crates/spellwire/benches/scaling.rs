//! How cost grows with the number of effects, on one actor and in the ruleset. Each line gives
//! the time for one effect at two sizes, which is the same unless the cost is superlinear.
//!
//! `cargo bench --bench scaling`

use std::error::Error;
use std::fmt::Write;
use std::time::Instant;

use spellwire::{ActorSpec, EffectId, Rules, Seed, World};

type Fallible<T> = Result<T, Box<dyn Error>>;

const ROUNDS: usize = 31;

/// What each effect does to `Power`; `#` stands for its number.
const KINDS: [(&str, &str); 6] = [
    (
        "constant",
        r#"modifiers = [{ attribute = "Power", add = 0.# }]"#,
    ),
    (
        "multiplying",
        r#"modifiers = [{ attribute = "Power", multiply = 1.0000# }]"#,
    ),
    (
        "by level",
        r#"modifiers = [{ attribute = "Power", add = "level * #" }]"#,
    ),
    (
        "stacking",
        r#"stacking = { limit = 3 }, modifiers = [{ attribute = "Power", add = # }]"#,
    ),
    (
        "periodic",
        r#"period = "1s", modifiers = [{ attribute = "Power", add = # }]"#,
    ),
    (
        "conditional",
        r#"active_if = "not has(Silenced)", grants = ["Buff.B#"], modifiers = [{ attribute = "Power", add = # }]"#,
    ),
];

fn main() -> Fallible<()> {
    for (name, body) in KINDS {
        let small = (ruleset(body, 100)?, 100);
        compare(
            &format!("{name} effects on one actor, 100 and 1,000"),
            small,
            (ruleset(body, 1000)?, 1000),
        )?;
    }
    let body = KINDS[0].1;
    compare(
        "one effect, 100 and 1,000 times on one actor",
        (ruleset(body, 1)?, 100),
        (ruleset(body, 1)?, 1000),
    )?;
    compare(
        "100 effects from a ruleset of 100 and of 20,000",
        (ruleset(body, 100)?, 100),
        (ruleset(body, 20_000)?, 100),
    )
}

fn ruleset(body: &str, effects: usize) -> Fallible<Rules> {
    let mut text = String::from("[attributes]\nPower = 1\n[effects]\n");
    for number in 1..=effects {
        writeln!(
            text,
            r#"E{number} = {{ duration = "10s", {} }}"#,
            body.replace('#', &number.to_string())
        )?;
    }
    Ok(text.parse()?)
}

fn compare(name: &str, small: (Rules, usize), large: (Rules, usize)) -> Fallible<()> {
    let (small, large) = (cost(&small.0, small.1)?, cost(&large.0, large.1)?);
    println!(
        "{name}: {small:.0} ns and {large:.0} ns, ratio {:.1}",
        large / small
    );
    Ok(())
}

/// The median time to apply one of `count` effects and later remove it.
fn cost(rules: &Rules, count: usize) -> Fallible<f64> {
    let mut world = World::new(rules.clone(), Seed(1));
    let actor = world.spawn(ActorSpec::new())?;
    let effects: Vec<EffectId> = rules.all().collect();
    let (mut samples, mut handles) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        let start = Instant::now();
        for at in 0..count {
            handles.extend(
                world
                    .apply(actor, effects[at * 7919 % effects.len()])?
                    .handle(),
            );
        }
        world.step().for_each(drop);
        handles
            .drain(..)
            .try_for_each(|handle| world.remove(handle))?;
        samples.push(start.elapsed().as_nanos() as f64 / count as f64);
    }
    samples.sort_by(f64::total_cmp);
    Ok(samples[ROUNDS / 2])
}
