/* Counts a search's work, and says when it must stop. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { NODES_BETWEEN_POLLS = 4096 };

/* Unlimited when zeroed. */
typedef struct {
    bool (*may_go_on)(void *context); /* asked every few milliseconds; may be NULL */
    void *context;
    uint64_t nodes, next_poll;
    uint64_t pause_at; /* a number of nodes, or 0 for never */
    bool is_cancelled;
} Budget;

/* Once this is true, what a search returns means nothing, and must not be stored. */
static inline bool budget_is_spent(const Budget *budget) {
    return budget->is_cancelled || (budget->pause_at && budget->nodes >= budget->pause_at);
}

/* Counts a node. False if the search must stop. */
static inline bool budget_spend(Budget *budget) {
    if (++budget->nodes >= budget->next_poll && budget->may_go_on && !budget->is_cancelled) {
        budget->next_poll = budget->nodes + NODES_BETWEEN_POLLS;
        budget->is_cancelled = !budget->may_go_on(budget->context);
    }
    return !budget_is_spent(budget);
}
