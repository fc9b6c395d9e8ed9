//! What reuse costs: at run time against the same rules written out, and at load as rules grow.
//!
//! `cargo bench -p spellwire --bench reuse`

use std::error::Error;
use std::time::Instant;

use spellwire::{AbilityId, ActorId, ActorSpec, LoadError, Rules, Seed, World};

const ROUNDS: usize = 201;
const LOADS: usize = 11;
const PAIRS: usize = 100;
const TICKS: usize = 20;

const ATTRIBUTES: &str = "
    attributes = { Health = 1e9, Mana = 1e9, Power = 30, Armor = 25, CritChance = 0.2 }
";

const SHARED: &str = r#"
    [formulas]
    BaseMana = 200
    Crits = "chance(source.CritChance)"
    mitigated = { args = ["raw", "armor"], value = "raw * 100 / (100 + armor)" }

    [routines.Strike]
    args = { damage = 0, bonus = 2 }
    steps = [
      { modify = "Health", add = "-mitigated(damage * if(Crits, bonus, 1), target.Armor)", on = "targets" },
      { cue = "Cue.Hit", on = "targets" },
    ]

    [abilities.Gun]
    abstract = true
    values = { price = "5% * BaseMana", reach = 30 }
    cost = { Mana = "value.price" }
    steps = [
      { target = "actor", range = "value.reach" },
      { do = "Strike", with = { damage = "value.damage" } },
      { do = "Strike", with = { damage = "value.damage + Power / 2", bonus = 3 } },
    ]
"#;

fn reusing(abilities: usize) -> String {
    let ability = |n| {
        format!(
            "[abilities.Gun{n}]\nextends = 'Gun'\nvalues.damage = [{n}, {n}.5, {n}.75]\n\
             display.text = 'Deals {{value.damage}} damage'\n"
        )
    };
    [ATTRIBUTES, SHARED].concat() + &String::from_iter((0..abilities).map(ability))
}

fn written_out(abilities: usize) -> String {
    let strike = |damage: &str, bonus| {
        format!(
            "{{ modify = 'Health', on = 'targets', add = \
             '-({damage} * if(chance(source.CritChance), {bonus}, 1) * 100 / (100 + target.Armor))' }}, \
             {{ cue = 'Cue.Hit', on = 'targets' }}"
        )
    };
    let ability = |n| {
        let damage = format!("if(level < 2, {n}, if(level < 3, {n}.5, {n}.75))");
        format!(
            "[abilities.Gun{n}]\ncost = {{ Mana = 10 }}\n\
             steps = [{{ target = 'actor', range = 30 }}, {}, {}]\n",
            strike(&damage, 2),
            strike(&format!("({damage} + Power / 2)"), 3),
        )
    };
    ATTRIBUTES.to_owned() + &String::from_iter((0..abilities).map(ability))
}

/// Pairs of actors, of which one shoots the other on every tick.
struct Range {
    world: World,
    pairs: Vec<(ActorId, AbilityId, ActorId)>,
}

impl Range {
    fn new(text: &str) -> Result<Self, Box<dyn Error>> {
        let rules: Rules = text.parse()?;
        let (mut world, mut pairs) = (World::new(rules.clone(), Seed(1)), Vec::new());
        for (gun, level) in rules.all().zip([1.0, 2.0, 3.0].into_iter().cycle()) {
            let shooter = world.spawn(ActorSpec::new().with_ability(gun, level))?;
            pairs.push((shooter, gun, world.spawn(ActorSpec::new())?));
        }
        Ok(Self { world, pairs })
    }

    fn round(&mut self) -> Result<f64, Box<dyn Error>> {
        let start = Instant::now();
        for _ in 0..TICKS {
            for &(shooter, gun, target) in &self.pairs {
                self.world.activate(shooter, gun, target)?;
            }
            self.world.step().for_each(drop);
        }
        Ok(start.elapsed().as_secs_f64())
    }

    fn damage_done(&self) -> Result<f64, Box<dyn Error>> {
        let health = self.world.rules().attribute("Health")?;
        let lost = self
            .pairs
            .iter()
            .map(|it| Ok(1e9 - self.world.value(it.2, health)?));
        lost.sum()
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

fn main() -> Result<(), Box<dyn Error>> {
    let (mut reused, mut plain) = (
        Range::new(&reusing(PAIRS))?,
        Range::new(&written_out(PAIRS))?,
    );
    let (mut ratios, mut times) = (Vec::new(), Vec::new());
    for _ in 0..ROUNDS {
        // In this order, neither gains from going first.
        let [a, b, c, d] = [
            reused.round()?,
            plain.round()?,
            plain.round()?,
            reused.round()?,
        ];
        ratios.push((a + d) / (b + c));
        times.push((b + c) / (2 * PAIRS * TICKS) as f64);
    }
    let damage = plain.damage_done()?;
    assert!(damage > 0.0 && reused.damage_done()? == damage);
    println!(
        "an activation takes {:.0} ns written out, and {:.3} times that with reuse",
        median(times) * 1e9,
        median(ratios)
    );

    let (few, many) = (reusing(1000), reusing(10_000));
    let (mut ratios, mut times) = (Vec::new(), Vec::new());
    for _ in 0..LOADS {
        // Both take about as long, so whatever else the machine does falls on both alike.
        let small = load(&few, 5)?;
        let large = load(&many, 1)?;
        let small = (small + load(&few, 5)?) / 10.0;
        ratios.push(large / small);
        times.push(small);
    }
    println!(
        "1,000 abilities load in {:.0} ms, and 10,000 in {:.1} times that",
        median(times) * 1e3,
        median(ratios)
    );
    Ok(())
}

/// The seconds that loading takes, so many times over.
fn load(text: &str, times: usize) -> Result<f64, LoadError> {
    let start = Instant::now();
    let loaded: Vec<Rules> = (0..times).map(|_| text.parse()).collect::<Result<_, _>>()?;
    let seconds = start.elapsed().as_secs_f64();
    drop(loaded);
    Ok(seconds)
}
