use std::sync::{Arc, Mutex, OnceLock};

use spellwire::{Action, Command, Delegate, Observers, PredictionKey, Report, Target};

use crate::Game;

#[derive(Clone, Default)]
struct Heard(Arc<Mutex<Vec<String>>>);

impl Heard {
    fn note(&self, line: impl ToString) {
        self.0.lock().unwrap().push(line.to_string());
    }

    fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

#[test]
fn an_observer_may_unbind_bind_and_broadcast_during_a_broadcast() {
    let (delegate, heard, second) = (
        Delegate::<u32>::new(),
        Heard::default(),
        Arc::new(OnceLock::new()),
    );
    let (inner, log, doomed) = (delegate.clone(), heard.clone(), second.clone());
    delegate.bind(move |&value| {
        log.note(format!("first {value}"));
        if value == 1 {
            let log = log.clone();
            assert!(inner.unbind(*doomed.get().unwrap()));
            inner.bind(move |value| log.note(format!("late {value}")));
            inner.broadcast(2);
        }
    });
    let log = heard.clone();
    second.get_or_init(|| delegate.bind(move |_| log.note("second")));
    let log = heard.clone();
    delegate.bind(move |value| log.note(format!("third {value}")));
    delegate.broadcast(1);
    assert_eq!(
        heard.take(),
        ["first 1", "third 1", "first 2", "third 2", "late 2"]
    );
}

#[test]
fn binding_to_the_current_phase_fires_only_the_new_observer() {
    let (mut game, heard) = (Game::new(""), Heard::default());
    let observers = Observers::new(game.world.phase());
    let bind = |game: &Game, name: &'static str| {
        let heard = heard.clone();
        observers.on_phase(game.id("Gameplay"), move || heard.note(name))
    };
    let early = bind(&game, "early");
    game.run(1.0)
        .iter()
        .for_each(|event| observers.dispatch(event));
    bind(&game, "late");
    assert_eq!(heard.take(), ["early", "late"]);
    assert!(observers.unbind(early) && !observers.unbind(early));
    game.world.advance_phase();
    game.run(1.0)
        .iter()
        .for_each(|event| observers.dispatch(event));
    assert_eq!(heard.take(), ["late"]);
}

#[test]
fn target_data_reaches_an_observer_once_whether_it_binds_before_or_after() {
    let (mut game, heard) = (
        Game::new(r#"abilities.Blink.steps = [{ target = "point" }]"#),
        Heard::default(),
    );
    game.world.set_report(Report::NONE.with_targets());
    let (observers, hero, blink) = (
        Observers::new(game.world.phase()),
        game.hero,
        game.id("Blink"),
    );
    let bind = |name: &'static str, key| {
        let heard = heard.clone();
        observers.on_target_data(hero, blink, PredictionKey::new(key), move |data| {
            heard.note(format!("{name} {}", data.as_point().unwrap().x))
        });
    };
    bind("before", 1);
    let command = Command::new(blink, Action::Activate(Target::point([4.0, 0.0, 0.0])));
    game.world
        .command(hero, command.with_key(PredictionKey::new(1).unwrap()))
        .unwrap();
    game.run(1.0)
        .iter()
        .for_each(|event| observers.dispatch(event));
    bind("after", 1);
    bind("another", 2);
    assert_eq!(heard.take(), ["before 4", "after 4"]);
}

#[test]
fn attribute_tag_and_stack_changes_are_observed() {
    let mut game = Game::new(
        r#"
        attributes.Power = 1
        effects.Rage = { duration = "1s", stacking = {}, grants = ["Mood.Angry"], modifiers = [{ attribute = "Power", add = 2 }] }
    "#,
    );
    game.world.set_report(Report::NONE.with_changes());
    let (observers, heard) = (Observers::new(game.world.phase()), Heard::default());
    let [power, mood, rage] = [(); 3].map(|()| heard.clone());
    observers.on_attribute(game.hero, game.id("Power"), move |old, new| {
        power.note(format!("{old} to {new}"))
    });
    observers.on_tag(game.hero, game.id("Mood"), move |count| {
        mood.note(format!("mood {count}"))
    });
    observers.on_stacks(game.hero, game.id("Rage"), move |stacks| {
        rage.note(format!("rage {stacks}"))
    });
    game.apply("Rage");
    game.apply("Rage");
    game.run(1.0)
        .iter()
        .for_each(|event| observers.dispatch(event));
    assert_eq!(
        heard.take(),
        [
            "rage 1", "1 to 3", "mood 1", "rage 2", "3 to 5", "rage 0", "5 to 1", "mood 0"
        ]
    );
}
