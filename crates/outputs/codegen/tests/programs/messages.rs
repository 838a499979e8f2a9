//! An output stays raised until its adapter runs again, but a listener hears it once.

use relay::relay::Output;
use relay::Relay;

#[test]
fn each_message_is_heard_once() {
    let (mut relay, mut heard) = (Relay::new(), Vec::new());
    relay.reset(&mut |output| heard.push(output));
    relay.raise_input_number(7);
    for _ in 0..3 {
        relay.step(&mut |output| heard.push(output));
    }
    assert_eq!(heard, [Output::OutputLevel(7, true)]);
    assert!(relay.output_level());
}
