//! The few questions that a world and a client answer by different calls.

use std::time::Duration;

use spellwire::{ActorId, EffectSummary, Replicate, Shot, Vec3, View, World};
use spellwire_net::{Client, Pose};

use super::{Casting, Look, share};

pub trait Sight: View {
    fn is_told(&self, actor: ActorId, replicate: Replicate) -> bool;
    fn drawn(&self, actor: ActorId) -> Option<Pose>;
    fn flying(&self) -> impl Iterator<Item = Shot>;
    fn summaries(&self, actor: ActorId) -> impl Iterator<Item = EffectSummary>;
    /// `clock` is the time on a client's machine.
    fn casting(&self, actor: ActorId, clock: Duration) -> Option<Casting>;

    fn place(&self, actor: ActorId) -> Option<Vec3> {
        Some(self.drawn(actor)?.position)
    }
}

impl Sight for World {
    fn is_told(&self, _: ActorId, _: Replicate) -> bool {
        true
    }

    fn drawn(&self, actor: ActorId) -> Option<Pose> {
        Pose::of(self, actor)
    }

    fn flying(&self) -> impl Iterator<Item = Shot> {
        self.shots().map(|(_, shot)| shot)
    }

    fn summaries(&self, actor: ActorId) -> impl Iterator<Item = EffectSummary> {
        self.effect_summaries(actor)
    }

    fn casting(&self, actor: ActorId, _: Duration) -> Option<Casting> {
        let cast = self.casts(actor).next()?;
        let [done, whole] = [self.now(), cast.ends].map(|it| (it - cast.started).seconds());
        Some(Casting {
            name: Look::of(self.rules(), cast.ability).name,
            progress: share(done, whole),
        })
    }
}

impl Sight for Client {
    fn is_told(&self, actor: ActorId, replicate: Replicate) -> bool {
        replicate == Replicate::All || replicate == Replicate::Owner && self.actor() == Some(actor)
    }

    fn drawn(&self, actor: ActorId) -> Option<Pose> {
        self.pose(actor)
    }

    fn flying(&self) -> impl Iterator<Item = Shot> {
        self.shots().map(|(_, shot)| shot)
    }

    fn summaries(&self, actor: ActorId) -> impl Iterator<Item = EffectSummary> {
        self.effect_summaries(actor)
    }

    fn casting(&self, actor: ActorId, clock: Duration) -> Option<Casting> {
        if self.actor() == Some(actor) {
            return self.world()?.casting(actor, clock);
        }
        let row = self.nameplate(actor)?;
        Some(Casting {
            name: row.to_string(),
            progress: row.progress(clock),
        })
    }
}
