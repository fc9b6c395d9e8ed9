//! Plays a timeline on one world.

use spellwire::internals::script::What;
use spellwire::{Tick, World};

use super::run::Run;
use super::schedule::Due;

pub(super) fn play(run: &mut Run, mut world: World) {
    let mut schedule = run.schedule();
    while let Some(due) = schedule.take(Tick(u64::MAX)) {
        while world.tick() < due.tick {
            let ended = world.now();
            if run.watcher.is_some() {
                world.finish_tick();
            } else {
                world.skip_idle(due.tick);
            }
            run.record(None, ended, world.drain_events());
            run.show(&world);
            let begun = run.rules().tick_rate().time_of(world.tick().next());
            run.record(None, begun, world.step());
        }
        perform(run, &mut world, due);
    }
    run.show(&world);
}

fn perform<'a>(run: &mut Run<'a>, world: &mut World, due: Due<'a>) {
    if due.is_check() {
        world.finish_tick();
    } else {
        run.act(world, due);
    }
    let now = world.now();
    run.record(None, now, world.drain_events());
    if let What::Check(check) = &due.entry.what {
        run.judge(None, world, due, check);
        run.explain(world, check);
    }
}
