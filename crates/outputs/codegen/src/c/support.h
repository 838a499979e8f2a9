/* What the model needs beyond C99: faults, arithmetic that does not wrap, and queues. */

#ifndef MODEL_SUPPORT_H
#define MODEL_SUPPORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A fault of the model ends the program. To handle it in another way, define this as something that does not return. */
#ifndef MODEL_FAULT
#include <stdio.h>
#include <stdlib.h>
#define MODEL_FAULT(message) (fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, (message)), abort())
#endif

static inline int32_t model_narrow(int64_t exact) {
    if (exact < INT32_MIN || exact > INT32_MAX) {
        MODEL_FAULT("the result does not fit in a 32-bit integer");
    }
    return (int32_t) exact;
}

static inline int64_t model_divisor(int32_t divisor) {
    if (divisor == 0) {
        MODEL_FAULT("division by zero");
    }
    return divisor;
}

static inline int32_t model_add(int32_t left, int32_t right) {
    return model_narrow((int64_t) left + right);
}

static inline int32_t model_subtract(int32_t left, int32_t right) {
    return model_narrow((int64_t) left - right);
}

static inline int32_t model_multiply(int32_t left, int32_t right) {
    return model_narrow((int64_t) left * right);
}

static inline int32_t model_divide(int32_t dividend, int32_t divisor) {
    return model_narrow(dividend / model_divisor(divisor));
}

static inline int32_t model_remainder(int32_t dividend, int32_t divisor) {
    return model_narrow(dividend % model_divisor(divisor));
}

static inline int32_t model_min(int32_t left, int32_t right) {
    return left < right ? left : right;
}

static inline int32_t model_max(int32_t left, int32_t right) {
    return left > right ? left : right;
}

static inline int32_t model_index(int32_t index, int32_t length) {
    if (index < 0 || index >= length) {
        MODEL_FAULT("the index is outside the array");
    }
    return index;
}

/* Which slots of a queue are in use. */
typedef struct {
    int32_t oldest;
    int32_t length;
} ModelRing;

static inline int32_t model_ring_push(ModelRing *ring, int32_t size) {
    if (ring->length == size) {
        MODEL_FAULT("the capacity of this queue is larger than it was generated for");
    }
    return (ring->oldest + ring->length++) % size;
}

static inline int32_t model_ring_pop(ModelRing *ring, int32_t size) {
    int32_t slot = ring->oldest;
    ring->oldest = (slot + 1) % size;
    ring->length--;
    return slot;
}

/* A queue is a struct with a `ring` and an array of `slots`. The first two give a slot. */
#define MODEL_QUEUE_SIZE(queue) ((int32_t) (sizeof (queue).slots / sizeof (queue).slots[0]))
#define MODEL_QUEUE_PUSH(queue) ((queue).slots[model_ring_push(&(queue).ring, MODEL_QUEUE_SIZE(queue))])
#define MODEL_QUEUE_POP(queue) ((queue).slots[model_ring_pop(&(queue).ring, MODEL_QUEUE_SIZE(queue))])

#endif
