//! The log: bytes that reach a client once and in order, inside packets that may not.

mod receiver;
mod sender;

pub(crate) use receiver::LogReceiver;
pub(crate) use sender::LogSender;

/// The most bytes that may be sent beyond the first one not yet acknowledged.
const WINDOW: i64 = 64 * 1024;

#[cfg(test)]
mod tests {
    use rand_core::{Rng, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;
    use crate::protocol::Low;

    #[test]
    fn bytes_arrive_once_and_in_order_whatever_befalls_their_packets() {
        let mut random = Pcg32::seed_from_u64(1);
        let mut roll = |sides: usize| random.next_u32() as usize % sides;
        // Longer than the offsets' 20 bits can count.
        let text: Vec<u8> = (0..1_200_000).map(|_| roll(256) as u8).collect();
        let mut sender = LogSender::default();
        let mut receiver = LogReceiver::default();
        sender.append(&text);
        let mut in_flight = Vec::new();
        let mut read = Vec::new();
        while sender.backlog() > 0 {
            while let Some(range) = sender.next_segment(1 + roll(2000)) {
                let mut bytes = Vec::new();
                sender.copy(range.clone(), &mut bytes);
                in_flight.push((range, bytes));
            }
            let (range, bytes) = in_flight.swap_remove(roll(in_flight.len()));
            let arrives = roll(4) > 0;
            if arrives {
                receiver.insert(Low::of(range.start), &bytes).unwrap();
                read.extend_from_slice(receiver.unread());
                receiver.consume(receiver.unread().len());
            }
            let acknowledged = arrives && roll(4) > 0;
            sender.settle(range, acknowledged);
        }
        assert!(read == text);
    }
}
