//! The simulator, against fights whose answers can be worked out by hand.

mod chance;
mod exact;
mod network;
mod refusals;
mod space;
mod studies;

use spellwire::Rules;
use spellwire_lab::Simulation;
use spellwire_lab::simulation::{SimulationError, Summary};

/// Hits for `Power`, and for twice that with a chance of `Crit`.
const RULES: &str = r#"
    [attributes]
    Health = { base = 1000, min = 0 }
    Mana = { base = 30, min = 0 }
    Power = 10
    Crit = { base = 0, min = 0, max = 1 }
    Doubled = { derive = "2 * Power" }

    [context]
    critical = "flag"

    [effects.Hit]
    on_execute = [
      { set = "context.critical", value = "chance(source.Crit)" },
      { modify = "Health", add = "-source.Power * if(context.critical, 2, 1)" },
    ]

    [effects.Burn]
    duration = "4s"
    period = "1s"
    execute_on_apply = false
    modifiers = [{ attribute = "Health", add = -5 }]

    [abilities]
    Stab = { cooldown = "1s", steps = [{ apply = "Hit", on = "targets" }] }
    Ignite = { cooldown = "10s", steps = [{ apply = "Burn", on = "targets" }] }
    Bolt = { cost = { Mana = 10 }, steps = [{ cast = "2s" }, { apply = "Hit", on = "targets" }] }

    [archetypes]
    Rogue = { abilities = ["Stab"], priority = [{ use = "Stab" }] }
"#;

fn try_load(text: &str) -> Result<Simulation, SimulationError> {
    Simulation::from_builder(
        Rules::builder()
            .text("rules.toml", RULES)
            .text("fight.toml", text),
    )
}

fn load(text: &str) -> Simulation {
    try_load(text).unwrap_or_else(|error| panic!("{error}"))
}

/// `hero`, with these keys, against a dummy for 20 s. `rules` are added to the usual ones.
fn against_dummy(keys: &str, rules: &str) -> Simulation {
    load(&format!(
        "{rules}\n[simulation]\nduration = '20s'\n[simulation.actors.hero]\n{keys}\n[simulation.actors.dummy]\nteam = 2"
    ))
}

/// `hero` with one ability of its own, which it uses whenever it can.
fn using(ability: &str) -> Simulation {
    against_dummy(
        "abilities = ['It']\npriority = [{ use = 'It' }]",
        &format!("[abilities.It]\n{ability}"),
    )
}

fn rogue(attributes: &str) -> Simulation {
    against_dummy(
        &format!("archetype = 'Rogue'\nattributes = {{ {attributes} }}"),
        "",
    )
}

fn run(simulation: Simulation, fights: u32) -> Summary {
    simulation.with_fights(fights).run().unwrap()
}

#[track_caller]
fn assert_near(actual: f64, expected: f64, within: f64) {
    assert!(
        (actual - expected).abs() <= within,
        "{actual} is not within {within} of {expected}"
    );
}
