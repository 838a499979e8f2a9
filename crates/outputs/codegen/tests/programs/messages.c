/* An output stays raised until its adapter runs again, but a listener hears it once. */

#include <stdio.h>

#include "../relay.h"

static void add_level(void *context, int32_t value, bool is_high) {
    *(int32_t *) context += is_high ? value : -1;
}

int main(void) {
    static Relay relay;
    int32_t sum = 0;
    relay_init(&relay);
    relay.listener_context = &sum;
    relay.on_output_level = add_level;
    relay_reset(&relay);
    relay_raise_input_number(&relay, 7);
    for (int round = 0; round < 3; round++) {
        relay_step(&relay);
    }
    puts(sum == 7 && relay.output_level ? "ok each_message_is_heard_once" : "FAILED");
    return 0;
}
