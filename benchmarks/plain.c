/* On-policy first-visit Monte Carlo control as one would write it in C: fixed ε, 1/N, nothing else.
   It samples the same alias tables with the same generator, so only the loop is compared. */
#include <stdint.h>
#include <stdlib.h>

typedef struct { int32_t next; uint32_t row; double reward; } Outcome;
typedef struct { uint32_t keep_below, alias, state; } Slot;

static inline uint64_t random_bits(uint64_t *luck) {
    uint64_t z = *luck += 0x9E3779B97F4A7C15u;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9u;
    z = (z ^ z >> 27) * 0x94D049BB133111EBu;
    return z ^ z >> 31;
}

static inline uint32_t below(uint64_t *luck, uint64_t n) { return (random_bits(luck) >> 32) * n >> 32; }

static inline uint32_t draw(const Slot *slots, uint64_t width, uint64_t *luck) {
    if (width == 1) return 0;
    uint64_t scaled = (random_bits(luck) >> 32) * width;
    uint32_t slot = scaled >> 32;
    return (uint32_t)scaled < slots[slot].keep_below ? slot : slots[slot].alias;
}

int64_t train(const uint32_t *rows, const Outcome *outcomes, const Slot *odds, int64_t width, int64_t odds_stride,
              const Slot *starts, int64_t start_count, int64_t actions, int64_t pairs, double *q,
              int64_t episodes, int64_t cap, double epsilon, double gamma, uint64_t luck) {
    int64_t *visits = calloc(pairs, 8), *seen_in = calloc(pairs, 8), *taken = malloc(cap * 8), total = 0;
    double *rewards = malloc(cap * 8);
    char *first = malloc(cap);
    for (int64_t episode = 1; episode <= episodes; episode++) {
        int64_t state = starts[draw(starts, start_count, &luck)].state, t = 0;
        while (state != -1 && t < cap) {
            const double *values = q + rows[state] * actions;
            int action, best[64], ties = 1;
            best[0] = 0;
            if ((random_bits(&luck) >> 11) * 0x1p-53 < epsilon) action = below(&luck, actions);
            else {
                for (int a = 1; a < actions; a++) {
                    if (values[a] > values[best[0]]) best[0] = a, ties = 1;
                    else if (values[a] == values[best[0]]) best[ties++] = a;
                }
                action = best[ties > 1 ? below(&luck, ties) : 0];
            }
            int64_t pair = rows[state] * actions + action, index = state * actions + action;
            const Outcome *outcome = outcomes + index * width + draw(odds + index * odds_stride, width, &luck);
            taken[t] = pair, rewards[t] = outcome->reward, first[t++] = seen_in[pair] != episode;
            seen_in[pair] = episode;
            state = outcome->next == -2 ? (int64_t)starts[draw(starts, start_count, &luck)].state : outcome->next;
        }
        total += t;
        for (double g = 0; t--;) {
            g = gamma * g + rewards[t];
            if (first[t]) q[taken[t]] += (g - q[taken[t]]) / ++visits[taken[t]];
        }
    }
    free(visits), free(seen_in), free(taken), free(rewards), free(first);
    return total;
}
